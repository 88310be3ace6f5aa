"""A step is a set of examples, and a mention goes to the example that it is most like, or to none.

An example is itself a few mentions that say nearly the same. Some are those nearest to an event
that the user typed, and clustering proposes the rest. Examples that tell one step are then merged.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from eventlm.lexicon.similarity import unit
from eventlm.scripts.documents.typed import Typed
from eventlm.scripts.steps.mentions import (
    Mentions,
    Sets,
    are_opposite,
    means_of,
    membership,
    position_gap,
)
from eventlm.scripts.weights import Weights, probability

NONE = -1
MIN_SHARE = 0.1  # of a situation's documents, for a step or a role
MIN_IN_EXAMPLE = 0.3  # the chance of telling one step, for mentions to make one example
MAX_MERGE_ROWS = 30_000  # mentions by which examples are compared


class StepFeatures(NamedTuple):
    cosine: np.ndarray  # the mean over their pairs of mentions
    position_gap: np.ndarray
    context_cosine: np.ndarray  # of the events before them and after, times `fixed_order`
    together: np.ndarray  # their PMI over documents: paraphrases seldom share one


class Examples(NamedTuple):
    sets: Sets
    of_mention: np.ndarray  # each mention's example, or NONE
    typed: np.ndarray  # for each example, the place of its event among those typed, or NONE
    unmatched: list[Typed]  # those that no mention is like

    def steps(self, step_of_example: np.ndarray) -> np.ndarray:
        """Each mention's step, or NONE."""
        return np.append(step_of_example, NONE)[self.of_mention]


def examples_of(mentions: Mentions, typed: Sequence[Typed], weights: Weights) -> Examples:
    chances = _likeness(mentions, typed, weights)
    claimed = _best(chances, MIN_IN_EXAMPLE)
    free = mentions.sample[claimed[mentions.sample] == NONE]
    labels = claimed.copy()
    clusters = _clusters(mentions, mentions.events.iloc[free], weights)
    labels[free] = np.where(clusters == NONE, NONE, len(typed) + clusters)
    rows = np.flatnonzero(labels != NONE)
    rows = rows[pd.Series(rows).groupby(labels[rows]).cumcount() <= len(mentions.sample)]
    used, dense = np.unique(labels[rows], return_inverse=True)
    sets = means_of(mentions.sets(mentions.events.iloc[rows]), dense, len(used))
    matched = likest(mentions, mentions.events, sets, weights)
    matched = np.where(claimed == NONE, matched, np.searchsorted(used, claimed))
    is_unmatched = chances.max(axis=0, initial=0) < MIN_IN_EXAMPLE
    unmatched = list(compress(typed, is_unmatched))
    return Examples(sets, matched, np.where(used < len(typed), used, NONE), unmatched)


def likest(
    mentions: Mentions, events: pd.DataFrame, examples: Sets, weights: Weights
) -> np.ndarray:
    """Each event's example, or NONE."""
    if not len(examples.vectors) or not len(events):
        return np.full(len(events), NONE)
    chances = (_same(mentions, batch, examples, weights) for batch in mentions.batches(events))
    return np.concatenate([_best(each, weights.min_match) for each in chances])


def merged(
    mentions: Mentions,
    examples: Examples,
    steps: np.ndarray,
    given: int,
    least: float,
    weights: Weights,
) -> np.ndarray:
    """Each example's step. The first `given` steps are the user's, and stay apart."""
    steps = np.where(steps == NONE, given + np.arange(len(steps)), steps)
    totals = Totals(mentions, examples)
    while len(steps):
        own, dense = np.unique(steps, return_inverse=True)
        features, is_opposite = totals.compared(dense)
        chances = probability(weights.same_step, features) * ~is_opposite
        chances[np.ix_(own < given, own < given)] = 0
        np.fill_diagonal(chances, 0)
        best, every = _best(chances, least), np.arange(len(own))
        is_mutual = (best != NONE) & (best[best] == every) & (best < every)
        if not is_mutual.any():
            break
        steps = np.where(is_mutual, own[best], own)[dense]
    return steps


def without_rare(
    mentions: Mentions, examples: Examples, steps: np.ndarray, given: int, weights: Weights
) -> Examples:
    """What is too rare to be a step may be a rare wording, so it is matched again."""
    documents = mentions.events.document.groupby(examples.steps(steps)).nunique()
    shares = documents.reindex(steps, fill_value=0).to_numpy() / len(mentions.documents)
    kept = np.flatnonzero((shares >= MIN_SHARE) | (steps < given))
    is_left = ~np.isin(examples.of_mention, [*kept, NONE])
    of_mention, sets = examples.of_mention.copy(), Sets(*(each[kept] for each in examples.sets))
    matched = likest(mentions, mentions.events[is_left], sets, weights)
    of_mention[is_left] = np.append(kept, NONE)[matched]
    return examples._replace(of_mention=of_mention)


