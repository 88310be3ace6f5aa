"""The script explorer: one offline HTML page, which holds as many documents as fit."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from eventlm.files import write_text
from eventlm.lexicon.inflections import forms_of, is_listed, lemmas
from eventlm.scripts.index.store import KIND
from eventlm.scripts.show import display
from eventlm.scripts.show.display import Script
from eventlm.scripts.show.drawing import ROLE_COLOURS, svg_of
from eventlm.scripts.show.sampling import PAGE_BYTES, size_of, within

MAX_GROUPS = 30  # of a comparison, the largest
FORMS_BYTES = 700_000  # about the whole dictionary's


def write_explorer(
    path: Path,
    scripts: list[Script],
    samples: Iterable[dict[str, Any]],
    size: int,
    has_list: bool = True,
) -> None:
    """`samples` is from `Scripts.samples`, and `size` is how many documents the corpus has."""
    pages = [*map(_page, scripts, samples)]
    spare = (
        PAGE_BYTES
        - FORMS_BYTES
        - size_of([page | {"documents": [], "votes": []} for page in pages])
    )
    # Each gets an equal part of what is left, and what a small one leaves goes to the larger.
    for done, page in enumerate(sorted(pages, key=size_of)):
        room = spare / (len(pages) - done)
        page["votes"] = list(within(page["votes"], room / 3))
        page["documents"] = list(within(page["documents"], room - size_of(page["votes"])))
        spare -= size_of([page["votes"], page["documents"]])
    data = {"size": size, "scripts": pages, "colours": ROLE_COLOURS, "cues": display.CUES}
    data |= {
        "hasList": has_list,
        "forms": list(within(_forms(pages), FORMS_BYTES)) if has_list else [],
    }
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    write_text(path, templates.get_template("explorer.html").render(data=data))


def _page(script: Script, sample: dict[str, Any]) -> dict[str, Any]:
    steps = [
        step
        | {"evidence": None, "number": number, "verbs": step["paraphrases"][: display.PARAPHRASES]}
        for number, step in zip(display.step_numbers(script), script["steps"], strict=True)
    ]
    # Every arrow's first quotation comes before any second one.
    votes = sorted(
        (rank, arrow, side, quote | {"metadata": None})
        for arrow, edge in enumerate(script["order"])
        for side, key in enumerate(("evidence", "evidence_against"))
        for rank, quote in enumerate(edge[key])
    )
    where = [f"{column}={v}" for column, values in script.get("where", {}).items() for v in values]
    command = [
        "eventlm",
        "scripts",
        script["id"],
        *(w for each in where for w in ("--where", each)),
    ]
    page = {**script, **sample, "stating": script["documents"], "steps": steps, "votes": votes}
    page["order"] = [
        edge | {"evidence": None, "evidence_against": None} for edge in script["order"]
    ]
    page |= {"is_kind": script["id"].startswith(KIND), "outline": display.outline(script)}
    page |= {"figure": svg_of(script), "command": shlex.join(command), "where": where}
    if by := script.get("by"):
        sizes = [group["documents"] for group in by["groups"]]
        kept = sorted(sorted(range(len(sizes)), key=lambda n: -sizes[n])[:MAX_GROUPS])
        groups = [by["groups"][n] | {"cells": [own[n] for own in by["steps"]]} for n in kept]
        groups = [group | {"value": group["value"][:100]} for group in groups]
        page["by"] = {"column": by["column"], "groups": groups, "more": len(sizes) - len(kept)}
    return page


def _forms(pages: list[dict[str, Any]]) -> list[str]:
    """For the search, the forms of each word in the page: "fall fallen falling falls fell"."""
    families: dict[str, set[str]] = {}
    for form in {
        f for word in set(re.findall("[a-z]+", str(pages).lower())) for f in forms_of(word)
    }:
        for kind in ("verb", "noun"):
            for lemma in lemmas(form, kind) if is_listed(form, kind) else ():
                families.setdefault(lemma, {lemma}).add(form)
    return sorted(" ".join(sorted(forms)) for forms in families.values() if len(forms) > 1)
