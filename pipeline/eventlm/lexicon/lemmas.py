"""The lemmas that ingestion gave a corpus's words, as a table that needs no parser to read."""

from collections import Counter
from typing import Literal, NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.events import Event

Slot = Literal["verb", "noun"]
_COLUMNS: dict[Slot, list[list[str]]] = {
    "verb": [["verb", "lemma"]],
    "noun": [["subject", "subject_lemma"], ["object", "object_lemma"]],
}


class Lemmas(NamedTuple):
    """A word that is not listed is its own lemma, so the empty table changes nothing."""

    verb: dict[str, str]
    noun: dict[str, str]

    def of(self, word: str, slot: Slot) -> str:
        return (self.verb if slot == "verb" else self.noun).get(word, word)

    def of_event(self, event: Event) -> Event:
        verb, subject, obj, preposition = event
        return Event(
            self.of(verb, "verb"), self.of(subject, "noun"), self.of(obj, "noun"), preposition
        )

    @classmethod
    def from_mentions(cls, mentions: pq.ParquetFile) -> Self:
        """An ambiguous word, such as "found", gets the lemma that it has most often."""
        return cls(*(_commonest(mentions, _COLUMNS[slot]) for slot in ("verb", "noun")))


def _commonest(mentions: pq.ParquetFile, pairs: list[list[str]]) -> dict[str, str]:
    counts: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        for batch in mentions.iter_batches(500_000, columns=pair):
            groups = pa.table(batch).drop_null().group_by(pair).aggregate([([], "count_all")])
            words, lemmas, sizes = (groups[name].to_pylist() for name in (*pair, "count_all"))
            counts.update(dict(zip(zip(words, lemmas, strict=True), sizes, strict=True)))
    best = dict(sorted(counts, key=lambda pair: (counts[pair], pair)))  # the last one stays
    return {word: lemma for word, lemma in sorted(best.items()) if word != lemma}
