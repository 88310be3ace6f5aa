"""How well the words of some events match those of others, as the baselines and `hard` judge it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Self

import numpy as np

from eventlm.evaluation.questions import Events, words_of
from eventlm.events import Event
from eventlm.lexicon.similarity import centring, unit
from eventlm.tables import SLOTS
from eventlm.vocabulary import Vocabulary

RARITY_WEIGHT = 0.05  # against the cosine in `lexical`; chosen on nyt_val


class Matcher:
    """Each method compares one prefix with some candidates."""

    def __init__(self, vocabulary: Vocabulary, vectors: Mapping[str, np.ndarray]) -> None:
        """`vectors` should have the vocabulary's words, and those that will be compared."""
        self.vocabulary = vocabulary
        uses = vocabulary.counts[:, :3].sum(axis=1)
        self._rarest = float(np.log1p(uses.sum()))
        self._rarity = dict(zip(vocabulary.words, self._rarest - np.log1p(uses), strict=True))
        table = np.array(list(vectors.values()), float).reshape(len(vectors), -1 if vectors else 0)
        weights = np.array([uses[vocabulary.ids[w]] if w in vocabulary.ids else 0 for w in vectors])
        self._units = dict(zip(vectors, centring(table, weights)(table), strict=True))
        self._origin = np.zeros(table.shape[1])
        self.direction, self._words = cache(self._direction), cache(words_of)

    @classmethod
    def counting(cls, events: Iterable[Event], vectors: Mapping[str, np.ndarray]) -> Self:
        """A matcher that takes its word frequencies from these events instead of a corpus."""
        uses = Counter(pair for event in events for pair in enumerate(event.tokens()))
        words = sorted({word for _, word in uses})
        counts = np.array([[uses[slot, word] for slot in range(len(SLOTS))] for word in words])
        return cls(Vocabulary(words, counts), vectors)

    def cosines(self, prefix: Events, candidates: Sequence[Events]) -> np.ndarray:
        return np.stack(list(map(self.direction, candidates))) @ self.direction(prefix)

    def lexical(self, prefix: Events, candidates: Sequence[Events]) -> np.ndarray:
        """The cosines, plus each word that a candidate shares, by its log inverse frequency."""
        own = self._words(prefix)
        shared = (sorted(own & self._words(events)) for events in candidates)
        rarities = [sum(map(self.rarity, words)) for words in shared]
        return self.cosines(prefix, candidates) + RARITY_WEIGHT * np.array(rarities)

    def rarity(self, word: str) -> float:
        return self._rarity.get(word, self._rarest)

    def _direction(self, events: Events) -> np.ndarray:
        """The normalised sum of the centred unit vectors of verbs, subjects and objects."""
        known = (self._units[word] for event in events for word in event[:3] if word in self._units)
        return unit(sum(known, self._origin))
