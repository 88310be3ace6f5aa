"""A seed's situation: the documents that tell it, in any words."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from eventlm.encoder import unit
from eventlm.scripts.documents.typed import Typed
from eventlm.scripts.index.store import Store
from eventlm.scripts.weights import Weights, probability

_NARRATORS = ("i", "we", "you")  # they tell nothing of what a seed is about


class DocumentFeatures(NamedTuple):
    topic_cosine: np.ndarray  # to the documents that have all of the seed's words in one sentence
    event_cosine: np.ndarray  # of its event that is most like the seed
    word_share: np.ndarray  # of the seed's words that it has, weighted by their rarity


def situation_of(store: Store, typed: Typed, weights: Weights) -> np.ndarray:
    """Those that state it, and those that are likely to tell it. Each is judged by itself."""
    features = _word_features(store, typed)
    # Reading every event would be slow, so it is done only where a perfect match would be enough.
    best_case = probability(weights.tells_seed, features._replace(event_cosine=1))
    candidates = np.flatnonzero(best_case >= weights.min_tells_seed)
    features = features._replace(event_cosine=event_cosines(store, typed, candidates))
    is_likely = probability(weights.tells_seed, features) >= weights.min_tells_seed
    return np.union1d(candidates[is_likely[candidates]], typed.statements.document).astype(int)


def features_of(store: Store, typed: Typed) -> DocumentFeatures:
    cosines = event_cosines(store, typed, np.arange(store.size))
    return _word_features(store, typed)._replace(event_cosine=cosines)


def event_cosines(store: Store, typed: Typed, documents: np.ndarray) -> np.ndarray:
    events = store.events(document=documents, is_happening=[True])
    best = np.zeros(store.size)
    for own, vectors in store.batches(events):
        np.maximum.at(best, own.document, vectors @ typed.meaning)
    return best


def _word_features(store: Store, typed: Typed) -> DocumentFeatures:
    words = [word for word in typed.seed.words if word not in _NARRATORS] or typed.seed.words
    lines = [store.lines_with(word) for word in words]
    has_word = np.array(
        [np.bincount(store.documents_of_lines(own), minlength=store.size) > 0 for own in lines]
    )
    rarity = np.log((store.size + 1) / (has_word.sum(axis=1) + 0.5))
    anchors = np.union1d(
        store.documents_of_lines(reduce(np.intersect1d, lines)), typed.statements.document
    )
    topics = store.arrays.topics.astype(np.float32)
    centre = unit(topics[anchors.astype(int)].sum(axis=0))
    return DocumentFeatures(topics @ centre, np.zeros(store.size), rarity @ has_word / rarity.sum())
