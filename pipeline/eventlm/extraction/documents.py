"""The mentions of whole documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from eventlm.corpus.marks import spoken_paragraphs, spoken_sentences
from eventlm.corpus.records import Document, Sentence
from eventlm.events import Event
from eventlm.extraction.coreference import Entities
from eventlm.extraction.mentions import Mention, Participant
from eventlm.extraction.parsing import Parser, parse, pieces
from eventlm.extraction.phrases import reduce_triples
from eventlm.extraction.result_store import Entries
from eventlm.extraction.sentence import mentions_in
from eventlm.extraction.tree import joined
from eventlm.extraction.voices import Voices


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


class Passage(NamedTuple):
    """A paragraph or a pre-split sentence, as (text, is one sentence) pieces for the parser."""

    pieces: list[tuple[str, bool]]
    speaker: str | None = None
    given: Sentence | None = None


def passages_of(document: Document) -> list[Passage]:
    if document.sentences:
        return [
            Passage([(piece, True) for piece in pieces(given.text)], speaker, given)
            for given, speaker in spoken_sentences(document.sentences)
        ]
    return [
        Passage([(piece, False) for piece in pieces(text)], speaker)
        for text, speaker in spoken_paragraphs(document.text)
    ]


def read_documents(
    parser: Parser,
    documents: Sequence[list[Passage]],
    entries: Entries,
    tally: Tally,
    min_confidence: float = 0.0,
) -> Iterator[list[ReadSentence]]:
    """Each document's sentences. `entries` holds stored parses, and gains the new ones."""
    texts = [piece for own in documents for passage in own for piece in passage.pieces]
    parses = parse(parser, texts, entries)
    tally.read["words"] += sum(text.count(" ") + 1 for text, _ in texts)
    for passages in documents:
        voices, found = Voices(Entities()), list[ReadSentence]()
        for own, speaker, given in passages:
            sentences = [each for piece in islice(parses, len(own)) for each in piece]
            sentences = [joined(sentences)] if given else sentences
            voices.read([sentence.words for sentence in sentences], speaker)
            for sentence in sentences:
                if given and given.triples is not None:
                    tally.read["extractions"] += len(given.triples)
                    mentions = reduce_triples(
                        sentence, given.triples, min_confidence, tally.dropped
                    )
                else:
                    mentions = mentions_in(sentence)
                    tally.read["extractions"] += len(mentions)
                number = given.number if given else len(found)
                found.append(ReadSentence(number, sentence.text, mentions))
        tally.read["sentences"] += len(found)
        for each in found:  # an entity's name may come long after its first mention
            each.mentions[:] = map(voices.entities.described, each.mentions)
        yield found


def as_given(events: Sequence[Event]) -> ReadSentence:
    mentions = [
        Mention(Participant(subject), Participant(obj), verb, preposition, source="sequence")
        for verb, subject, obj, preposition in events
    ]
    return ReadSentence(0, None, mentions)
