"""The mentions of whole documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from eventlm.corpus.normalise import paragraphs
from eventlm.corpus.records import Document, Triple
from eventlm.events import Event
from eventlm.extraction.coreference import Entities
from eventlm.extraction.mentions import Mention, Participant
from eventlm.extraction.parser import Parser, parse, pieces
from eventlm.extraction.phrases import reduce_triples
from eventlm.extraction.sentence import mentions_in
from eventlm.extraction.tree import ParsedSentence, joined


class ReadSentence(NamedTuple):
    number: int
    text: str | None  # None for ready-made events
    mentions: list[Mention]


@dataclass
class Tally:
    """What was read, and what was dropped by reason."""

    read: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        self.read.update(other.read)
        self.dropped.update(other.dropped)


def read_documents(
    parser: Parser | None, documents: Sequence[Document], tally: Tally, min_confidence: float = 0.0
) -> Iterator[list[ReadSentence]]:
    """Each document's sentences. `parser` may be None when all hold ready-made events."""
    texts = [_texts(document) for document in documents]
    parses = parse(parser, (text for own in texts for text in own)) if parser else iter(())
    for document, own in zip(documents, texts, strict=True):
        if document.events:
            tally.read["extractions"] += len(document.events)
            yield [ReadSentence(0, None, [_as_given(event) for event in document.events])]
            continue
        entities, found = Entities(), []
        for number, sentence, triples in _sentences(document, islice(parses, len(own))):
            entities.read(sentence.words)
            if triples is None:
                mentions = mentions_in(sentence)
            else:
                mentions = reduce_triples(sentence, triples, min_confidence, tally.dropped)
            tally.read["extractions"] += len(mentions if triples is None else triples)
            found.append(ReadSentence(number, sentence.text, mentions))
        tally.read["sentences"] += len(found)
        tally.read["words"] += sum(text.count(" ") + 1 for text, _ in own)
        for each in found:  # an entity's name may come long after its first mention
            each.mentions[:] = map(entities.described, each.mentions)
        yield found


def _as_given(event: Event) -> Mention:
    verb, subject, obj, preposition = event
    return Mention(Participant(subject), Participant(obj), verb, preposition, source="sequence")


def _texts(document: Document) -> list[tuple[str, bool]]:
    if document.sentences:
        return [(piece, True) for given in document.sentences for piece in pieces(given.text)]
    return [(piece, False) for text in paragraphs(document.text) for piece in pieces(text)]


def _sentences(
    document: Document, parsed: Iterator[list[ParsedSentence]]
) -> Iterator[tuple[int, ParsedSentence, tuple[Triple, ...] | None]]:
    if not document.sentences:
        for number, sentence in enumerate(each for text in parsed for each in text):
            yield number, sentence, None
    for given in document.sentences:
        parts = islice(parsed, sum(1 for _ in pieces(given.text)))
        yield given.number, joined([each for part in parts for each in part]), given.triples
