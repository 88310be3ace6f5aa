"""Copies a report's tables into docs/results.md, so that no figure there is typed."""

import re
from pathlib import Path

import typer

from eventlm.files import write_text

_PLACE = re.compile(r"(<!-- table: ([^\n]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def main(report: Path = Path("reports/current"), page: Path = Path("docs/results.md")) -> None:
    """Each `<!-- table: TITLE -->` in the page is filled, up to the next `<!-- end -->`."""
    sections = re.split(r"^## ", (report / "tables.md").read_text("utf-8"), flags=re.MULTILINE)
    tables = {title: body for title, _, body in (each.partition("\n") for each in sections)}

    def filled(place: re.Match[str]) -> str:
        start, title, end = place.groups()
        if title not in tables:
            raise typer.BadParameter(f'{report} has no table "{title}".')
        return start + tables[title] + end

    write_text(page, _PLACE.sub(filled, page.read_text("utf-8")))


if __name__ == "__main__":
    typer.run(main)
