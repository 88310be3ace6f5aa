"""Cloze items: our own from dev and test or, given its name, the user's file."""

from pathlib import Path
from typing import Any

from eventlm.prepare.cloze import make_items, read_items, write_items
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {"cloze": params.cloze}


def run(params: Params, name: str = "") -> None:
    if name:
        made = {name: read_items(Path(params.evaluate.cloze_files[name]))}
    else:
        made = {split: make_items(paths.split(split), params.cloze) for split in ("dev", "test")}
    for set_name, items in made.items():
        write_items(paths.cloze_items(set_name), items)
