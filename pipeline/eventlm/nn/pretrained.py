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


def normaliser(vocabulary: Vocabulary, known: Tensor) -> Callable[[np.ndarray | Tensor], Tensor]:
    """Centres vectors on the corpus's words and gives them length 1. A missing one stays zero."""
    uses = torch.tensor(vocabulary.counts[:, :3].sum(axis=1))
    weights = (uses + 1e-6).sqrt() * known.any(dim=1)
    centre = weights / weights.sum().clamp(min=1e-12) @ known

    def normalise(vectors: np.ndarray | Tensor) -> Tensor:
        units = torch.as_tensor(vectors).clone()
        for chunk in units.split(CHUNK_WORDS):
            chunk.copy_(functional.normalize(chunk - centre) * chunk.any(dim=1, keepdim=True))
        return units

    return normalise
