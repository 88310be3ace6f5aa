"""CSV in which a user's text stays text."""

from __future__ import annotations

import csv
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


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
