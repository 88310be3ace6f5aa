"""The corpus, the parser or the word vectors. When params name the user's own, none is fetched."""

import json
import shutil
from pathlib import Path
from typing import Any

from eventlm.errors import UserError
from eventlm.fetch.allsides import write_allsides
from eventlm.fetch.cache import from_url
from eventlm.fetch.newsarticles import write_newsarticles
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import atomic_folder, sha256, write_json
from eventlm.lexicon.vectors import export_vectors
from eventlm.project import earlier_releases, paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE

RECEIPT = ".downloaded.json"  # the checksum of each file that this stage wrote


def watched(params: Params) -> dict[str, Any]:
    return {"fetch": PACKAGE / "fetch"}


def run(params: Params, what: str) -> None:
    folder = paths.DOWNLOADS / what
    with atomic_folder(folder) as draft:
        if Path(getattr(params, what).path) == folder:
            {"corpus": _corpus, "parser": _parser, "vectors": _vectors}[what](params, draft)
        written = _checksums(draft)
        if own := _users_files(folder, written):
            raise UserError(
                f"{folder / own[0]} is not part of a download, and this folder is replaced by one. "
                f"Move your own files out, to corpora/ for example, and set {what}.path to them."
            )
        write_json(draft / RECEIPT, written)


def _users_files(folder: Path, coming: dict[str, str]) -> list[str]:
    """Files that the user added or edited. With no receipt, only their names can be compared."""
    present = _checksums(folder)
    if not (folder / RECEIPT).is_file():
        return [name for name in present if name not in (*coming, *earlier_releases.PLACEHOLDERS)]
    receipt = json.loads((folder / RECEIPT).read_bytes())
    return [name for name, checksum in present.items() if receipt.get(name) != checksum]


def _checksums(folder: Path) -> dict[str, str]:
    files = (f for f in sorted(folder.rglob("*")) if not f.is_dir() or f.is_symlink())
    return {
        file.relative_to(folder).as_posix(): sha256(file) if file.is_file() else "link"
        for file in files
        if file.name not in (RECEIPT, ".DS_Store")
    }


def _corpus(params: Params, folder: Path) -> None:
    if params.corpus.url and params.corpus.sha256:
        shutil.copy(from_url(params.corpus.url, params.corpus.sha256.lower()), folder)
    elif params.corpus.name == "allsides":
        write_allsides(folder)
    else:
        write_newsarticles(folder)


def _parser(params: Params, folder: Path) -> None:
    shutil.copytree(find_pipeline(params.parser.name), folder, dirs_exist_ok=True)


def _vectors(params: Params, folder: Path) -> None:
    if params.vectors.name:
        export_vectors(find_pipeline(params.vectors.name), folder)
