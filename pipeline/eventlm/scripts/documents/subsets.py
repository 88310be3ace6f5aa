"""Choosing and grouping documents by their metadata."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eventlm.corpus.dates import period_of
from eventlm.errors import UserError
from eventlm.scripts.show.display import printable

Where = Mapping[str, Any]  # a value or a list of them, by column
MISSING = "(none)"
MAX_PERIODS, MAX_LISTED = 8, 30


def rows_where(documents: pa.Table, where: Where) -> np.ndarray:
    is_kept = np.ones(len(documents), bool)
    for name, values in where.items():
        column = column_in(documents, name)
        is_kept &= np.any([_equals(name, column, value) for value in listed(values)], axis=0)
    return is_kept


def listed(values: Any) -> list[str]:
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value) for value in (values if is_many else [values])]


def column_in(documents: pa.Table, name: str) -> pa.ChunkedArray:
    names = [each for each in documents.column_names if each != "document"]
    alike = [each for each in names if _key(each) == _key(name)]
    if name not in names and len(alike) != 1:
        known = f"Its columns are: {_some(names)}." if names else "Its documents have no metadata."
        raise UserError(f'The corpus has no column "{printable(name)}". {known}')
    return documents[name if name in names else alike[0]]


def groups_of(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The groups' names in order, and each row's. Each name is also a value for `where`."""
    column = _one_spelling(column) if column.type == pa.string() else column
    values = column.to_pylist()
    known = {value for value in values if value is not None}
    periods = _periods(known) if len(known) > MAX_PERIODS and column.type != pa.string() else {}
    shown = _texts(column).to_pylist()
    names = [
        MISSING if v is None else periods.get(v, s) for v, s in zip(values, shown, strict=True)
    ]
    order = pc.array_sort_indices(column.combine_chunks()).to_pylist()  # with nulls last
    places = {name: n for n, name in enumerate(dict.fromkeys(names[n] for n in order))}
    return list(places), np.array([places[name] for name in names], int)


def _periods(values: set[Any]) -> dict[Any, str]:
    """The shortest round periods of which few enough span the values. Other numbers get ranges."""
    low, high = min(values), max(values)
    if isinstance(low, date):
        for cut in (len("2020-01-01"), len("2020-01"), len("2020")):
            named = {value: value.isoformat()[:cut] for value in values}
            if len(set(named.values())) <= 1.5 * MAX_PERIODS:
                return named
        years = _periods({value.year for value in values})
        return {value: years[value.year] for value in values}
    widths = (base * 10**power for power in range(-9, 309) for base in (1, 2, 5))
    width = next(each for each in widths if high // each - low // each < MAX_PERIODS)
    members: dict[float, list[Any]] = {}
    for value in sorted(values):
        members.setdefault(value // width, []).append(value)
    return {
        value: f"{own[0]}..{own[-1]}" if own[1:] else str(own[0])
        for own in members.values()
        for value in own
    }


def _equals(name: str, column: pa.ChunkedArray, value: str) -> np.ndarray:
    """Also by a range such as 2010..2014, and for a date by its year or its month."""
    wanted, kind = _key(value), column.type
    low, dots, high = value.strip().partition("..")
    ends = [low.strip(), (high if dots else low).strip()]
    if wanted == MISSING:
        marks = column.is_null()
    elif pa.types.is_temporal(kind):
        marks = _between(column.cast(pa.timestamp("s")), *_moments(name, value, ends))
    elif pa.types.is_integer(kind) or pa.types.is_floating(kind):
        marks = _between(column, *(_number(name, value, end) for end in ends))
    else:
        spellings = [
            s for s in _texts(column).unique().drop_null().to_pylist() if _key(s) == wanted
        ]
        marks = pc.is_in(_texts(column), pa.array(spellings, pa.string()))
    if not (found := marks.fill_null(False).to_numpy()).any():
        message = f'No document has {name} = "{printable(value)}".'
        if dots and kind == pa.string():
            message += " A range needs numbers or dates, and this column holds other text."
        raise UserError(f"{message} Its values are: {_some(groups_of(column)[0])}.")
    return found


def _between(column: pa.ChunkedArray, low: Any, high: Any) -> pa.ChunkedArray:
    """Either end may be None, for an open range."""
    marks = column.is_valid()
    for compare, end in ((pc.greater_equal, low), (pc.less_equal, high)):
        if end is not None:
            own = column.cast(pa.float64(), safe=False) if isinstance(end, float) else column
            marks = pc.and_(marks, compare(own, end))
    return marks


def _moments(name: str, value: str, ends: list[str]) -> tuple[datetime | None, ...]:
    """The first second of the one end and the last of the other, both read in the same order."""
    readings = set()
    for is_day_first in (False, True):
        periods = [period_of(end, is_day_first) if end else (None, None) for end in ends]
        if periods[0] and periods[1]:
            readings.add((periods[0][0], periods[1][1]))
    if len(readings) != 1:
        fault = "could have the day or the month first" if readings else "is not a date"
        raise UserError(
            f'In {name} = "{printable(value)}", the value {fault}. Write it as 2016-03-24, 2016-03 '
            "or 2016, or a range as 2016-01..2016-06."
        )
    return readings.pop()


def _number(name: str, value: str, end: str) -> int | float | None:
    try:
        number = float(end) if end else None
    except ValueError:
        raise UserError(
            f'In {name} = "{printable(value)}", the value is not a number. Write it as 1234.5, or '
            "a range as 10..20."
        ) from None
    return int(end) if number and end.isdecimal() and 2**53 <= number < 2**63 else number


def _key(text: str) -> str:
    """The one rule for text, in `where` and in groups: case and spacing make no difference."""
    return " ".join(text.casefold().split())


def _one_spelling(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each value in the commonest spelling of those that match it."""
    counts = Counter(column.drop_null().to_pylist())
    commonest = {_key(text): text for text, _ in reversed(counts.most_common())}
    places = pc.index_in(column, pa.array(list(counts), pa.string()))
    return pa.chunked_array([[commonest[_key(text)] for text in counts]], pa.string()).take(places)


def _texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    is_time = pa.types.is_timestamp(column.type)  # which Parquet stores in milliseconds
    return (column.cast(pa.timestamp("s")) if is_time else column).cast(pa.string())


def _some(names: list[str]) -> str:
    rest = f", and {len(names) - MAX_LISTED:,} more" * (len(names) > MAX_LISTED)
    return ", ".join(printable(name)[:60] for name in names[:MAX_LISTED]) + rest
