"""What ingestion stores: every mention of an event, and every sentence."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from eventlm.events import NULL, Event
from eventlm.tables import table_schema

Status = Literal["asserted", "negated", "unrealised"]
Tense = Literal["past_perfect", "past", "present_perfect", "present", "future"]
Kind = Literal["name", "noun", "pronoun", "time", "amount", "clause", "other"]
# A relation's predicate is no verb, and names no event: "Lee, director of the museum".
Source = Literal["text", "noun", "relation", "triple", "sequence"]

ROLES = ("subject", "object")
ADDRESSEE = "you"  # an imperative's mention has no subject, and its event has this one
UNNAMED = "someone"  # the same for a log entry: "Drained the tank"


class Participant(NamedTuple):
    """A subject or an object. Offsets count characters of the sentence's text."""

    word: str | None = None
    lemma: str | None = None
    kind: Kind | None = None
    phrase: str | None = None
    start: int | None = None  # of the word
    end: int | None = None
    phrase_start: int | None = None
    entity: int | None = None  # the same for the same thing, within a document
    head: str | None = None  # the entity's best word: its name, else its first noun
    head_lemma: str | None = None
    noun: str | None = None  # the lemma of the entity's first common noun: "senator" for Lee
    referent: str | None = None  # `head`, for a pronoun


class Mention(NamedTuple):
    """An event, and what its four words leave out. What is not known is None."""

    subject: Participant
    object: Participant
    verb: str
    preposition: str | None = None
    lemma: str | None = None
    particle: str | None = None
    status: Status = "asserted"
    passive: bool | None = None
    tense: Tense | None = None
    verb_start: int | None = None
    verb_end: int | None = None
    precedes: int | None = None  # the verb_start of a predicate that the sentence puts later
    follows: int | None = None  # and of one that it puts earlier
    conjunct: bool = False  # repeats the event before it with a coordinated argument
    long_relation: bool = False  # an imported relation that had more words than the papers allow
    source: Source = "text"
    alleged: bool | None = None

    @property
    def event(self) -> Event:
        """The words as written."""
        subject, obj = (
            self.subject.word or self.subject.lemma or ADDRESSEE,
            self.object.word or NULL,
        )
        return Event(self.verb, subject, obj, self.preposition)


class Origin(NamedTuple):
    document: str = ""
    document_number: int = 0  # users' ids may repeat; this never does
    text_hash: int = 0  # decides the split; shared by a document's parts and near duplicates
    split: str | None = None  # set only when the corpus came already split
    copy: bool = False  # an earlier document has the same text, and only that one is trained on


def _fields(record: Any, prefix: str = "") -> list[tuple[str, pa.DataType]]:
    types = {int | None: pa.int32(), bool | None: pa.bool_(), bool: pa.bool_()}
    return [
        (prefix if name == "word" else f"{prefix}_{name}".lstrip("_"), types.get(kind, pa.string()))
        for name, kind in record.__annotations__.items()
        if kind is not Participant
    ]


_DOCUMENT = [("document", pa.string()), ("document_number", pa.int64())]
MENTIONS = table_schema(
    "mentions",
    [
        *_DOCUMENT,
        ("text_hash", pa.uint64()),
        ("split", pa.string()),
        ("copy", pa.bool_()),
        ("sentence", pa.int32()),
        ("position", pa.int32()),  # among the sentence's mentions
        *_fields(Mention),
        *(field for role in ROLES for field in _fields(Participant, role)),
    ],
)
SENTENCES = table_schema("sentences", [*_DOCUMENT, ("sentence", pa.int32()), ("text", pa.string())])


def mention_rows(origin: Origin, sentence: int, mentions: Iterable[Mention]) -> list[tuple]:
    return [
        (*origin, sentence, position, *own, *subject, *obj)
        for position, (subject, obj, *own) in enumerate(mentions)
    ]


def table_of(rows: Sequence[tuple], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(schema), schema=schema)
