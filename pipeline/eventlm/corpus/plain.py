"""Files of text: prose, a web page, Markdown, a sentence a line, or an event sequence a line."""

import re
from collections.abc import Iterator
from itertools import groupby

from eventlm.corpus.markup import markdown_text, page_text, xhtml_text
from eventlm.corpus.normalise import clean
from eventlm.corpus.records import (
    Document,
    Malformed,
    Record,
    Sentence,
)
from eventlm.corpus.repair import repaired_characters, repaired_sentence
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source
from eventlm.errors import UserError, warn
from eventlm.events import parse_sequence

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    "test": "test",
}
MAX_MARKDOWN_CHARACTERS = 1_000_000  # the parser may take 400 bytes of memory for each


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


def read_html(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    source.refuse_office_file()
    # With the default encoding, pass bytes so that the page's own charset declaration wins.
    page = source.whole_bytes() if source.encoding == "utf-8" else source.whole_text()
    is_xml = source.suffix == ".xhtml" and isinstance(page, bytes)
    yield Document(source.label, xhtml_text(page) if is_xml else page_text(page))  # type: ignore[arg-type]


def read_markdown(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    text = written = repaired_characters(source.whole_text())
    if len(written) > MAX_MARKDOWN_CHARACTERS:
        warn(
            f"{source.name} is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters for "
            "Markdown, so it is read as plain text. To leave out its code and front matter, "
            "split it."
        )
    else:
        try:
            text = markdown_text(written)
        except ValueError as error:
            yield source.malformed(None, error)
            return
    if written.strip() and not text:
        warn(f"{source.name} has only code, images or front matter.")
    yield Document(source.label, text)
