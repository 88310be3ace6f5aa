"""Passages as TF-IDF vectors: one of their verbs and nouns, and one of their names."""

import numpy as np
from scipy.sparse import csr_array

from eventlm.scripts.store import NONE, OBLIQUE, SLOTS

PASSING_MENTION = 0.55  # a count whose 1 + log is 0.4


def term_counts(events: np.ndarray, rows: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """`rows` is each event's row of the matrix. Names are left out: they tell no situation."""
    is_step = events["is_step"]
    verbs = np.where(events["is_first"], events["verb"], NONE)
    nouns = np.where(_is_own(events), events["noun"], NONE)
    return _counts(np.column_stack([verbs, nouns])[is_step], rows[is_step], shape)


def name_counts(events: np.ndarray, rows: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return _counts(np.where(_is_own(events), events["name"], NONE), rows, shape)


def name_vectors(counts: csr_array, rarity: np.ndarray) -> csr_array:
    """Shorter than 1 where the names are few and in passing, and so not what the story is about."""
    counts = counts.copy()
    counts.data[counts.data == 1] = PASSING_MENTION
    return weighted(counts, rarity, slack=rarity.max(initial=0) / 2)


def weighted(counts: csr_array, rarity: np.ndarray, slack: float = 1e-9) -> csr_array:
    """Rows of length 1, but for `slack`."""
    values = (1 + np.log(counts.data)) * rarity[counts.indices]
    owners = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(owners, values**2, counts.shape[0]) + slack**2)
    return csr_array((values / lengths[owners], counts.indices, counts.indptr), counts.shape)


def _is_own(events: np.ndarray) -> np.ndarray:
    """For each slot. An agent and a patient are repeated in each of their predicate's rows."""
    return events["is_first"][:, None] | np.equal(SLOTS, OBLIQUE)


def _counts(words: np.ndarray, rows: np.ndarray, shape: tuple[int, int]) -> csr_array:
    place, column = np.nonzero(words != NONE)
    return csr_array((np.ones(len(place)), (rows[place], words[place, column])), shape)
