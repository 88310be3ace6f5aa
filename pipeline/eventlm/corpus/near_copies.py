"""Near-duplicate documents, by MinHash over word n-grams, here called runs (Broder 1997)."""

import re
from collections.abc import Iterator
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
