"""A table as one LaTeX float, as wide as the page."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from eventlm.report.tables import AHEAD, BEHIND, GROUP_TITLES, Cell, Table

PREAMBLE = "% Needs \\usepackage{booktabs,graphicx}\n"
LABEL_LETTERS, HEADING_LETTERS = 24, 9  # on a line
_SHORT = {"by likelihood": "LL"}  # or this heading would set the width of half the columns
_RULES = "LL: by likelihood. PMI: by pointwise mutual information."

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
        AHEAD: r"$\uparrow$",
        BEHIND: r"$\downarrow$",
        # After a line break, these would be read as its options.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


def latex(table: Table) -> str:
    """Its label is tab:NAME. It is shrunk only if it would not fit."""
    columns = list(table.cells.columns)
    keys = [_RULES] * any(column.endswith(", PMI") for column in columns)
    sides = r"l@{\quad}" * table.labels + "c" * (len(columns) - table.labels)
    lines = [
        r"\begin{table*}",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        r"\resizebox*{!}{\ifdim\totalheight>.8\textheight.8\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{sides}}}",
        r"\toprule",
        *_headings(columns),
    ]
    for kind, rows in table.groups():
        lines.append(r"\midrule")
        lines += [rf"\textit{{{GROUP_TITLES[kind]}}} \\"] if kind in GROUP_TITLES else []
        for row in rows:  # a cell may have several lines: an interval goes under its figure
            own = list(map(_row, zip_longest(*map(_lines_of, row), fillvalue="")))
            lines += own + [r"\addlinespace"] * (len(own) > 1 and row is not rows[-1])
    lines += [
        r"\bottomrule",
        r"\end{tabular}}}",
        rf"\caption{{{_escaped(' '.join([f'{table.title}.', table.note, *keys]))}}}",
        r"\label{tab:" + re.sub(r"[^\w-]", "-", table.name, flags=re.ASCII) + "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _headings(columns: Sequence[str]) -> Iterator[str]:
    """Neighbours such as "Next event, by likelihood" and "Next event, PMI" share a heading."""
    upper, rules, lower = [], [], list[str]()
    for shared, group in groupby(columns, lambda name: name.rpartition(", ")[0] or name):
        if (span := len(names := list(group))) > 1:
            upper.append(rf"\multicolumn{{{span}}}{{c}}{{{_stacked(shared, 6 * span)}}}")
            rules.append(rf"\cmidrule(lr){{{len(lower) + 1}-{len(lower) + span}}}")
            lower += [_stacked(_SHORT.get(n, n)) for n in (c.rpartition(", ")[2] for c in names)]
        else:
            upper.append(_stacked(names[0]))
            lower.append("")
    yield _row(upper)
    if rules:
        yield from ("".join(rules), _row(lower))


def _stacked(text: str, letters: int = HEADING_LETTERS) -> str:
    return r"\shortstack{" + r"\\".join(_wrapped(text, letters)) + r"\strut}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _lines_of(cell: Cell) -> list[str]:
    if isinstance(cell, str):
        return _wrapped(cell, LABEL_LETTERS)
    text = _escaped(cell.text).replace("-", "$-$")
    figure = (rf"\textbf{{{text}}}" if cell.is_best else text) + _escaped(cell.mark)
    return [figure, rf"{{\footnotesize {_escaped(cell.detail)}}}"] if cell.detail else [figure]


def _wrapped(text: str, letters: int) -> list[str]:
    lines = textwrap.wrap(text, letters, break_long_words=False, break_on_hyphens=False)
    return list(map(_escaped, lines))


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)
