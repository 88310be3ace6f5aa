"""Choosing and grouping documents by their metadata."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eventlm.errors import UserError
from eventlm.scripts.display import printable
from eventlm.scripts.store import Store

Where = Mapping[str, Any]  # a value or a list of them, by column
MISSING = "(none)"
MAX_PERIODS, MAX_LISTED = 8, 30


def passages_where(store: Store, where: Where) -> np.ndarray | None:
    """Marks the passages whose document has, in every column, one of its values."""
    if not where:
        return None
    is_kept = np.ones(len(store.documents), bool)
    for name, values in where.items():
        column = column_named(store, name)
        is_kept &= np.any([_equals(name, column, value) for value in listed(values)], axis=0)
    return is_kept[store.passages["document"]]


def listed(values: Any) -> list[str]:
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value) for value in (values if is_many else [values])]


def column_named(store: Store, name: str) -> pa.ChunkedArray:
    names = store.documents.column_names[1:]
    alike = [each for each in names if each.strip().casefold() == name.strip().casefold()]
    if name not in names and len(alike) != 1:
        known = f"Its columns are: {_some(names)}." if names else "Its documents have no metadata."
        raise UserError(f'The corpus has no column "{printable(name)}". {known}')
    return store.documents.column(1 + names.index(name if name in names else alike[0]))


def groups_of(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The groups' names in order, and each row's. Each name is also a value for `where`."""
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
    texts, wanted = _texts(column), value.strip()
    low, dots, high = wanted.partition("..")
    marks = pc.equal(texts, value)
    if pa.types.is_temporal(column.type):
        high = high if dots else low
        is_early = pc.less_equal(pc.utf8_slice_codeunits(texts, 0, len(high)), high)
        marks = pc.and_(pc.greater_equal(texts, low), is_early) if len(wanted) > 3 else marks
    elif pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        with suppress(ValueError):
            bounds = (float(low or "-inf"), float(high or "inf")) if dots else (float(low),) * 2
            numbers = column.cast(pa.float64(), safe=False)
            within = pc.and_(
                pc.greater_equal(numbers, bounds[0]), pc.less_equal(numbers, bounds[1])
            )
            marks = marks if pc.any(marks).as_py() else within
    elif not pc.any(marks).as_py():
        marks = pc.equal(pc.utf8_lower(pc.utf8_trim_whitespace(texts)), wanted.lower())
    found = marks.fill_null(False).to_numpy() | ((wanted == MISSING) & column.is_null().to_numpy())
    if not found.any():
        values = _some(groups_of(column)[0])
        raise UserError(f'No document has {name} = "{printable(value)}". Its values are: {values}.')
    return found


def _texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.string())


def _some(names: list[str]) -> str:
    rest = f", and {len(names) - MAX_LISTED:,} more" * (len(names) > MAX_LISTED)
    return ", ".join(printable(name)[:60] for name in names[:MAX_LISTED]) + rest
