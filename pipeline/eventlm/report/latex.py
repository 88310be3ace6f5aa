"""A table as LaTeX that fits a page: a large one is cut into parts, then shrunk if need be."""

import re
import textwrap
from collections.abc import Sequence
from itertools import product, zip_longest
from math import ceil

import numpy as np

from eventlm.report.tables import AHEAD, BEHIND, CITED, GROUP_TITLES, Cell, Table

PREAMBLE = "% Needs \\usepackage{booktabs,graphicx}\n"
# Sizes in points. A part this wide shrinks to four fifths on the article class's narrow page.
MAX_WIDTH, LETTER, SMALL_LETTER, GUTTER = 430, 4.6, 3.4, 8
MAX_ROWS = 18
LABEL_LETTERS, HEADING_LETTERS = 26, 12  # on a line

_ESCAPES = str.maketrans(
    {
        **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        CITED: r"\dag{}",
        AHEAD: r"$\uparrow$",
        BEHIND: r"$\downarrow$",
        # After a line break, these would be read as its options.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


def latex(table: Table) -> str:
    """One float for each part. The first has the label tab:NAME, and the next tab:NAME:2."""
    rows = np.array_split(range(len(table.cells)), ceil(len(table.cells) / MAX_ROWS))
    label, floats = "tab:" + re.sub(r"[^\w-]", "-", table.name, flags=re.ASCII), []
    for number, (some_rows, columns) in enumerate(product(rows, _column_parts(table)), start=1):
        caption = _escaped(f"{table.title}. {table.note}")
        if number > 1:
            caption = rf"{_escaped(table.title)}, continued from Table~\ref{{{label}}}."
        lines = [
            *(r"\begin{table}", r"\centering\small\setlength{\tabcolsep}{4pt}"),
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *_tabular(table, table.cells.iloc[some_rows, columns].to_numpy().tolist(), columns),
            "}",
            rf"\caption{{{caption}}}",
            rf"\label{{{label}{f':{number}' if number > 1 else ''}}}",
            r"\end{table}",
        ]
        floats.append("\n".join(lines) + "\n")
    return "\n".join(floats)


def _column_parts(table: Table) -> list[list[int]]:
    """The fewest even parts that fit, each with the columns that name a row."""
    widths = [
        GUTTER + max(_width(name, HEADING_LETTERS), *(_width(c, LABEL_LETTERS) for c in cells))
        for name, cells in table.cells.items()
    ]
    labels, others = range(table.labels), range(table.labels, len(widths))
    parts = [list(labels)]
    for count in range(1, len(others) + 1):
        parts = [[*labels, *part.tolist()] for part in np.array_split(others, count)]
        if all(sum(widths[column] for column in part) <= MAX_WIDTH for part in parts):
            break
    return parts


def _width(cell: Cell, letters: int) -> float:
    if isinstance(cell, str):
        return LETTER * max(map(len, _wrapped(cell, letters)), default=0)
    return max(LETTER * len(cell.text + cell.mark), SMALL_LETTER * len(cell.detail))


def _tabular(table: Table, rows: list[list], columns: list[int]) -> list[str]:
    headings = [
        [
            rf"\textit{{{_escaped(line)}}}" if name in table.baselines else _escaped(line)
            for line in _wrapped(name, HEADING_LETTERS)
        ]
        for name in table.cells.columns[columns]
    ]
    alignment = "l" * table.labels + "c" * (len(columns) - table.labels)
    lines, kind = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", *_row(headings)], None
    for row in rows:
        if kind != (kind := table.kind_of(row[0])):
            lines.append(r"\midrule")
            if kind in GROUP_TITLES:
                lines.append(rf"\textit{{{GROUP_TITLES[kind]}}} \\")
        lines += _row([_lines_of(cell) for cell in row])
    return [*lines, r"\bottomrule", r"\end{tabular}%"]


def _row(cells: Sequence[Sequence[str]]) -> list[str]:
    """A cell may have several lines: an interval goes under its figure."""
    return [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]


def _lines_of(cell: Cell) -> list[str]:
    if isinstance(cell, str):
        return list(map(_escaped, _wrapped(cell, LABEL_LETTERS)))
    text = _escaped(cell.text).replace("-", "$-$")
    figure = (rf"\textbf{{{text}}}" if cell.is_best else text) + _escaped(cell.mark)
    return [figure, rf"{{\scriptsize {_escaped(cell.detail)}}}"] if cell.detail else [figure]


def _wrapped(text: str, letters: int) -> list[str]:
    return textwrap.wrap(text, letters, break_long_words=False, break_on_hyphens=False)


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)
