"""Web pages and Markdown: one document a file."""

import warnings
from collections.abc import Callable, Iterator

from charset_normalizer.utils import any_specified_encoding

from eventlm.corpus.markup import html_text, markdown_text
from eventlm.corpus.records import Document, Record
from eventlm.corpus.repair import repaired_characters
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source

MAX_MARKDOWN_CHARACTERS = 1_000_000  # the parser may take 400 bytes of memory for each


def read_html(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    if source.encoding == "utf-8":  # the default gives way to the page's <meta charset>
        source.encoding = any_specified_encoding(source.content.head) or source.encoding
    yield _page(source, html_text)


def read_markdown(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    def text_of(document: str) -> str:
        if len(document) <= MAX_MARKDOWN_CHARACTERS:
            return markdown_text(document)
        warnings.warn(
            f"{source.name} is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters for "
            "Markdown, so it is read as plain text. To leave out its code and front matter, "
            "split it.",
            stacklevel=1,
        )
        return document

    yield _page(source, text_of)


def _page(source: Source, text_of: Callable[[str], str]) -> Record:
    try:
        return Document(source.label, text_of(repaired_characters(source.whole_text())))
    except ValueError as error:
        return source.malformed(None, error)
