"""Plain text: one document a file, one sentence a line, or one event sequence a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from eventlm.corpus.normalise import clean
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Record, Sentence
from eventlm.corpus.repair import repaired_sentence
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable
from eventlm.errors import UserError
from eventlm.events import parse_sequence

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}


def bounded(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines of one record, refused as soon as they pass the limit."""
    size = 0
    for number, line in lines:
        size += len(line)
        if size > MAX_RECORD_CHARACTERS:
            raise Unreadable(source.name, number, TOO_LONG)
        yield number, line


def read_text(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    yield Document(source.label, source.whole_text())


def read_sentences(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    for is_blank, lines in groupby(source.lines(), key=lambda numbered: numbered[1].isspace()):
        if is_blank:
            continue
        block = list(bounded(source, lines))
        sentences = []
        for index, (number, line) in enumerate(block):
            try:
                source.check_decoded(line)
                sentences.append(Sentence(index, repaired_sentence(line)))
            except ValueError as error:
                yield source.malformed(number, error)
        if sentences:
            yield Document(f"{source.label}:{block[0][0]}", sentences=tuple(sentences))


def read_sequences(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    split = _named_split(source)
    for number, line in source.lines():
        if line.isspace():
            continue
        try:
            source.check_decoded(line)
            events = tuple(parse_sequence(clean(line)))
            yield Document(f"{source.label}:{number}", events=events, split=split)
        except ValueError as error:
            yield source.malformed(number, error)


def _named_split(source: Source) -> str | None:
    words = re.findall("[a-z]+", source.label.lower())
    splits = {_SPLIT_WORDS[word] for word in words if word in _SPLIT_WORDS}
    if len(splits) > 1:
        raise UserError(
            f"The name of {source.name} suggests both {' and '.join(sorted(splits))}. "
            "Rename it to say which split it is, or none."
        )
    return splits.pop() if splits else None
