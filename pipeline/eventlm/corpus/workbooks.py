"""Excel's workbooks."""

import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

from lxml import etree

from eventlm.corpus.delimited import HEADER_SEARCH_LINES, Row, column_key
from eventlm.corpus.office import MAX_UNPACKED_BYTES, package
from eventlm.corpus.records import Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable
from eventlm.corpus.tabular import rows_as_documents
from eventlm.errors import warn

_SAVE = "Open it in Excel or LibreOffice, and save it as an ordinary Excel Workbook (.xlsx)"


def read_xlsx(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    from openpyxl import load_workbook

    wanted = list(map(column_key, settings.text_columns))
    with package(source, MAX_UNPACKED_BYTES) as archive:  # a high limit, as rows stream
        if b"purl.oclc.org/ooxml" in archive.open("_rels/.rels").read(10_000):
            raise Unsuitable(source.name, f"is in the format Strict Open XML. {_SAVE}")
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = load_workbook(archive.fp, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        headers, firsts = [], []
        for sheet in sheets:
            rows = list(islice(_rows(sheet), HEADER_SEARCH_LINES))
            firsts += [(sheet, row) for row in rows[:1]]
            if naming := [row for row in rows if wanted[0] in map(column_key, row[1])]:
                # A row of one cell is the last choice, since it may be the sheet's title.
                headers.append((sheet, min(naming, key=lambda row: sum(map(bool, row[1])) == 1)))
        if len(headers) > 1:
            names = ", ".join(f'"{sheet.title}"' for sheet, _ in headers)
            raise Unsuitable(
                source.name,
                f'has several sheets with the column "{settings.text_columns[0]}" ({names}). '
                "Hide all but one, or save each as a file of its own",
            )
        # With no match, the first row is only there to list its columns in the message.
        for sheet, header in (headers or firsts)[:1]:
            texts = {n for n, name in enumerate(header[1]) if column_key(name) in wanted}
            yield from rows_as_documents(
                source, header[1], _records(source, sheet, header, texts), settings
            )


def _records(source: Source, sheet: Any, header: Row, texts: set[int]) -> Iterator[Row]:
    """The rows below the header. A merged cell's value is in each of its rows, but a text once."""
    (place, names), above = header, dict[int, tuple[int, str]]()
    merged, uncomputed = _merges_and_formulas(sheet)
    if uncomputed:
        fact = "has formulas with no stored value, since no spreadsheet has worked them out"
        if uncomputed & texts:
            raise Unsuitable(source.name, f"{fact}. {_SAVE}")
        warn(f"{source.name} {fact}. They are read as empty. {_SAVE}.")
    for number, cells in _rows(sheet):
        if number <= place or cells == names:
            continue
        cells += [""] * (len(names) - len(cells))
        for column in range(len(names)) if merged else ():
            if (number, column) in merged and column not in texts:
                above[column] = merged[number, column], cells[column]
            elif column in above and number <= above[column][0]:
                cells[column] = above[column][1]
        yield number, cells


def _merges_and_formulas(sheet: Any) -> tuple[dict[tuple[int, int], int], set[int]]:
    """Each merged cell's last row, by its first row and column; the columns that lack a result.

    openpyxl tells neither of a sheet that it streams.
    """
    from openpyxl.utils import range_boundaries

    merged, uncomputed = {}, set()
    with sheet._get_source() as xml:
        for _, each in etree.iterparse(xml, tag=("{*}row", "{*}mergeCell"), resolve_entities=False):
            if each.get("ref"):
                column, first, _, last = range_boundaries(each.get("ref"))
                merged[first, column - 1] = last
            for cell in (formula.getparent() for formula in each.iter("{*}f")):
                result = cell.findtext("{*}v")
                if result is None or (not result and cell.get("t") != "str"):
                    uncomputed.add(range_boundaries(cell.get("r", "A1"))[0] - 1)
            each.clear()
    return merged, uncomputed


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