class Totals:
    """Sums over each example's mentions, from which any grouping of examples is compared."""

    def __init__(self, mentions: Mentions, examples: Examples) -> None:
        events, labels = mentions.events[:MAX_MERGE_ROWS], examples.of_mention[:MAX_MERGE_ROWS]
        members, sets = membership(labels, len(examples.typed)), mentions.sets(events)
        documents, _ = pd.factorize(events.document)
        self._fixed_order, self._sizes = mentions.fixed_order, members.sum(axis=1)
        self._sums = Sets(*(members @ each for each in sets))
        self._are_opposite = are_opposite(examples.sets, examples.sets)
        # (examples, documents): how many mentions of each example each document has.
        self._incidence = members @ membership(documents, documents.max(initial=0) + 1).T
        # The summed vectors of the two events before each mention, and of the two after.
        self._contexts = [
            sum(members @ _neighbours(documents, side * gap) for gap in (1, 2)) @ sets.vectors
            for side in (-1, 1)
        ]

    def compared(self, groups: np.ndarray) -> tuple[StepFeatures, np.ndarray]:
        """The features of every pair of groups of examples, and whether they hold opposites."""
        members = membership(groups, groups.max() + 1)
        sizes = (members @ self._sizes).clip(min=1)
        means = Sets(*(((members @ each).T / sizes).T for each in self._sums))
        incidence = (members @ self._incidence > 0).astype(np.float32)
        counts, together = incidence.sum(axis=1), (incidence @ incidence.T).toarray()
        by_chance = np.outer(counts, counts) / incidence.shape[1]
        contexts = [unit(members @ each) for each in self._contexts]
        features = StepFeatures(
            means.vectors @ means.vectors.T,
            position_gap(means, means, self._fixed_order),
            self._fixed_order * np.add(*(each @ each.T for each in contexts)),
            np.log((together + 1) / (by_chance + 1)),  # add-one smoothing
        )
        return features, members @ (members @ self._are_opposite).T > 0


def _likeness(mentions: Mentions, typed: Sequence[Typed], weights: Weights) -> np.ndarray:
    """(mentions, typed): the chance that they tell one step, or over 1 for a statement."""
    events = mentions.events
    if not typed or not len(events):
        return np.zeros((len(events), 1 + len(typed)))
    as_events = pd.DataFrame(
        [(t.seed.verb, t.seed.particle, t.seed.preposition, t.is_alleged, 0.5) for t in typed],
        columns=["verb", "particle", "link", "is_alleged", "position"],
    )
    sets = mentions.sets(as_events, np.array([each.meaning for each in typed]))
    states = np.column_stack([events.index.isin(each.statements.index) for each in typed])
    chances = np.concatenate(
        [_same(mentions, batch, sets, weights, False) for batch in mentions.batches(events)]
    )
    # Of two events that a mention states, it goes to the one with more words.
    words = np.array([len(each.seed.words) for each in typed])
    return chances + states * words


def _clusters(mentions: Mentions, events: pd.DataFrame, weights: Weights) -> np.ndarray:
    """By average linkage. A cluster that only one document has is left out."""
    if len(events) < 2:
        return np.full(len(events), NONE)
    sets = mentions.sets(events)
    distances = squareform(1 - _same(mentions, sets, sets, weights), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - MIN_IN_EXAMPLE, "distance")
    return np.where(events.document.groupby(labels).transform("nunique") > 1, labels, NONE)


def _same(
    mentions: Mentions, ones: Sets, others: Sets, weights: Weights, placed: bool = True
) -> np.ndarray:
    features = mentions.features(ones, others)
    features = features if placed else features._replace(position_gap=np.zeros(1))
    return probability(weights.same_mention, features) * ~are_opposite(ones, others)


def _best(chances: np.ndarray, least: float) -> np.ndarray:
    return np.where(chances.max(axis=1) >= least, chances.argmax(axis=1), NONE)


def _neighbours(documents: np.ndarray, offset: int) -> sparse.csr_array:
    """(mentions, mentions): marks the one so many places on in the same document."""
    others = np.arange(len(documents)) + offset
    is_inside = (others >= 0) & (others < len(documents))
    is_inside &= documents.take(others, mode="clip") == documents
    return membership(np.where(is_inside, others, NONE), len(documents)).T
