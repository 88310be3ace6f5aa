"""A hash of one of the corpus's further inputs, since `ingest` cannot list them as deps."""

from pathlib import Path
from typing import Any

from eventlm.files import fingerprint, write_text
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {}


def run(params: Params, name: str) -> None:
    path = Path(params.corpus.more[name])
    # A file's name is part of its documents' ids, and may decide their split.
    names = sorted(file.relative_to(path).as_posix() for file in path.rglob("*"))
    write_text(paths.MORE_INPUTS / f"{name}.txt", fingerprint(path, repr(names)) + "\n")
