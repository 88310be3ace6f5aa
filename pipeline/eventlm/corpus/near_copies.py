"""Near-duplicate documents, by MinHash over word n-grams, here called runs (Broder 1997)."""

import re
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np
from rensa import RMinHash
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

RUN_WORDS = 7
HASHES = 128  # in LSH bands of two, which find nine in ten pairs of Jaccard similarity 0.2
MIN_SHARED = 0.3  # of the shorter document's n-grams; a round figure
MIN_AGREEING = 8  # hashes. Fewer are too little to estimate from.
NEIGHBOURS = 3  # comparisons for each document in an LSH bucket, as boilerplate makes huge buckets
_SIGNATURE = np.dtype([("runs", "<u4"), ("hashes", "<u4", HASHES)])
_WORD = re.compile(r"\w+")
# What a sample of this size misses is too rare to unbalance the splits.
SAMPLE_DOCUMENTS, SAMPLE_WORDS = 2000, 500
MIN_HOLDERS = 10  # sampled documents that hold a run; a round figure


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def runs_of(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(RUN_WORDS)), strict=False)


def signature_of(words: list[str]) -> bytes:
    runs = set(map(" ".join, runs_of(words)))
    hashes = RMinHash(HASHES, 0)
    hashes.update(list(runs))
    return np.array((len(runs), hashes.digest()), _SIGNATURE).tobytes()


def leaders_of(signatures: IO[bytes], wholes: np.ndarray) -> np.ndarray:
    """For each document, the index of its cluster's first. Equal `wholes` also join a cluster."""
    if not (count := len(wholes)):
        return np.empty(0, int)
    known = np.memmap(signatures, _SIGNATURE, "r")
    _, firsts, inverse = np.unique(wholes, return_index=True, return_inverse=True)
    links = [np.stack([np.arange(count), firsts[inverse]])]
    long_enough = np.flatnonzero(known["runs"])
    for band in range(0, HASHES, 2):
        keys = np.ascontiguousarray(known["hashes"][long_enough, band : band + 2]).view("<u8")[:, 0]
        order = np.argsort(keys, kind="stable")
        for step in range(1, NEIGHBOURS + 1):
            met = np.flatnonzero(keys[order[step:]] == keys[order[:-step]])
            pairs = long_enough[np.stack([order[met], order[met + step]])]
            links.append(pairs[:, _are_near(known[pairs[0]], known[pairs[1]])])
    pairs = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (count, count))
    groups = connected_components(graph, directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]


def _are_near(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    agreeing = (ones["hashes"] == others["hashes"]).sum(axis=1)
    # The intersection's size, from the Jaccard index J: J / (1 + J) * (|A| + |B|)
    shared = agreeing / (HASHES + agreeing) * (ones["runs"] + others["runs"])
    is_most = shared >= MIN_SHARED * np.minimum(ones["runs"], others["runs"])
    return is_most & (agreeing >= MIN_AGREEING)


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
