"""A project's scripts."""

from __future__ import annotations

import sys
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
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
    return Scripts(_rebuilt(place.resolve()) if _is_older(place) else place)


def refuse_if_stale(folder: Path) -> None:
    """Scripts that are older than the last ingestion may quote a document that is gone."""
    root = folder.absolute().parent.parent
    if (root / "dvc.lock").is_file() and folder.is_dir() and folder.match(str(paths.SCRIPTS)):
        from eventlm.project.lock import recorded_run

        with recorded_run(root=root) as run:
            if run.has(paths.SCRIPTS):  # or it was made outside DVC
                run.verify_stage("scripts", paths.SCRIPTS)


def _is_older(folder: Path) -> bool:
    """Formats 1 and 2 each have a file that later ones lack."""
    return (folder / "chains.parquet").exists() or (folder / "events.bin").exists()


def _rebuilt(folder: Path) -> Path:
    """Built again from the tables beside it, or else from what it holds, and left as it is."""
    from filelock import FileLock

    from eventlm.extraction.engines import engine
    from eventlm.scripts.index import format_2
    from eventlm.scripts.index.embedding import vector_store, write_embeddings
    from eventlm.scripts.listing import write_scripts

    names = paths.MENTIONS, paths.SENTENCES, paths.DOCUMENTS
    has_tables = all((folder.parent / name).is_file() for name in names[:2])
    if not has_tables and (folder / "chains.parquet").exists():
        raise UserError(
            f"{folder} is from eventlm 0.2, and is rebuilt from {paths.MENTIONS} and "
            f"{paths.SENTENCES} beside it, which are missing. Run `dvc checkout` or `dvc pull`."
        )
    home = folder.parents[folder.match(str(paths.SCRIPTS))] / ".checkpoints"
    sources = [folder.parent / name for name in names] if has_tables else [folder]
    rebuilt = home / f"scripts-{fingerprint(version('eventlm'), *sources)}"
    home.mkdir(exist_ok=True)
    with FileLock(f"{rebuilt}.lock"):
        if not rebuilt.exists():
            print(
                f"{folder} is from an earlier eventlm. Rebuilding it in {rebuilt}.", file=sys.stderr
            )
            with TemporaryDirectory(prefix="scripts-", dir=home) as scratch, engine(1) as pool:
                mentions, sentences, documents = (
                    sources if has_tables else (Path(scratch, n) for n in names)
                )
                if not has_tables:
                    format_2.write_tables(folder, mentions, sentences, documents)
                embeddings = Path(scratch, "embeddings")
                write_embeddings(mentions, sentences, pool, vector_store(home), embeddings)
                metadata = documents if documents.is_file() else None
                write_scripts(mentions, sentences, metadata, embeddings, rebuilt)
    return rebuilt
