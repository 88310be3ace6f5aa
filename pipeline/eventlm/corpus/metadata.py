"""The table of documents: a row for each, with its metadata in columns that have types."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime, time, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from eventlm.corpus.census import Kept
from eventlm.corpus.dates import moment_of
from eventlm.corpus.delimited import column_key
from eventlm.corpus.normalise import clean
from eventlm.errors import warn
from eventlm.tables import table_schema, table_writer

MAX_COLUMNS, BATCH_ROWS = 200, 5000
# The columns that are not metadata. `census.Kept` says what the numbers are.
OWN_COLUMNS = {
    "document": pa.string(),
    **dict.fromkeys(("document_number", "first_part", "copy_of", "first_in_cluster"), pa.int64()),
}
_EXCEL_EPOCH = datetime(1899, 12, 30)
_NOT_GIVEN = ("na", "n/a", "nan", "null", "none", "unknown", "-", "?")  # among numbers or dates
_DECIMALS = re.compile(r"-?\d+\.(?!0$)(\d+)")
_CURRENCY = re.compile(r" ?[$\xa3\u20ac] ?")
_NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$")  # as accountants write it


def _number(text: str, point: str, groups: str = "") -> int | float | None:
    """With no leading zero, since a postcode or an id is not a number."""
    text = _NEGATIVE.sub(r"-\1\2", _CURRENCY.sub("", clean(text).replace("\u2212", "-")))
    grouped = rf"|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}}){{1,5}}" if groups else ""
    found = re.fullmatch(
        rf"(-?(?:0|[1-9]\d{{0,17}}{grouped}))(?:[{point}](\d+))?([eE][-+]\d\d?)?", text
    )
    if not found:
        return None
    whole, fraction = re.sub(r"[^-\d]", "", found[1]), (found[2] or "").rstrip("0")
    # pandas writes a year as 2016.0 if another is missing.
    return float(f"{whole}.{fraction}{found[3] or ''}") if fraction or found[3] else int(whole)


def _serial_day(text: str) -> datetime | None:
    """A date whose cell lost its format: Excel's count of days, here from 1927 to 2064."""
    is_serial = re.fullmatch(r"[1-5]\d{4}(?:\.\d+)?", text)
    return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400)) if is_serial else None


# Each way to read a cell gives None for one that it does not fit.
_READINGS: dict[str, Callable[[str], Any]] = {
    "serial": _serial_day,  # only in a column that is called a date
    "plain": partial(_number, point="."),
    "truth": lambda text: {"true": True, "false": False}.get(text.lower()),
    "grouped": partial(_number, point=".", groups=", "),
    "decimal comma": partial(_number, point=",", groups=". "),
    "month first": moment_of,
    "day first": partial(moment_of, is_day_first=True),
}


class _Column:
    """Text, unless one reading fits all of its cells, or several that agree."""

    def __init__(self, name: str) -> None:
        self.name = f"{name} (metadata)" if name in OWN_COLUMNS else name
        self._types = {reading: set[pa.DataType]() for reading in _READINGS}  # of those that fit
        if "date" not in column_key(name).split():
            del self._types["serial"]
        self._ambiguous = ""  # a cell on which they differ
        self._decimals, self._has_padding = set[int](), False
        self._currencies: set[str] = set()
        self._read: Callable[[str], Any] = str

    def see(self, text: str) -> None:
        if not self._types or text.lower() in _NOT_GIVEN:
            return
        values = {name: v for name in self._types if (v := _READINGS[name](text)) is not None}
        self._types = {name: self._types[name] | {_type_of(values[name])} for name in values}
        if len(set(values.values())) > 1:
            self._ambiguous = text
        self._currencies.update(sign.strip() for sign in _CURRENCY.findall(text))
        if decimals := _DECIMALS.fullmatch(text):
            self._decimals.add(len(decimals[1]))
            self._has_padding |= text.endswith("0")

    def settle(self) -> pa.DataType:
        """Choose the reading, once every cell has been seen."""
        name, types = next(iter(self._types.items()), ("", set()))
        # 1.50 beside 2.25 is a price. 91.10 beside 91.1 or 91.3 is a code.
        is_code = self._has_padding and len(self._decimals) > 1
        if not types or is_code or len(self._currencies) > 1:
            return pa.string()
        # A lone point is a decimal point, unless it may mark thousands, as in 1.500.
        is_preferred = name == "serial" or (name == "plain" and not self._has_padding)
        if len(self._types) > 1 and self._ambiguous and not is_preferred:
            warn(
                f'The column "{self.name}" is kept as text, since "{self._ambiguous}" '
                "can be read in two ways. Write dates as 2016-03-24, and numbers as 1234.5."
            )
            return pa.string()
        self._read = _READINGS[name]
        return next(t for t in (pa.timestamp("s"), pa.float64(), *types) if t in types)

    def cell(self, text: str | None, kind: pa.DataType) -> Any:
        value = None if text is None else self._read(text)
        return float(value) if value is not None and kind == pa.float64() else value


def write_documents(path: Path, census: Iterable[Kept]) -> None:
    columns: dict[str, _Column] = {}
    for kept in census:
        for name, value in kept.document.metadata.items():
            if not (text := _text(value)):
                continue
            if (key := column_key(name)) in columns or len(columns) <= MAX_COLUMNS:
                (columns.get(key) or columns.setdefault(key, _Column(name))).see(text)
    if len(columns) > MAX_COLUMNS:
        columns.popitem()
        warn(f"Only the first {MAX_COLUMNS} columns are kept as metadata.")
    types = {key: column.settle() for key, column in columns.items()}

    def row(kept: Kept) -> list[Any]:
        texts = {column_key(name): _text(value) for name, value in kept.document.metadata.items()}
        cells = (column.cell(texts.get(key), types[key]) for key, column in columns.items())
        return [kept.document.id, kept.number, kept.first_part, kept.copy_of, kept.cluster, *cells]

    fields = [(column.name, types[key]) for key, column in columns.items()]
    schema, rows = table_schema("documents", [*OWN_COLUMNS.items(), *fields]), map(row, census)
    with table_writer(path, schema) as writer:
        while batch := list(islice(rows, BATCH_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


def _type_of(value: Any) -> pa.DataType:
    plain = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}.get(type(value))
    return plain or (pa.date32() if value.time() == time() else pa.timestamp("s"))


def _text(value: Any) -> str | None:
    """A value as CSV would have it, so that its type does not depend on the file's format."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    is_nested = isinstance(value, (list, dict))
    text = json.dumps(value, ensure_ascii=False, default=str) if is_nested else str(value)
    return text.strip().encode(errors="replace").decode() or None
