"""Cloze baselines that need no training. No model's figure means much without them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from eventlm.events import Event
from eventlm.prepare.cloze import ClozeItem
from eventlm.prepare.vectors import read_vectors
from eventlm.vocabulary import Vocabulary


def overlap_scores(items: Sequence[ClozeItem]) -> np.ndarray:
    """How many of the seed's distinct participants a candidate has among its own."""

    def participants(events: Iterable[Event]) -> set[str]:
        return {word for event in events for word in (event.subject, event.object)}

    return np.array(
        [
            [len(participants([seed]) & participants(events)) for events in candidates]
            for seed, candidates in items
        ]
    )


def training_centre(vocabulary: Vocabulary, embeddings: np.ndarray) -> np.ndarray:
    """The mean vector of the training split's verbs, subjects and objects."""
    uses = vocabulary.counts[:, :3].sum(axis=1) * embeddings.any(axis=1)
    return uses @ embeddings / max(uses.sum(), 1)


def vector_scores(items: Sequence[ClozeItem], vectors: Path, centre: np.ndarray) -> np.ndarray:
    """The cosine between sums of centred, unit-length vectors of verbs, subjects and objects."""
    events = {e for seed, candidates in items for each in ([seed], *candidates) for e in each}
    found = read_vectors(vectors, {word for event in events for word in event[:3]})
    units = {word: _unit(vector - centre) for word, vector in found.items()}

    def direction(events: Iterable[Event]) -> np.ndarray:
        known = (units[word] for event in events for word in event[:3] if word in units)
        return _unit(sum(known, np.zeros_like(centre)))

    return np.array(
        [
            np.stack(list(map(direction, candidates))) @ direction([seed])
            for seed, candidates in items
        ]
    )


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
