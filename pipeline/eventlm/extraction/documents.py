"""The events of whole documents."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from eventlm.corpus.normalise import paragraphs
from eventlm.corpus.records import Document
from eventlm.extraction.filters import judge
from eventlm.extraction.parser import parse, pieces
from eventlm.extraction.phrases import reduce_triples
from eventlm.extraction.sentence import Mention, mentions_in
from eventlm.extraction.tree import Word

if TYPE_CHECKING:
    from spacy.language import Language


class Located(NamedTuple):
    document: int  # an index into the documents given
    sentence: int
    position: int  # among the sentence's events
    mention: Mention


@dataclass
class Tally:
    """What was read, and what was dropped by reason."""

    read: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        self.read.update(other.read)
        self.dropped.update(other.dropped)


def extract_events(
    nlp: Language | None,
    documents: Sequence[Document],
    tally: Tally,
    min_confidence: float = 0.0,
    use_filters: bool = True,
) -> Iterator[Located]:
    """`nlp` may be None when every document holds ready-made events, which are taken as given."""
    texts = [_texts(document) for document in documents]
    parses = parse(nlp, (text for own in texts for text in own)) if nlp else iter(())
    for index, document in enumerate(documents):
        tally.read["extractions"] += len(document.events)
        for position, event in enumerate(document.events):
            yield Located(index, 0, position, Mention(event))
        parsed = islice(parses, len(texts[index]))
        for number, mentions in _sentences(document, parsed, tally, min_confidence):
            tally.read["sentences"] += 1
            position = 0
            for mention, reason in judge(mentions):
                if reason and use_filters:
                    tally.dropped[reason] += 1
                else:
                    yield Located(index, number, position, mention)
                    position += 1
        tally.read["words"] += sum(text.count(" ") + 1 for text, _ in texts[index])


def _texts(document: Document) -> list[tuple[str, bool]]:
    if document.sentences:
        return [(piece, True) for given in document.sentences for piece in pieces(given.text)]
    return [(piece, False) for text in paragraphs(document.text) for piece in pieces(text)]


def _sentences(
    document: Document, parsed: Iterator[list[list[Word]]], tally: Tally, min_confidence: float
) -> Iterator[tuple[int, list[Mention]]]:
    if not document.sentences:
        for number, words in enumerate(words for text in parsed for words in text):
            mentions = mentions_in(words)
            tally.read["extractions"] += len(mentions)
            yield number, mentions
    for given in document.sentences:
        parts = islice(parsed, sum(1 for _ in pieces(given.text)))
        words = [word for part in parts for sentence in part for word in sentence]
        if given.triples is None:
            mentions = mentions_in(words)
            tally.read["extractions"] += len(mentions)
        else:
            mentions = reduce_triples(words, given.triples, min_confidence, tally.dropped)
            tally.read["extractions"] += len(given.triples)
        yield given.number, mentions
