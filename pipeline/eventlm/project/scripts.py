"""A project's scripts."""

from __future__ import annotations

import sys
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from eventlm.errors import UserError
from eventlm.files import fingerprint
from eventlm.project import paths

if TYPE_CHECKING:
    from eventlm.scripts.corpus import Scripts


def open_scripts(folder: str | PathLike[str] | None = None) -> Scripts:
    """Open a folder such as data/scripts; by default, that of the project which you are in."""
    from eventlm.scripts.corpus import Scripts

    place = Path(folder) if folder else paths.project_root() / paths.SCRIPTS
    refuse_if_stale(place)
    return Scripts(_rebuilt(place.resolve()) if (place / "chains.parquet").exists() else place)


def refuse_if_stale(folder: Path) -> None:
    """Scripts that are older than the last ingestion may quote a document that is gone."""
    root = folder.absolute().parent.parent
    if (root / "dvc.lock").is_file() and folder.is_dir() and folder.match(str(paths.SCRIPTS)):
        from eventlm.project.lock import recorded_run

        with recorded_run(root=root) as run:
            if run.has(paths.SCRIPTS):  # or it was made outside DVC
                run.verify_stage("scripts", paths.SCRIPTS)


def _rebuilt(folder: Path) -> Path:
    """A folder of format 1, built again from the tables beside it. DVC's own copy is left alone."""
    from filelock import FileLock

    from eventlm.project.params import load_params
    from eventlm.scripts.building import write_scripts

    tables, root = (
        [folder.parent / paths.MENTIONS, folder.parent / paths.SENTENCES],
        folder.parents[1],
    )
    if not all(table.is_file() for table in tables):
        raise UserError(
            f"{folder} is from eventlm 0.2, and is rebuilt from {paths.MENTIONS} and "
            f"{paths.SENTENCES} beside it, which are missing. Run `dvc checkout` or `dvc pull`."
        )
    rebuilt = root / ".checkpoints" / f"scripts-{fingerprint(*tables)}"
    rebuilt.parent.mkdir(exist_ok=True)
    with FileLock(f"{rebuilt}.lock"):
        if not rebuilt.exists():
            print(f"{folder} is from eventlm 0.2. Rebuilding it in {rebuilt}.", file=sys.stderr)
            has_params = (root / paths.PARAMS).is_file()
            vectors = root / load_params(root / paths.PARAMS).vectors.path if has_params else None
            write_scripts(
                tables[0],
                tables[1],
                None,
                vectors if vectors and vectors.exists() else None,
                rebuilt,
            )
    return rebuilt
