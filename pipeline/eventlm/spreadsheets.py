"""Tables in which a user's text stays text."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventlm.errors import UserError
from eventlm.files import atomic

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

SUFFIXES = (".csv", ".parquet", ".xlsx")
WORKBOOK_ROWS = 2**20  # Excel's limit


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def guarded_csv(table: pd.DataFrame, header: bool = True, float_format: str | None = "%.5g") -> str:
    guarded = table.apply(lambda column: _guarded(column) if column.dtype.kind == "O" else column)
    write = partial(
        guarded.rename(columns=as_text).to_csv,
        index=False,
        header=header,
        float_format=float_format,
        lineterminator="\n",
    )
    # Python 3.11 leaves a carriage return unquoted, and a spreadsheet starts a new row at it.
    return write(quoting=csv.QUOTE_ALL) if "\r" in (text := write()) else text


def _guarded(column: pd.Series) -> pd.Series:
    is_text = column.map(type).eq(str)
    return column.mask(is_text, column[is_text].map(as_text))


def write_tables(path: Path, batches: Iterator[pa.Table]) -> None:
    """One table, a batch at a time, in the format that the file's suffix names."""
    import pyarrow.parquet as pq

    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise UserError(f'A table\'s file ends in {" or ".join(SUFFIXES)}, and "{path}" does not.')
    first = next(batches)
    tables = chain([first], batches)
    with atomic(path) as draft:
        if suffix == ".parquet":
            with pq.ParquetWriter(draft, first.schema, compression="zstd") as writer:
                for table in tables:
                    writer.write_table(table)
        elif suffix == ".xlsx":
            rows = (row.values() for table in tables for row in table.to_pylist())
            _write_workbook(draft, chain([first.column_names], rows))
        else:
            # Without a byte-order mark, Excel reads the file in the system's own encoding.
            with draft.open("w", encoding="utf-8-sig", newline="") as out:
                for table in tables:
                    frame = table.to_pandas(integer_object_nulls=True)
                    out.write(guarded_csv(frame, header=table is first, float_format=None))


def _write_workbook(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("eventlm")
    sheet.freeze_panes = "B2"

    def cell(value: Any) -> Any:
        if isinstance(value, int) and abs(value) >= 10**15:  # Excel would round it
            value = str(value)
        if isinstance(value, str):
            value = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
            value.data_type = "s"  # never a formula or an error code
        return value

    for number, row in enumerate(rows):
        if number == WORKBOOK_ROWS:
            raise UserError(
                f"A workbook holds {WORKBOOK_ROWS:,} rows. Write a .csv or .parquet file."
            )
        sheet.append([cell(value) for value in row])
    book.save(path)
