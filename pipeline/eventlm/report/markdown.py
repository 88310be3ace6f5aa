"""A table as Markdown."""

import re
from collections.abc import Iterable, Mapping

from eventlm.report.tables import GROUP_TITLES, Cell, Table

# Only where a symbol would start some markup, so that the file reads well unrendered too.
_MARKUP = re.compile(r"[\\|`&~$]|[*<](?=\S)|(?<!\w)_|(?<=\])[(:]|^[#>*+-]")


def markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    columns = list(table.cells.columns)
    body = line(map(_plain, columns))
    body += line(["---"] * len(columns))
    for kind, rows in table.groups():
        if kind in GROUP_TITLES:
            body += line([f"*{GROUP_TITLES[kind]}*", *[""] * (len(columns) - 1)])
        body += "".join(line(map(_markdown_cell, row)) for row in rows)
    return f"## {_plain(table.title)}\n\n{_plain(table.note)}\n\n{body}"


def markdown_terms(terms: Mapping[str, str]) -> str:
    lines = (f"- **{_plain(name)}**: {_plain(meaning)}\n" for name, meaning in terms.items())
    return f"## What the names mean\n\n{''.join(lines)}"


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _plain(cell)
    text = f"**{cell.text}**" if cell.is_best else cell.text
    return " ".join(filter(None, (text, cell.detail, cell.mark)))


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
