"""Pretrained word vectors, as a new model receives them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from eventlm.lexicon.similarity import centring
from eventlm.vocabulary import Vocabulary


class Pretrained(NamedTuple):
    known: np.ndarray  # (vocabulary, width): a missing vector is zero; width 0 if there are none
    read_rare: Callable[[], tuple[list[str], np.ndarray]]  # the words outside it: slow, and large


def normaliser(vocabulary: Vocabulary, known: Tensor) -> Callable[[np.ndarray | Tensor], Tensor]:
    """Centres vectors on the corpus's words and gives them length 1. A missing one stays zero."""
    centred = centring(known.numpy(), np.sqrt(vocabulary.counts[:, :3].sum(axis=1) + 1e-6))
    return lambda vectors: torch.from_numpy(centred(np.asarray(vectors)))
