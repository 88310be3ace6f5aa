"""CSV and TSV as spreadsheets save them: any delimiter, a title above the header, empty rows."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from eventlm.corpus.normalise import clean
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, Malformed
from eventlm.corpus.source import Source

HEADER_SEARCH_LINES = 30
Row = tuple[int, list[str]]


@lru_cache(1000)
def column_key(name: str) -> str:
    """Column names match whatever their case and spacing."""
    return clean(name.replace("_", " ").replace("-", " ")).casefold()


def read_table(
    source: Source, column: str, usual_delimiter: str
) -> tuple[list[str], Iterator[Row | Malformed]]:
    """The header, which is the first line that names `column`, and the rows below it."""
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines = source.lines()
    opening = list(islice(lines, HEADER_SEARCH_LINES))
    candidates = [
        (index, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for index, (_, line) in enumerate(opening)
        if line.strip()
        for delimiter in dict.fromkeys(usual_delimiter + ",;\t|")
    ]
    if not candidates:
        return [column], iter(())
    naming = [c for c in candidates if column_key(column) in map(column_key, c[2])]
    # With no match, the first line is only there to list its columns in the caller's message.
    choices = naming or candidates
    lines_with_text = list(dict.fromkeys(candidate[0] for candidate in candidates))
    near = lines_with_text[lines_with_text.index(choices[0][0]) :][:2]
    if sum(map(bool, choices[0][2])) > 1:  # else it may be a title that is the column's name
        near = near[:1]
    index, delimiter, header = max(
        (c for c in choices if c[0] in near[: 2 if naming else 1]),
        key=lambda c: sum(map(bool, c[2])),
    )
    source.check_decoded(opening[index][1], index + 1)
    return header, _rows(source, chain(opening[index + 1 :], lines), delimiter, header)


def _rows(
    source: Source, lines: Iterator[tuple[int, str]], delimiter: str, header: Sequence[str]
) -> Iterator[Row | Malformed]:
    unread: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while numbered := unread.popleft() if unread else next(lines, None):
            if taken or not numbered[1].isspace():  # a sheet may end in a million empty rows
                taken.append(numbered)
                yield numbered[1]

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error as error:
            # A stray quote swallows the lines after it. Give those back, so that only one is lost.
            unread.extendleft(reversed(taken[1:]))
            cells = taken[0][1].rstrip("\n").split("\t")
            # Many programs write TSV with no quoting at all: there a quote is only text.
            if delimiter != "\t" or len(cells) != len(header):
                yield source.malformed(taken[0][0], f"a quoted cell is broken ({error})")
                continue
        number = taken[0][0]
        tabs = {line.count("\t") for _, line in taken}
        if delimiter == "\t" and len(taken) > 1 and tabs == {len(header) - 1} != {0}:
            unread.extendleft(reversed(taken[1:]))
            yield source.malformed(
                number,
                f"a quote opens here and closes on line {taken[-1][0]}, so these may be one row or "
                "several; save the table as CSV",
            )
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield source.malformed(
                number,
                f"{len(cells)} cells under a header of {len(header)}; "
                f"put quotes around text that holds {delimiter!r}",
            )
        elif any(cell.strip() for cell in cells) and cells != header:
            yield number, cells
