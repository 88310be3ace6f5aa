"""A direct path from a sequence's words through its latents to the output layer.

Each latent quantises its own slice of the words' mean vector, and the decoder adds the slices to
its features. The latents then describe the words from the first step, however many there are.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventlm.vocabulary import RESERVED

LENGTH = 8.0  # of the mean vector, whether it comes from a seed or from a whole sequence
ATTENTION_SCALE = 0.1  # attention only adjusts a slice, since it never trains on a lone seed
FIRST_GAIN, GAIN_RATE = 1.5, 5.0


class Shortcut(nn.Module):
    def __init__(self, latents: int, latent_size: int, embedding_size: int) -> None:
        super().__init__()
        self.shape = latents, latent_size
        self.spare = latents * latent_size - embedding_size
        self.gain = nn.Parameter(torch.zeros(()))

    def to_latents(self, tokens: Tensor, embedded: Tensor) -> Tensor:
        """(batch, M, latent_size), from the verbs, subjects and objects."""
        total = (embedded * (tokens >= len(RESERVED))[..., None]).sum(dim=1)
        mean = LENGTH * functional.normalize(total)
        return functional.pad(mean, (0, self.spare)).unflatten(1, self.shape)

    def to_features(self, latents: Tensor) -> Tensor:
        """(batch, 1, embedding_size)"""
        mean = functional.pad(latents.flatten(1), (0, -self.spare))
        return FIRST_GAIN * (GAIN_RATE * self.gain).exp() * mean[:, None]
