"""`eventlm scripts`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from eventlm import spreadsheets
from eventlm.commands.options import AsJson
from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.project.outputs import guard_output
from eventlm.project.scripts import open_scripts
from eventlm.scripts.show.display import FILE_SUFFIXES, QUOTES, printable
from eventlm.scripts.show.printing import described, listed


def scripts(
    seed: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SEED]",
            help='"man was arrested", "takeover", a listed number or a .yaml file.',
        ),
    ] = None,
    as_json: AsJson = False,
    quotes: Annotated[
        str | None, typer.Option(metavar="N|all", help="Quotations for each step and arrow.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Only these documents. May be repeated."),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN|step:NAME", help="Compare the steps between its groups."),
    ] = None,
    variants: Annotated[
        bool, typer.Option("--variants", help="The commonest paths, and the oddest documents.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(help="Write the script as a .yaml file to edit.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(help="Write a row for each document: .csv, .parquet or .xlsx.")
    ] = None,
    evidence: Annotated[
        Path | None, typer.Option(help="Write a row for each mention of each step, likewise.")
    ] = None,
    svg: Annotated[Path | None, typer.Option(help="Draw the script or, with --by, a plot.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the explorer, a web page.")] = None,
) -> None:
    """Show the script around an event or, with none, list the kinds in the project's corpus."""
    for option, value in (("--svg", svg), ("--evidence", evidence), ("--save", save)):
        if value and not seed:
            raise UserError(
                f'{option} is for one script. Give its seed, such as "man was arrested".'
            )
    if quotes is not None and quotes != "all" and not quotes.isdecimal():
        raise UserError(f'--quotes takes a count or "all", not "{printable(quotes)}".')
    if save and save.exists():
        raise UserError(f"{save} exists, and may hold your edits. Remove it, or use another name.")
    corpus, subset = open_scripts(), _conditions(where or [])
    guard_output("--save", save, *FILE_SUFFIXES, quotes_text=False)
    guard_output("--svg", svg, ".svg", quotes_text=False)
    guard_output("--table", table, *spreadsheets.SUFFIXES)
    guard_output("--evidence", evidence, *spreadsheets.SUFFIXES)
    guard_output("--html", html, ".html", ".htm")
    count = QUOTES if quotes is None else None if quotes == "all" else int(quotes)
    asked: dict[str, Any] = {"where": subset, "by": by, "variants": variants}
    asked["quotes"] = "all" if count is None else count
    text = " ".join(seed or [])
    if text.isdecimal():  # as the list numbers it
        numbered = enumerate(corpus.recurring(where=subset), 1)
        text = next((script["id"] for number, script in numbered if str(number) == text), text)
    found = [corpus.around(text, **asked)] if seed else corpus.recurring(**asked)
    if save:
        corpus.save(found[0], save)
    if table:
        corpus.write_table(found[0] if seed else None, table, where=subset)
    if evidence:
        corpus.write_evidence(found[0], evidence)
    if svg:
        from eventlm.report.share_plot import share_plot
        from eventlm.scripts.show.drawing import svg_of

        write_text(svg, share_plot(found[0]) if by else svg_of(found[0]))
    if html:
        from eventlm.report.explorer import write_explorer

        write_explorer(html, found, corpus.samples(found), corpus.size(subset), has_list=not seed)
    shown = None if quotes is None else sys.maxsize if count is None else count
    if as_json:
        print(json.dumps(found[0] if seed else found))
    elif seed:
        print(*described(found[0], shown), sep="\n")
    else:
        print(*listed(found, corpus.size(subset), shown), sep="\n")


def _conditions(given: list[str]) -> dict[str, list[str]]:
    """Several values of one column are alternatives."""
    where: dict[str, list[str]] = {}
    for each in given:
        column, equals, value = each.partition("=")
        if not equals:
            raise UserError(
                f'--where takes COLUMN=VALUE, such as year=2016, not "{printable(each)}".'
            )
        column = next((known for known in where if known.lower() == column.lower()), column)
        where.setdefault(column, []).append(value)
    return where
