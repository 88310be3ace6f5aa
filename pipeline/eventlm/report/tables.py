"""A table for people to read, before it takes the form of HTML, Markdown or LaTeX."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

AHEAD, BEHIND = "▲", "▼"
GROUP_TITLES = {"baseline": "Baselines"}
SET_FACTS = "chance", "items"  # the last rows of a table of accuracies


@dataclass(frozen=True)
class Value:
    """A cell that holds a figure."""

    text: str
    detail: str = ""  # in small print
    mark: str = ""
    is_best: bool = False


Cell = str | Value
Entry = tuple[Sequence[str], str, Cell]  # a row's labels, a column's name, and their cell


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    note: str
    cells: pd.DataFrame  # of Cells
    baselines: Collection[str] = ()  # among the names of its rows
    labels: int = 1  # so many columns at the left say what a row is

    def groups(self) -> Iterator[tuple[str, list[list[Cell]]]]:
        """Neighbouring rows of one kind: "model", "baseline" or "set"."""
        for kind, rows in groupby(self.cells.to_numpy().tolist(), lambda row: self.kind_of(row[0])):
            yield kind, list(rows)

    def kind_of(self, name: str) -> str:
        if name in self.baselines:
            return "baseline"
        return "set" if name in SET_FACTS else "model"


def wide(labels: Sequence[str], entries: Iterable[Entry]) -> pd.DataFrame:
    """Rows and columns keep the order in which they first come."""
    rows: dict[tuple[str, ...], dict[str, Cell]] = {}
    for key, column, cell in entries:
        rows.setdefault(tuple(key), {})[column] = cell
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    filled = [[*key, *(row.get(column, "") for column in columns)] for key, row in rows.items()]
    return pd.DataFrame(filled, columns=[*labels, *columns], dtype=object)


def best_of(figures: Mapping[str, float], lowest: bool = False) -> set[str]:
    """Those that print as the best does. None stands out when all are alike."""
    printed = {name: float(f"{figure:.1f}") for name, figure in figures.items()}
    if len(set(printed.values())) < 2:
        return set()
    best = min(printed.values()) if lowest else max(printed.values())
    return {name for name, figure in printed.items() if figure == best}


def spread(amount: float) -> str:
    return "" if pd.isna(amount) else f"±{amount:.1f}"


def mark_of(test: Any) -> str:
    return (AHEAD if test.gap > 0 else BEHIND) if test.beyond_noise else ""
