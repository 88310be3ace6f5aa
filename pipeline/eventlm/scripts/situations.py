"""A seed's situation: the passages that state it, and those like them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from eventlm.scripts.cues import NARRATIVE
from eventlm.scripts.store import Store
from eventlm.scripts.terms import name_counts, name_vectors, term_counts, weighted

MAX_READ = 400  # passages that steps are learned from, so that a query's time is bounded
CENTRE_TERMS = 60
# A rare seed's passages are joined by others, up to this many or this share of a large corpus.
MIN_SIZE, SHARE_OF_CORPUS = 100, 0.01
MIN_LIKENESS, SHARE_OF_BEST = 0.12, 0.35  # a joining passage's cosine with the centre
# One field's stories share a few names: every bill passes the same Senate. Summed over more
# passages than this, those would make them all look like one story.
MAX_RETELLINGS = 100


class Situation(NamedTuple):
    stating: np.ndarray  # the passages that state the seed
    passages: np.ndarray  # those and the ones that joined them, in order
    read: np.ndarray  # some of them, in order
    stories: np.ndarray  # what each of those counts for: 1, or less if it retells the others
    steadiness: float  # how far they keep to one tense, from 0 to 1

    @property
    def is_narrative(self) -> bool:
        return self.steadiness >= NARRATIVE


def situation_of(store: Store, stating: np.ndarray, allowed: np.ndarray | None) -> Situation:
    """`allowed` marks the passages that may join."""
    passages = stating
    size = np.clip(int(SHARE_OF_CORPUS * len(store.passages)), MIN_SIZE, MAX_READ)
    for _ in range(2 if 0 < len(stating) < size else 0):
        centre = stories_in(store, passages) @ vectors_of(store, passages)
        likeness = likeness_to(store, centre)
        likeness[stating] = 0
        if allowed is not None:
            likeness[~allowed] = 0
        near = np.flatnonzero(likeness >= max(MIN_LIKENESS, SHARE_OF_BEST * likeness.max()))
        nearest = near[np.argsort(-likeness[near], kind="stable")][: size - len(stating)]
        passages = np.union1d(stating, nearest)
    read = spread_out(passages, MAX_READ)
    steadiness = store.passages["steadiness"][read].sum() / max(len(read), 1)
    return Situation(stating, passages, read, stories_in(store, read), float(steadiness))


def spread_out(values: np.ndarray, most: int) -> np.ndarray:
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)]


def vectors_of(store: Store, passages: np.ndarray) -> csr_array:
    return weighted(term_counts(*_rows(store, passages)), store.words["term_rarity"])


def stories_in(store: Store, passages: np.ndarray) -> np.ndarray:
    """Passages that share more names than any others would are one story, told many times."""
    names = name_vectors(name_counts(*_rows(store, passages)), store.words["name_rarity"])
    others = names @ names.sum(axis=0) - (names**2).sum(axis=1)
    by_chance = (len(passages) - 1) * (names @ store.words["name_mean"])
    scale = MAX_RETELLINGS / max(len(passages), MAX_RETELLINGS)
    return 1 / (1 + scale * (others - by_chance).clip(min=0))


def _rows(store: Store, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    events = store.events[store.rows_of(passages)]
    return events, np.searchsorted(passages, events["passage"]), (len(passages), len(store.words))


def likeness_to(store: Store, centre: np.ndarray) -> np.ndarray:
    """Every passage's cosine with the centre's heaviest terms."""
    terms = np.flatnonzero(centre)
    terms = terms[np.argsort(-centre[terms], kind="stable")[:CENTRE_TERMS]]
    likeness = np.zeros(len(store.passages))
    for term, weight in zip(
        terms.tolist(), centre[terms] / np.linalg.norm(centre[terms]), strict=True
    ):
        own = store.terms(term)
        likeness[own["passage"]] += weight * own["weight"]
    return likeness
