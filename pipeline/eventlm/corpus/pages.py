"""Web pages and Markdown: one document a file."""

import warnings
from collections.abc import Iterator

from eventlm.corpus.markup import markdown_text, page_text, xhtml_text
from eventlm.corpus.records import Document, Record
from eventlm.corpus.repair import repaired_characters
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source

MAX_MARKDOWN_CHARACTERS = 1_000_000  # the parser may take 400 bytes of memory for each


def read_html(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    source.refuse_office_file()
    # With the default encoding, pass bytes so that the page's own charset declaration wins.
    page = source.whole_bytes() if source.encoding == "utf-8" else source.whole_text()
    is_xml = source.suffix == ".xhtml" and isinstance(page, bytes)
    yield Document(source.label, xhtml_text(page) if is_xml else page_text(page))  # type: ignore[arg-type]


def read_markdown(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    text = written = repaired_characters(source.whole_text())
    if len(written) > MAX_MARKDOWN_CHARACTERS:
        warnings.warn(
            f"{source.name} is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters for "
            "Markdown, so it is read as plain text. To leave out its code and front matter, "
            "split it.",
            stacklevel=1,
        )
    else:
        try:
            text = markdown_text(written)
        except ValueError as error:
            yield source.malformed(None, error)
            return
    if written.strip() and not text:
        warnings.warn(f"{source.name} has only code, images or front matter.", stacklevel=1)
    yield Document(source.label, text)
