"""Plain text: one document a file, one sentence a line, or one event sequence a line."""

import re
from collections.abc import Iterator
from itertools import groupby

from eventlm.corpus.normalise import clean
from eventlm.corpus.records import (
    Document,
    Malformed,
    Record,
    Sentence,
)
from eventlm.corpus.repair import repaired_sentence
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source
from eventlm.errors import UserError
from eventlm.events import parse_sequence

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}


def read_text(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    yield Document(source.label, source.whole_text())


def read_sentences(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    for is_blank, lines in groupby(source.lines(), key=lambda numbered: numbered[1].isspace()):
        if is_blank:
            continue
        sentences, size = list[Sentence](), 0
        for index, (number, line) in enumerate(lines):
            source.check_size(size := size + len(line), number)
            if isinstance(text := source.parsed(number, line, repaired_sentence), Malformed):
                yield text
            else:
                sentences.append(Sentence(index, text))
        if sentences:
            yield Document(f"{source.label}:{number - index}", sentences=tuple(sentences))


def read_sequences(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    split = _named_split(source)
    for number, line in source.lines(skip_blank=True):
        events = source.parsed(number, line, lambda text: parse_sequence(clean(text)))
        if isinstance(events, Malformed):
            yield events
        else:
            yield Document(f"{source.label}:{number}", events=tuple(events), split=split)


def _named_split(source: Source) -> str | None:
    words = re.findall("[a-z]+", source.label.lower())
    splits = {_SPLIT_WORDS[word] for word in words if word in _SPLIT_WORDS}
    if len(splits) > 1:
        raise UserError(
            f"The name of {source.name} suggests both {' and '.join(sorted(splits))}. "
            "Rename it to say which split it is, or none."
        )
    return splits.pop() if splits else None
