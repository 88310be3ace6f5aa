"""Web pages and Markdown: one document a file."""

from collections.abc import Callable, Iterator

from charset_normalizer.utils import any_specified_encoding

from eventlm.corpus.markup import html_text, markdown_text
from eventlm.corpus.records import Document, Record
from eventlm.corpus.repair import repaired_characters
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source


def read_html(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    if source.encoding == "utf-8":  # the default gives way to the page's <meta charset>
        source.encoding = any_specified_encoding(source.content.head) or source.encoding
    yield _page(source, html_text)


def read_markdown(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    yield _page(source, markdown_text)


def _page(source: Source, text_of: Callable[[str], str]) -> Record:
    try:
        return Document(source.label, text_of(repaired_characters(source.whole_text())))
    except ValueError as error:
        return source.malformed(None, error)
