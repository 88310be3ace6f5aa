"""The tables that `eventlm scripts` reads, and the corpus's recurring scripts."""

from pathlib import Path
from typing import Any

from eventlm.files import atomic_folder, write_json
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.scripts.counting import SQL, write_store
from eventlm.scripts.recurring import recurring_scripts
from eventlm.scripts.store import RECURRING, Store


def watched(params: Params) -> dict[str, Any]:
    return {"counting": SQL}


def run(params: Params) -> None:
    tables = paths.DATA / paths.MENTIONS, paths.DATA / paths.SENTENCES
    with atomic_folder(paths.SCRIPTS) as draft:
        write_store(*tables, Path(params.vectors.path), draft)
        write_json(draft / RECURRING, recurring_scripts(Store(draft)))
