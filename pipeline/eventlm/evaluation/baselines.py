"""Cloze baselines that need no training. No model's figure means much without them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from eventlm.evaluation.accuracy import Scores, padded
from eventlm.evaluation.tasks import Choice, Events, words_of
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.prepare.vectors import read_vectors
from eventlm.vocabulary import Vocabulary

RARITY_WEIGHT = 0.05  # against the cosine in `lexical`; chosen on nyt_val


def overlap_scores(choices: Sequence[Choice]) -> np.ndarray:
    """How many of the prefix's distinct participants a candidate has among its own."""

    def participants(events: Iterable[Event]) -> set[str]:
        return {word for event in events for word in event[1:3]} - {NULL, UNKNOWN}

    return padded(
        [len(participants(prefix) & participants(events)) for events in candidates]
        for prefix, candidates in choices
    )


def rarity_scores(choices: Sequence[Choice], vocabulary: Vocabulary) -> np.ndarray:
    """The words that a candidate shares with the prefix, each by its log inverse frequency."""
    uses = vocabulary.counts[:, :3].sum(axis=1)
    log_total, log_uses = np.log1p(uses.sum()), np.log1p(uses)

    def rarity(prefix: Events, events: Events) -> float:
        shared = words_of(prefix) & words_of(events)
        known = sorted(vocabulary.ids[word] for word in shared if word in vocabulary.ids)
        return len(shared) * log_total - log_uses[known].sum()

    return padded([rarity(prefix, e) for e in candidates] for prefix, candidates in choices)


def training_centre(vocabulary: Vocabulary, embeddings: np.ndarray) -> np.ndarray:
    """The mean vector of the training split's verbs, subjects and objects."""
    uses = vocabulary.counts[:, :3].sum(axis=1) * embeddings.any(axis=1)
    return uses @ embeddings / max(uses.sum(), 1)


def vector_scores(
    tasks: Mapping[str, Sequence[Choice]], vectors: Path, centre: np.ndarray
) -> Scores:
    """The cosine between sums of centred, unit-length vectors of verbs, subjects and objects."""
    texts = {
        each for choices in tasks.values() for c in choices for each in (c.prefix, *c.candidates)
    }
    found = read_vectors(vectors, {word for events in texts for word in words_of(events)})
    units = {word: _unit(vector - centre) for word, vector in found.items()}

    @cache
    def direction(events: Events) -> np.ndarray:
        known = (units[word] for event in events for word in event[:3] if word in units)
        return _unit(sum(known, np.zeros_like(centre)))

    return {
        task: padded(np.stack(list(map(direction, c))) @ direction(p) for p, c in choices)
        for task, choices in tasks.items()
    }


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
