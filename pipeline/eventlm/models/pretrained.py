"""Pretrained word vectors, as a new model receives them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from eventlm.vocabulary import Vocabulary

CHUNK_WORDS = 4096


class Pretrained(NamedTuple):
    known: np.ndarray  # a row for each word of the vocabulary, zero if it has none; maybe no width
    read_rare: Callable[[], tuple[list[str], np.ndarray]]  # the words outside it: slow, and large


def whitener(
    vocabulary: Vocabulary, known: Tensor, power: float
) -> Callable[[np.ndarray | Tensor], Tensor]:
    """Centres vectors, divides each principal axis by its deviation ** power, and gives length 1.

    The strongest axes tell frequency and part of speech, and would otherwise drown out the topic.
    """
    uses = torch.tensor(vocabulary.counts[:, :3].sum(axis=1))
    weights = (uses + 1e-6).sqrt() * known.any(dim=1)
    weights /= weights.sum().clamp(min=1e-12)
    centre = weights @ known
    variances, axes = torch.linalg.eigh((known - centre).T * weights @ (known - centre))
    # A small vocabulary leaves some axes unmeasured.
    floor = 0.01 * variances.mean() + 1e-12
    transform = axes * variances.clamp(min=floor) ** (-power / 2) @ axes.T

    def whiten(vectors: np.ndarray | Tensor) -> Tensor:
        whitened = torch.as_tensor(vectors).clone()
        for chunk in whitened.split(CHUNK_WORDS):
            chunk.copy_(functional.normalize((chunk - centre) @ transform) * chunk.any(1, True))
        return whitened

    return whiten
