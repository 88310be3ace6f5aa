"""What readers yield."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eventlm.events import Event, format_sequence

MAX_RECORD_CHARACTERS = 20_000_000
MAX_SENTENCE_CHARACTERS = 10_000  # the most that the parser is given at once


class Triple(NamedTuple):
    """One extraction of another OpenIE tool, as whole phrases."""

    subject: str
    relation: str
    object: str
    confidence: float = 1.0
    condition: str | None = None  # the clause that the tool marks as its condition: "If it rains"


class Sentence(NamedTuple):
    """A sentence that is never split again. Given `triples`, our own extractor is skipped."""

    number: int
    text: str
    triples: tuple[Triple, ...] | None = None


@dataclass(frozen=True)
class Document:
    """Running text, or sentences, or ready-made events."""

    id: str
    text: str = ""
    sentences: tuple[Sentence, ...] = ()
    events: tuple[Event, ...] = ()
    split: str | None = None
    drop_reason: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    rows: int = 1  # of a table, which share its id
    is_text_file: bool = False  # whose line breaks may be only wrapping

    @property
    def content(self) -> str:
        if self.events:
            return format_sequence(self.events)
        return self.text or " ".join(
            sentence.text or " ".join(" ".join(triple[:3]) for triple in sentence.triples or ())
            for sentence in self.sentences
        )

    @property
    def characters(self) -> int:
        return len(self.text) + sum(len(sentence.text) for sentence in self.sentences)


class Malformed(NamedTuple):
    """A record that could not be read. Readers yield it, so that the next record still can be."""

    file: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.reason}"


Record = Document | Malformed

TOO_LONG = f"a record is over the limit of {MAX_RECORD_CHARACTERS:,} characters; split it"
