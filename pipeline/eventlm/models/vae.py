"""A Gaussian VAE with KL annealing and word dropout (Bowman et al. 2016)."""

import zlib

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from eventlm.models.base.autoencoder import Autoencoder, AutoencoderSettings
from eventlm.models.base.event_model import Batch, Loss
from eventlm.models.base.word_model import State
from eventlm.models.registry import model
from eventlm.nn.noise import normal_like
from eventlm.settings import Rate
from eventlm.vocabulary import Vocabulary


class VaeSettings(AutoencoderSettings):
    word_dropout: Rate = 0.5
    kl_anneal_steps: PositiveInt = 600
    """Steps over which the KL term's weight rises to one."""


@model("vae", VaeSettings)
class Vae(Autoencoder):
    settings: VaeSettings

    def __init__(self, settings: VaeSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.to_posterior = nn.Linear(self.memory_size, 2 * settings.latent_size)

    def posterior(self, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and log-variance of q(z|x), each (batch, 1, latent_size)."""
        mean, log_variance = self.to_posterior(memory.mean(dim=1, keepdim=True)).chunk(2, dim=-1)
        return mean, log_variance

    def latents(self, source: Tensor) -> Tensor:
        return self.posterior(self.encode(source))[0]

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        state, kl = self._sample(batch.source, None)
        annealing = min(1.0, step / self.settings.kl_anneal_steps)
        return Loss(self.total_nll(state, batch.target), kl=annealing * kl.sum())

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The ELBO from one sample, seeded by the sequence so that batching changes nothing."""
        rows = self.tokens(batch.source).cpu().numpy()
        generators = [np.random.default_rng(zlib.crc32(row.tobytes())) for row in rows]
        noise = np.stack(
            [rng.standard_normal((1, self.settings.latent_size)) for rng in generators]
        )
        state, kl = self._sample(batch.source, torch.from_numpy(noise))
        return self.sequence_nll(state, batch.target), kl

    def _sample(self, source: Tensor, noise: Tensor | None) -> tuple[State, Tensor]:
        mean, log_variance = self.posterior(self.encode(self.tokens(source)[:, 1:-1]))
        noise = normal_like(mean) if noise is None else noise.to(mean)
        kl = 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance).sum(dim=(1, 2))
        return self.decoder.initial_state(mean + noise * (0.5 * log_variance).exp()), kl
