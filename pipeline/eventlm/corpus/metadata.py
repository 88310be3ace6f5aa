"""The table of documents: a row for each, with its metadata in columns that have types."""

import json
import math
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from eventlm.corpus.census import Kept
from eventlm.tables import table_schema, table_writer

MAX_COLUMNS, BATCH_ROWS = 200, 5000
# The columns that are not metadata. `census.Kept` says what the numbers are.
OWN_COLUMNS = {
    "document": pa.string(),
    **dict.fromkeys(("document_number", "first_part", "copy_of", "first_in_cluster"), pa.int64()),
}
# With no leading zero, since a postcode or an id is not a number.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_WRITTEN_DATE = re.compile(
    r"(?:\d{1,4}|[A-Za-z]{3,9})[-/. ]+(?:\d\d?|[A-Za-z]{3,9})[-/., ]+\d{1,4}"
)
_EITHER = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y"]
_LAYOUTS = {"month": ["%m %d %Y", "%m %d %y", *_EITHER], "day": ["%d %m %Y", "%d %m %y", *_EITHER]}
_TYPES: list[tuple[set[type], pa.DataType]] = [
    ({bool}, pa.bool_()),
    ({int}, pa.int64()),
    ({int, float}, pa.float64()),
    ({date}, pa.date32()),
    ({date, datetime}, pa.timestamp("s")),
]


def write_documents(path: Path, census: Iterable[Kept]) -> None:
    """A column is text unless all of its values are numbers, dates, or true and false."""
    kinds: dict[str, set[type]] = {}
    layouts: dict[str, set[str]] = {}  # by column: "month" or "day" first, if every date fits
    ambiguous: set[str] = set()
    for _, document, *_ in census:
        for name, value in document.metadata.items():
            if (name in kinds or len(kinds) <= MAX_COLUMNS) and (own := _typed(value)) is not None:
                if days := _written_dates(own):
                    layouts[name] = layouts.get(name, set(days)) & set(days)
                    ambiguous.update([name] if len(set(days.values())) > 1 else [])
                kinds.setdefault(name, set()).add(date if days else type(own))
    for name, suitable in layouts.items():
        if not suitable or (len(suitable) > 1 and name in ambiguous):
            kinds[name].add(str)
    if len(kinds) > MAX_COLUMNS:
        kinds.popitem()
        warnings.warn(f"Only the first {MAX_COLUMNS} columns are kept as metadata.", stacklevel=1)
    types = {
        name: next((kind for allowed, kind in _TYPES if own <= allowed), pa.string())
        for name, own in kinds.items()
    }
    fields = [(f"{n} (metadata)" if n in OWN_COLUMNS else n, kind) for n, kind in types.items()]
    schema, rest = table_schema("documents", [*OWN_COLUMNS.items(), *fields]), iter(census)
    with table_writer(path, schema) as writer:
        while batch := [
            (
                each.id,
                number,
                *marks,
                *(
                    _cell(each.metadata.get(n), kind, layouts.get(n, ()))
                    for n, kind in types.items()
                ),
            )
            for number, each, *marks, _ in islice(rest, BATCH_ROWS)
        ]:
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


def _cell(value: Any, kind: pa.DataType, layouts: Iterable[str]) -> Any:
    typed = _typed(value)
    if typed is None:
        return None
    if kind == pa.string():
        is_nested = isinstance(value, (list, dict))
        text = json.dumps(value, ensure_ascii=False, default=str) if is_nested else str(value)
        return text.strip().encode(errors="replace").decode()
    if isinstance(typed, str):
        typed = _written_dates(typed)[next(iter(layouts))]
    if pa.types.is_timestamp(kind) and type(typed) is date:
        return datetime(typed.year, typed.month, typed.day)
    return float(typed) if kind == pa.float64() else typed


def _written_dates(value: Any) -> dict[str, date]:
    """The valid readings of a date such as 3/4/2016, keyed by what is first: "month" or "day"."""
    days = {}
    if isinstance(value, str) and _WRITTEN_DATE.fullmatch(value):
        for order, layouts in _LAYOUTS.items():
            for layout in layouts:
                with suppress(ValueError):
                    days[order] = datetime.strptime(re.sub(r"\W+", " ", value), layout).date()
    return days


def _typed(value: Any) -> Any:
    if isinstance(value, str):
        value = value.strip() or None
        if number := _NUMBER.fullmatch(value or ""):
            value = float(value) if number[1] else int(value)
        elif day := _DATE.fullmatch(value or ""):
            with suppress(ValueError):
                value = (datetime if day[1] else date).fromisoformat(value)
    if isinstance(value, datetime):
        value = value.astimezone(UTC) if value.tzinfo else value
        return datetime(*value.timetuple()[:6])
    if isinstance(value, float):  # pandas writes a year as 2016.0 if another is missing
        return (
            None
            if not math.isfinite(value)
            else int(value)
            if value % 1 == 0 and abs(value) < 2**53
            else value
        )
    return str(value) if isinstance(value, int) and abs(value) >= 2**63 else value
