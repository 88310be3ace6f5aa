"""The words that a model knows, and the ids that stand for them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from eventlm.events import MASK, NULL, PREPOSITIONS, SEPARATOR, UNKNOWN, Event
from eventlm.tables import SLOTS, open_table, table_schema, write_table

# Every vocabulary opens with these, so the preposition slot's values are always the first ids.
RESERVED = (UNKNOWN, MASK, NULL, *PREPOSITIONS, SEPARATOR)
UNKNOWN_ID, MASK_ID, NULL_ID, SEPARATOR_ID = map(RESERVED.index, (UNKNOWN, MASK, NULL, SEPARATOR))
PREPOSITION_VALUES = SEPARATOR_ID

VOCABULARY = table_schema("vocabulary", [("word", pa.string()), *((s, pa.int64()) for s in SLOTS)])


class Vocabulary:
    """Reserved words, then the rest from commonest to rarest."""

    def __init__(self, words: Sequence[str], counts: np.ndarray) -> None:
        self.words = list(words)
        self.counts = counts  # (words, 4): uses in each slot in the training split
        self.ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, events: Iterable[Event], rare: dict[str, int]) -> list[list[int]]:
        """Ids for each event. Words outside the vocabulary are numbered past it, in `rare`."""
        ids, size = self.ids, len(self)
        return [
            [ids[w] if w in ids else rare.setdefault(w, size + len(rare)) for w in event.tokens()]
            for event in events
        ]

    def unknown_words(self, events: Iterable[Event]) -> list[str]:
        return [word for event in events for word in event.tokens() if word not in self.ids]

    def save(self, path: Path) -> None:
        write_table(path, pa.table([self.words, *self.counts.T], schema=VOCABULARY))

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        table = open_table(path, VOCABULARY).read()
        counts = np.stack([table[slot].to_numpy() for slot in SLOTS], axis=1)
        return cls(table["word"].to_pylist(), counts)
