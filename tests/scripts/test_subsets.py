"""`--where` and the groups of `--by`."""

from datetime import date, datetime

import pyarrow as pa
import pytest

from eventlm.errors import UserError
from eventlm.scripts.documents.subsets import groups_of, rows_where

DAYS = [(2016, 1, 1), (2016, 3, 31), (2016, 6, 30), (2016, 10, 5), (2017, 1, 1)]
TABLE = pa.table(
    {
        "date": [date(*day) for day in DAYS],
        "time": pa.array([datetime(*day, 21, 30) for day in DAYS], pa.timestamp("ms")),
        "state": ["TX", "tx", " Tx", "TX", None],
        "code": ["91.1", "91.10", "91.100", "91.1", "91.1"],
        "cost": [1.5, 2.0, 10.0, None, -3.0],
        "key": [2**60 + n for n in range(5)],
    }
)


def rows(**where):
    return rows_where(TABLE, where).nonzero()[0].tolist()


@pytest.mark.parametrize("column", ["date", "time"])
@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ("2016-1-1..2016-6-30", [0, 1, 2]),
        ("1/1/2016..3/31/2016", [0, 1]),
        ("1/3/2016..30/6/2016", [1, 2]),
        ("2016-1", [0]),
        ("2016", [0, 1, 2, 3]),
        ("March 2016 .. Oct 2016", [1, 2, 3]),
        ("2016-07..", [3, 4]),
        ("..2016-02", [0]),
        ("31 Mar 16", [1]),
    ],
)
def test_dates_are_compared_as_dates(column, value, wanted):
    assert rows(**{column: value}) == wanted


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        *(({"state": typed}, [0, 1, 2, 3]) for typed in ("TX", "tx", "tX ")),
        ({"state": "(none)"}, [4]),
        ({"code": "91.10"}, [1]),
        ({"cost": "2..10"}, [1, 2]),
        ({"cost": ["1.50", "..0"]}, [0, 4]),
        ({"key": 2**60 + 1}, [1]),
    ],
)
def test_a_value_matches_however_it_is_typed(where, wanted):
    assert rows(**where) == wanted


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"date": "1/2/2016..6/7/2016"}, "day or the month first"),
        *(({"date": typed}, "not a date") for typed in ("2016-13", "March", "16", "2016-2-30")),
        ({"cost": "1,000"}, "not a number"),
        ({"code": "91..92"}, "A range needs numbers or dates"),
    ],
)
def test_a_value_with_no_one_meaning_is_refused(where, message):
    with pytest.raises(UserError, match=message):
        rows(**where)


@pytest.mark.parametrize("column", TABLE.column_names)
def test_each_groups_name_chooses_just_its_rows(column):
    names, groups = groups_of(TABLE[column])
    assert column != "state" or names == ["TX", "(none)"]
    for number, name in enumerate(names):
        assert rows(**{column: name}) == (groups == number).nonzero()[0].tolist()
