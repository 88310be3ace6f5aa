"""A seed's situation: the documents that tell it, in any words."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from eventlm.lexicon.similarity import unit
from eventlm.scripts.documents.typed import Typed
from eventlm.scripts.index.store import Store
from eventlm.scripts.roles import NARRATORS
from eventlm.scripts.weights import Weights, probability

NEAREST = 20  # documents that show how far the seed's topic implies the seed


class DocumentFeatures(NamedTuple):
    topic: np.ndarray  # its cosine to the seed's topic, times how far that topic implies the seed
    word_share: np.ndarray  # of the seed's words that it has, weighted by their rarity


def situation_of(store: Store, typed: Typed, weights: Weights) -> np.ndarray:
    """Those that state it, and those that are likely to tell it. Each is judged by itself."""
    chances = probability(weights.tells_seed, features_of(store, typed))
    likely = np.flatnonzero(chances >= weights.min_tells_seed)
    return np.union1d(likely, typed.statements.document).astype(int)


def features_of(store: Store, typed: Typed) -> DocumentFeatures:
    """The seed's topic is that of the documents that have all of its words in one sentence.

    Reports that are like those of a fall from a ladder mostly have a ladder and a fall. Those like
    reports of braking seldom have brakes, so there a likeness counts for little.
    """
    words = [word for word in typed.seed.words if word not in NARRATORS] or typed.seed.words
    lines = [store.lines_with(word) for word in words]
    counts = [np.bincount(store.documents_of_lines(own), minlength=store.size) for own in lines]
    has_word = np.array(counts) > 0
    rarity = np.log((store.size + 1) / (has_word.sum(axis=1) + 0.5))
    word_share = rarity @ has_word / rarity.sum()
    with_all = store.documents_of_lines(reduce(np.intersect1d, lines))
    anchors = np.union1d(with_all, typed.statements.document).astype(int)
    topics = store.arrays.topics.astype(np.float32)
    cosines = topics @ unit(topics[anchors].sum(axis=0))
    nearest = np.argsort(-cosines, kind="stable")[: max(NEAREST, len(anchors))]
    # Topics are centred on the corpus, so they cannot show what most of the corpus is about.
    cosines += len(anchors) / store.size * word_share
    return DocumentFeatures(cosines * word_share[nearest].mean(), word_share)
