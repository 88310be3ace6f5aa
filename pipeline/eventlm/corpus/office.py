"""Workbooks, Word files and e-books, which are all zip archives of XML."""

import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from eventlm.corpus.delimited import HEADER_SEARCH_LINES, Row, column_key
from eventlm.corpus.markup import Role, page_text, running_text
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable, Unsuitable
from eventlm.corpus.sources import damaged
from eventlm.corpus.tabular import rows_as_documents
from eventlm.corpus.unpacking import CHUNK_BYTES, Bomb, check_expansion
from eventlm.errors import UserError

MAX_FILE_BYTES = 300_000_000
# Of XML, once unpacked. A workbook's rows stream, and a document is held whole.
MAX_WORKBOOK_BYTES, MAX_DOCUMENT_BYTES = 500_000_000, 40_000_000
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".rels")
_WORD_ROLES = {
    **dict.fromkeys(("del", "moveFrom", "Fallback", "pPr", "rt"), Role.OMITTED),
    "p": Role.BLOCK,
}
_LOCKS = "META-INF/encryption.xml"
# A chapter is XHTML, whose <title/> an HTML parser would take to run to the end.
_SELF_CLOSED = re.compile(rb"<(?:title|script|style|iframe|textarea|a)\b[^<>]*/>")
_WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_xlsx(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    from openpyxl import load_workbook

    wanted = column_key(settings.text_columns[0])
    with _archive(source, MAX_WORKBOOK_BYTES) as file:
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        openings = {sheet: list(islice(_rows(sheet), HEADER_SEARCH_LINES)) for sheet in sheets}
        headers = [
            (sheet, naming[0])
            for sheet, rows in openings.items()
            if (
                naming := sorted(
                    (r for r in rows if wanted in map(column_key, r[1])),
                    key=lambda r: sum(map(bool, r[1])) == 1,
                )
            )
        ]
        if len(headers) > 1:
            names = ", ".join(f'"{sheet.title}"' for sheet, _ in headers)
            raise Unsuitable(
                source.name,
                f'has several sheets with the column "{settings.text_columns[0]}" ({names}). '
                "Hide all but one, or save each as a file of its own",
            )
        # With no match, the first row is only there to list its columns in the message.
        firsts = [(sheet, rows[0]) for sheet, rows in openings.items() if rows]
        for sheet, (place, header) in (headers or firsts)[:1]:
            rows = (row for row in _rows(sheet) if row[0] > place and row[1] != header)
            padded = ((n, cells + [""] * (len(header) - len(cells))) for n, cells in rows)
            yield from rows_as_documents(source, header, padded, settings)


def read_docx(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    """Its body as it reads with tracked changes accepted: no running heads, notes or comments."""
    import docx

    def name(element: Any) -> str:
        return str(element.tag).rpartition("}")[2]

    def contents(element: Any) -> list[Any]:
        return (
            [element.text or ""]
            if name(element) == "t"
            else [_WORD_MARKS.get(name(element), ""), *element]
        )

    with _archive(source, MAX_DOCUMENT_BYTES) as file:
        body = docx.Document(file).element.body
    yield bounded(
        source, running_text(body, contents, lambda e: _WORD_ROLES.get(name(e), Role.INLINE))
    )


def read_epub(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    from fast_ebook import epub

    with _archive(source, MAX_DOCUMENT_BYTES) as file:
        with zipfile.ZipFile(file) as archive:
            locks = archive.read(_LOCKS) if _LOCKS in archive.namelist() else b""
        if re.search(rb'\.x?html?["\']', locks):  # a book with no DRM may still list its fonts
            raise Unsuitable(source.name, "is encrypted (DRM). Use a copy that is not")
        file.seek(0)
        book = epub.read_epub(file, {"ignore_ncx": True, "ignore_nav": True, "lazy": True})
        items = (book.get_item_with_id(name) for name, *_ in book.get_spine())
        chapters = [page_text(_SELF_CLOSED.sub(b"", item.get_content())) for item in items if item]
        fields = {"title": "title", "author": "creator"}
        known = {
            key: own[0][0] for key, tag in fields.items() if (own := book.get_metadata("DC", tag))
        }
    yield bounded(source, "\n\n".join(chapters), **known)


def bounded(source: Source, text: str, **metadata: Any) -> Document:
    if len(text) > MAX_RECORD_CHARACTERS:
        raise Unreadable(source.name, None, TOO_LONG)
    return Document(source.label, text, metadata=metadata)


@contextmanager
def whole_file(source: Source) -> Iterator[IO[bytes]]:
    """A seekable temporary copy. A library's error in the block is reported as a damaged file."""
    with tempfile.TemporaryFile() as file:
        while chunk := source.content.read(CHUNK_BYTES):
            if file.write(chunk) and file.tell() > MAX_FILE_BYTES:
                raise Bomb(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it")
        file.seek(0)
        try:
            yield file
        except (UserError, Bomb):
            raise
        except Exception as error:  # each library has its own family of errors
            raise Unreadable(*damaged(source.name, error)) from error


@contextmanager
def _archive(source: Source, limit: int) -> Iterator[IO[bytes]]:
    if source.content.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unsuitable(
            source.name,
            "is encrypted with a password, or is in an older format under a new name. Open it, "
            "and save it again with no password",
        )
    with whole_file(source) as file:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if any(each.flag_bits & 1 for each in members):
                raise Unsuitable(source.name, "is encrypted. Save it again with no password")
            total = sum(each.file_size for each in members)
            check_expansion(total, file.seek(0, 2))
            markup = sum(
                each.file_size for each in members if each.filename.lower().endswith(_MARKUP)
            )
            for size, most in ((markup, limit), (total, MAX_WORKBOOK_BYTES)):
                if size > most:
                    raise Bomb(f"it unpacks to over the limit of {most // 10**6} MB. Split it")
            if broken := archive.testzip():  # which also holds each to the size that it declares
                raise zipfile.BadZipFile(f"{broken} fails its checksum")
        file.seek(0)
        yield file


def _rows(sheet: Any) -> Iterator[Row]:
    """The rows that are not empty, with cells as CSV would have them."""
    from openpyxl.utils.escape import unescape

    def text(cell: Any) -> str:
        if isinstance(cell, datetime) and cell.time() == time():
            cell = cell.date()
        return "" if cell is None else unescape(str(cell))

    sheet.reset_dimensions()  # some programs declare too few rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        if any(cell is not None and str(cell).strip() for cell in cells):
            yield number, list(map(text, cells))
