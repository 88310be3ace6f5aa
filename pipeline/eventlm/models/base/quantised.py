"""An autoencoder with M quantised latents. HAQAE and NOHIER differ in each latent's query."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from eventlm.models.base.autoencoder import Autoencoder, AutoencoderSettings
from eventlm.models.base.event_model import Batch, Decoding, Gather, Loss
from eventlm.models.base.word_model import WordDecoding
from eventlm.nn.attention import Attention
from eventlm.nn.codebooks import Codebooks
from eventlm.vocabulary import Vocabulary


class QuantisedSettings(AutoencoderSettings):
    latents: PositiveInt = 5
    """The number of latents, the paper's M."""
    codes: PositiveInt = 512
    """The codes of each latent, K."""
    commitment: NonNegativeFloat = 0.25
    """The weight of the commitment loss, beta."""
    quantisation_weight: NonNegativeFloat = 2.0
    """Scales all the codebook losses."""
    restart_after: PositiveInt | None = 50
    """A code unused for this many steps is moved onto an encoding; null for never."""


class Encoded(NamedTuple):
    """A latent's encoding is its attention over the memory, times the scale, plus its offset."""

    memory: Tensor  # h_x
    offsets: Tensor  # (batch, M, latent_size or 1)
    scale: float


class Posterior(NamedTuple):
    encodings: Tensor  # f_i(x, pr(z_i)): (batch, M, latent_size)
    codes: Tensor  # z_i: (batch, M)
    values: Tensor  # the codes' embeddings, passing gradients straight through to `encodings`


class QuantisedAutoencoder(Autoencoder):
    settings: QuantisedSettings

    def __init__(self, settings: QuantisedSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.codebooks = Codebooks(settings.latents, settings.codes, settings.latent_size)
        self.attentions = nn.ModuleList(
            Attention(
                settings.latent_size if self.has_parent(latent) else self.memory_size,
                self.memory_size,
                settings.latent_size,
            )
            for latent in range(settings.latents)
        )
        self._since_step: list[tuple[Tensor, Tensor]] = []

    @abstractmethod
    def has_parent(self, latent: int) -> bool:
        """Whether the latent before this one is its query. If not, the mean of h_x is."""

    def read(self, source: Tensor) -> Encoded:
        memory = self.encode(source)
        return Encoded(memory, memory.new_zeros(len(memory), self.settings.latents, 1), 1.0)

    def read_events(self, events: Tensor) -> Encoded:
        return self.read(self.tokens(events)[:, 1:-1])

    def posterior(self, encoded: Encoded) -> Posterior:
        """q(z|x) = q_0(z_0|x) * prod_i q_i(z_i | pr(z_i), x)."""
        memory, offsets, scale = encoded
        mean = memory.mean(dim=1)
        found: list[Posterior] = []
        for latent, attention in enumerate(self.attentions):
            query = found[-1].values if self.has_parent(latent) else mean
            attended = attention(query[:, None], memory)[:, 0].to(self.codebooks.embeddings.dtype)
            encoding = scale * attended + offsets[:, latent]
            code = self.codebooks.nearest(latent, encoding)
            # Straight through: the likelihood moves the encoder and never the codebook.
            value = self.codebooks.embeddings.detach()[latent, code] + (
                encoding - encoding.detach()
            )
            found.append(Posterior(encoding, code, value))
        return Posterior(*(torch.stack(parts, dim=1) for parts in zip(*found, strict=True)))

    def latents(self, source: Tensor) -> Tensor:
        return self.posterior(self.read(source)).values

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        encoded = self.read_events(batch.source)
        posterior = self.posterior(encoded)
        if self.training and self.settings.restart_after:
            self._since_step.append((posterior.codes, posterior.encodings.detach()))
        nll = self.total_nll(self.decoder.initial_state(posterior.values), batch.target)
        chosen = self.codebooks.lookup(posterior.codes)
        penalty = (
            self.quantisation_loss(encoded, posterior.encodings, chosen) / self.settings.latents
        )
        return Loss(nll, penalty=self.settings.quantisation_weight * penalty)

    def quantisation_loss(self, encoded: Encoded, encodings: Tensor, chosen: Tensor) -> Tensor:
        """sum_j L_j^R + L_j^C (Weber et al., section 3.2)."""
        reconstruct = (encodings.detach() - chosen).square().sum()
        commit = self.settings.commitment * (encodings - chosen.detach()).square().sum()
        return reconstruct + commit

    def after_step(self, step: int, gather: Gather) -> None:
        if self.settings.restart_after:
            codes, encodings = (gather(torch.cat(x)) for x in zip(*self._since_step, strict=True))
            self.codebooks.restart_idle(step, self.settings.restart_after, codes, encodings)
            self._since_step.clear()

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Under a uniform prior the latents cost M ln K nats, whatever the sequence."""
        nll, zero = super().sequence_costs(batch)
        return nll, zero + self.settings.latents * math.log(self.settings.codes)

    def codes(self, batch: Batch) -> Tensor:
        return self.posterior(self.read_events(batch.source)).codes

    def curve_figures(self, dev: Iterable[Batch]) -> dict[str, float]:
        """How many of each latent's codes are taken."""
        used = [len(codes.unique()) for codes in torch.cat(list(map(self.codes, dev))).T]
        by_latent = {f"z{latent}": count for latent, count in enumerate(used)}
        return {"codes_in_use": round(sum(used) / len(used), 1), **by_latent}

    def start_decoding_codes(self, codes: Sequence[int]) -> Decoding:
        """One hypothesis at the start of a sequence, under these codes."""
        latents = self.codebooks.lookup(torch.tensor([codes], device=self.device))
        return WordDecoding(self, self.decoder.initial_state(latents))
