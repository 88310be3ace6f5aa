"""`eventlm scripts`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from eventlm.commands.options import AsJson, check_output
from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.project.scripts import open_scripts
from eventlm.scripts.display import Script, documents, placed_steps, printable

QUOTE_CHARACTERS = 200


def scripts(
    seed: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SEED]", help='One event, such as "police arrested man".'),
    ] = None,
    as_json: AsJson = False,
    svg: Annotated[Path | None, typer.Option(help="Draw the seed's script in this file.")] = None,
) -> None:
    """Show the script around an event or, with none, those that recur in the project's corpus."""
    check_output("--svg", svg, ".svg")
    if not seed:
        if svg:
            raise UserError('--svg draws one script. Give its seed, such as "police arrested man".')
        found = open_scripts().recurring()
        print(json.dumps(found) if as_json else "\n".join(_listed(found)))
        return
    script = open_scripts().around(" ".join(seed))
    if svg:
        from eventlm.scripts.drawing import svg_of

        write_text(svg, svg_of(script))
    print(json.dumps(script) if as_json else "\n".join(_described(script)))


def _listed(found: list[Script]) -> Iterator[str]:
    for number, script in enumerate(found, start=1):
        yield f"{number:2}. {script['title']} ({documents(script['documents'])})"
        placed = placed_steps(script)
        ordered = (step["phrase"] for n, step in enumerate(script["steps"]) if n in placed)
        yield f"    {', '.join(ordered)}"
    if found:
        yield '\n`eventlm scripts "TITLE"` shows the order of one\'s steps, and their sentences.'
    else:
        yield "No script recurs in this corpus. It may be too small; try a seed."


def _described(script: Script) -> Iterator[str]:
    yield f"{script['title']} ({documents(script['documents'])})"
    yield from filter(None, [script["note"]])
    for role in script["roles"]:
        yield f"  {role['name']}: {', '.join(role['fillers'])}"
    placed = placed_steps(script)
    for n, step in enumerate(script["steps"]):
        remarks = [documents(step["documents"])]
        if befores := [str(e["before"] + 1) for e in script["order"] if e["after"] == n]:
            remarks.append(f"after {', '.join(befores)}")
        elif n not in placed and len(script["steps"]) > 1:
            remarks.append("order not settled")
        for group in script["branches"]:
            remarks += [f"or {other + 1}" for other in group if n in group and other != n]
        if step["paraphrases"]:
            remarks.append(f"also {', '.join(step['paraphrases'])}")
        yield f"\n{n + 1}. {step['phrase']} ({'; '.join(remarks)})"
        for quote in step["evidence"][:1]:
            yield "   " + printable(f"{_excerpt(quote)}[{quote['document']}]")


def _excerpt(quote: dict[str, Any]) -> str:
    if not (text := quote["text"]):
        return ""
    verb = next((mark["start"] for mark in quote["marks"] if mark["role"] is None), 0)
    start = max(0, min(verb - QUOTE_CHARACTERS // 2, len(text) - QUOTE_CHARACTERS))
    end = start + QUOTE_CHARACTERS
    return f'"{"..." * (start > 0)}{text[start:end]}{"..." * (end < len(text))}" '
