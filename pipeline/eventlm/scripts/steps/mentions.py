"""A situation's mentions, and how alike two of them, or two sets of them, are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from eventlm.lexicon.antonyms import antonyms
from eventlm.lexicon.similarity import unit
from eventlm.scripts.documents.stories import share_names
from eventlm.scripts.index.store import Store

SAMPLE = 2000  # mentions that are compared in all pairs
MAX_FIXED_ORDER = 0.6  # the highest that the weights were fitted on. Forms have more.
BOILERPLATE_CHARACTERS = 60  # a shorter sentence can recur by chance
_POLAR = ("verb", "particle", "link")  # the words of an event that may have an opposite


class MentionFeatures(NamedTuple):
    cosine: np.ndarray
    position_gap: np.ndarray  # how far apart they come in their documents


class Sets(NamedTuple):
    """Sets of mentions, each by its mentions' means. One mention is a set too."""

    vectors: np.ndarray  # (sets, WIDTH)
    positions: np.ndarray
    poles: np.ndarray  # (sets, pairs of opposites): 1 for the one word, and -1 for the other


class Mentions:
    """The events that happened in some documents, with their meanings centred on those."""

    def __init__(self, store: Store, documents: np.ndarray) -> None:
        self.store, self.documents = store, documents
        self.events = happenings(store, documents)
        self.sample = self._sample()
        vectors = store.vectors(self.events.iloc[self.sample])
        # With few mentions, their mean would take away what each of them means.
        self.centre = vectors.sum(axis=0) / (len(vectors) + 1)
        verbs = {word for name in _POLAR for word in self.events[name].unique().tolist()}
        pairs = [*antonyms(), *store.manifest["alternatives"]]
        self._opposites = [pair for pair in pairs if pair[0] in verbs and pair[1] in verbs]
        self.fixed_order = self._fixed_order()

    def sets(self, events: pd.DataFrame, vectors: np.ndarray | None = None) -> Sets:
        """Each of these events as a set of one."""
        vectors = self.store.vectors(events) if vectors is None else vectors
        words = pd.Index(sorted({word for pair in self._opposites for word in pair}))
        has = np.zeros((len(events), len(words) + 1), np.int8)  # the last is for other words
        for column in _POLAR:
            has[np.arange(len(events)), words.get_indexer(events[column])] = 1
        ones, others = (words.get_indexer([pair[n] for pair in self._opposites]) for n in (0, 1))
        is_alleged = np.where(events.is_alleged, 1, -1).astype(np.int8)
        poles = np.column_stack([has[:, ones] - has[:, others], is_alleged])
        return Sets(unit(vectors - self.centre), events.position.to_numpy(np.float32), poles)

    def batches(self, events: pd.DataFrame) -> Iterator[Sets]:
        return (self.sets(own, vectors) for own, vectors in self.store.batches(events))

    def features(self, ones: Sets, others: Sets) -> MentionFeatures:
        return MentionFeatures(
            ones.vectors @ others.vectors.T, position_gap(ones, others, self.fixed_order)
        )

    def _sample(self) -> np.ndarray:
        """Mentions to learn from: of verbs that recur, and not of a site's boilerplate."""
        events = self.events
        recurs = events.groupby("verb").document.transform("nunique") >= min(2, len(self.documents))
        long = events[events.text_length >= BOILERPLATE_CHARACTERS]
        inside = long.groupby("text_hash").document.nunique()
        inside = inside[inside > 1]
        everywhere = (
            self.store.events(text_hash=inside.index).groupby("text_hash").document.nunique()
        )
        is_boilerplate = events.text_hash.isin(inside.index[everywhere[inside.index] > 2 * inside])
        rows = np.flatnonzero(recurs & ~is_boilerplate)
        return np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE])

    def _fixed_order(self) -> float:
        """How far a place in the text tells the step: near 0 in news, and 0.5 in stories.

        It is the correlation of a mention's position with that of its likest in another story.
        """
        events = self.events.iloc[self.sample]
        if events.document.nunique() < 2 or events.position.nunique() < 2:
            return 0.0
        vectors, positions, _ = self.sets(events)
        documents = events.document.to_numpy()
        is_retold = share_names(self.store, documents, documents) | (
            documents[:, None] == documents
        )
        likest = np.where(is_retold, -1, vectors @ vectors.T).argmax(axis=1)
        covariance = np.cov(positions, positions[likest])
        return float(np.clip(covariance[0, 1] / covariance[0, 0], 0, MAX_FIXED_ORDER))


def happenings(store: Store, documents: np.ndarray) -> pd.DataFrame:
    """The events that happened, each with its `position` in its document, from 0 to 1."""
    events = store.events(document=documents, is_happening=[True])
    grouped = events.groupby("document")
    return events.assign(position=(grouped.cumcount() + 0.5) / grouped.verb.transform("size"))


def position_gap(ones: Sets, others: Sets, fixed_order: float) -> np.ndarray:
    """Less the third that two random places are apart, and as far as places tell anything."""
    return fixed_order * (abs(ones.positions[:, None] - others.positions) - 1 / 3)


def means_of(sets: Sets, labels: np.ndarray, count: int) -> Sets:
    """The sets that these labels make. A label of -1 is in none."""
    members = membership(labels, count)
    sizes = members.sum(axis=1).clip(min=1)
    return Sets(*(((members @ each).T / sizes).T for each in sets))


def membership(labels: np.ndarray, count: int) -> sparse.csr_array:
    rows = np.flatnonzero(labels >= 0)
    return sparse.csr_array(
        (np.ones(len(rows), np.float32), (labels[rows], rows)), (count, len(labels))
    )


def are_opposite(ones: Sets, others: Sets) -> np.ndarray:
    """Whether most of their pairs are antonyms, alternatives, or a fact and an allegation."""
    own, other = sparse.csr_array(ones.poles), np.ascontiguousarray(others.poles.T, np.float32)
    return abs(own) @ abs(other) - own @ other > 1  # each pair of unlike signs adds 2
