"""Dates as people write them, for a table's columns and for `--where` alike."""

import re
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

Period = tuple[datetime, datetime]  # its first second, and its last

# What a text leaves out is taken from these in turn. Leap years, so that any day fits.
_EARLIEST, _LATEST = datetime(4, 1, 1), datetime(9996, 12, 31, 23, 59, 59)
_ALL_NUMBERS = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)[-/. ]+\d\d?[-/. ]+(\d+)")
_MAX_CHARACTERS = 60


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """A two-digit year is never in the future."""
        now = date.today().year
        return year if century_specified or year >= 100 else now - (now - year) % 100


_PARSER = parser.parser(_PastYears())


@lru_cache(10_000)
def period_of(text: str, is_day_first: bool = False) -> Period | None:
    """The year, month, day or moment that `text` names, by the writer's own clock."""
    if len(text) > _MAX_CHARACTERS:
        return None
    numbers = _ALL_NUMBERS.match(text)
    try:
        first, last = (
            _PARSER.parse(text, default, ignoretz=True, dayfirst=is_day_first and bool(numbers))
            for default in (_EARLIEST, _LATEST)
        )
    except (ValueError, ArithmeticError):
        return None
    if first.year != last.year or (first.month != last.month and first.day == last.day):
        return None
    # The parser swaps a day and a month that do not fit, and takes the code 1.2.3 for a date.
    leading = first.day if is_day_first else first.month
    if numbers and (int(numbers[1]) != leading or len(numbers[2]) not in (2, 4)):
        return None
    return first.replace(microsecond=0), last.replace(microsecond=0)


def moment_of(text: str, is_day_first: bool = False) -> datetime | None:
    """None unless `text` names a day, or a time of one. 20160304-0012 is more likely an id."""
    is_day_first &= bool(_ALL_NUMBERS.match(text))  # else both orders share one parse
    period = None if text[:5].isdigit() else period_of(text, is_day_first)
    return period[0] if period and period[0].date() == period[1].date() else None
