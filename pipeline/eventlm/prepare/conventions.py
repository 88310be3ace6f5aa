"""How a model's training events were made, so that other events can be put in the same form."""

from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.files import write_text
from eventlm.prepare.form import EventForm
from eventlm.settings import Settings

FILE = "events.json"
# Tables and model folders of format 1 have no such file, and were all made in this way.
FORMAT_1 = EventForm(
    keep_negated=False,
    keep_objectless=False,
    keep_unrealised=True,
    keep_narrators=False,
    keep_noun_events=False,
    referents=False,
    lemmas=False,
)
Slot = Literal["verb", "noun"]
_COLUMNS: dict[Slot, list[list[str]]] = {
    "verb": [["verb", "lemma"]],
    "noun": [["subject", "subject_lemma"], ["object", "object_lemma"]],
}


class Lemmas(NamedTuple):
    """Those that ingestion gave the corpus's words. A word that is not listed is its own."""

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


class Conventions(Settings):
    kind: str = "sentences"
    form: EventForm = EventForm()
    lemmas: Lemmas = Lemmas({}, {})

    def with_object(self, event: Event) -> Event:
        """A missing object becomes `<unk>` if the model was trained with no objectless events."""
        is_unmet = event.object == NULL and not self.form.keep_objectless
        return event._replace(object=UNKNOWN) if is_unmet else event

    def of_written(self, event: Event) -> Event:
        """Convert an event of surface words to the model's form, lemmatised if it uses lemmas."""
        return self.with_object(self.lemmas.of_event(event))

    def save(self, folder: Path) -> None:
        write_text(folder / FILE, self.model_dump_json() + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            stored = cls.model_validate_json((folder / FILE).read_bytes())
        except FileNotFoundError:
            return cls(kind="sentences", form=FORMAT_1)
        except ValidationError as error:
            raise UserError(f"{folder / FILE} is from a later eventlm. Upgrade eventlm.") from error
        # A choice that the file does not name did not exist yet, and was made as in format 1.
        form = FORMAT_1.model_copy(update=stored.form.model_dump(exclude_unset=True))
        return stored.model_copy(update={"form": form})


def _commonest(mentions: pq.ParquetFile, pairs: list[list[str]]) -> dict[str, str]:
    counts: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        for batch in mentions.iter_batches(500_000, columns=pair):
            groups = pa.table(batch).drop_null().group_by(pair).aggregate([([], "count_all")])
            words, lemmas, sizes = (groups[name].to_pylist() for name in (*pair, "count_all"))
            counts.update(dict(zip(zip(words, lemmas, strict=True), sizes, strict=True)))
    best = dict(sorted(counts, key=lambda pair: (counts[pair], pair)))  # the last one stays
    return {word: lemma for word, lemma in sorted(best.items()) if word != lemma}
