"""Footers, disclaimers and other text that unrelated documents share."""

from collections.abc import Callable

import numpy as np

from eventlm.corpus.near_copies import RUN_WORDS, runs_of

# What a sample of this size misses is too rare to unbalance the splits.
SAMPLE_DOCUMENTS, SAMPLE_WORDS = 2000, 500
MIN_HOLDERS = 10  # sampled documents that hold a run; a round figure


class Boilerplate:
    """Runs of words that recur in documents whose other text is their own.

    A much-copied story also recurs, but its copies hold little else. So a run is boilerplate only
    if over half of its documents' text is their own. That bar falls to 0 as it nears all documents.
    """

    def __init__(self, documents: int, words_of: Callable[[int], list[str]]) -> None:
        numbers = np.linspace(0, documents - 1, min(documents, SAMPLE_DOCUMENTS), dtype=int)
        sample = [np.array([], np.int64)]
        sample += (runs for n in numbers if len(runs := _hashed(_both_ends(words_of(n)))))
        held = [np.unique(runs) for runs in sample]
        runs, places, holders = np.unique(
            np.concatenate(held), return_inverse=True, return_counts=True
        )
        frequent = runs[holders >= MIN_HOLDERS]
        if not len(frequent):
            self._runs = frequent
            return
        own_shares = [0, *(1 - _covered(each, frequent).mean() for each in sample[1:])]
        own_share = np.bincount(places, np.repeat(own_shares, list(map(len, held)))) / holders
        corpus_share = holders / max(len(sample) - 1, 1)
        self._runs = runs[(holders >= MIN_HOLDERS) & (own_share > (1 - corpus_share) / 2)]

    def without(self, words: list[str]) -> list[str]:
        if not len(self._runs) or len(words) < RUN_WORDS:
            return words
        return [words[n] for n in np.flatnonzero(~_covered(_hashed(words), self._runs)).tolist()]


def _both_ends(words: list[str]) -> list[str]:
    half = SAMPLE_WORDS // 2
    return words[:half] + words[half:][-half:]


def _hashed(words: list[str]) -> np.ndarray:
    return np.fromiter(map(hash, runs_of(words)), np.int64)


def _covered(runs: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Marks each word that lies in one of the `known` runs, which are sorted."""
    is_known = known[np.searchsorted(known[:-1], runs)] == runs
    return np.convolve(is_known, np.ones(RUN_WORDS)) > 0
