"""The corpus and the parser. When params name the user's own files, nothing is fetched."""

import shutil
from pathlib import Path
from typing import Any

from eventlm.fetch.allsides import write_allsides
from eventlm.fetch.cache import from_url
from eventlm.fetch.newsarticles import write_newsarticles
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import atomic_folder, write_text
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE


def each(params: Params) -> list[str]:
    return ["corpus", "parser"]


def needs(params: Params, what: str) -> dict[str, Any]:
    return {
        what: getattr(params, what).model_dump(include={"path", "name", "url", "sha256"}),
        "fetch": PACKAGE / "fetch",
    }


def run(params: Params, what: str) -> None:
    folder = paths.DOWNLOADS / what
    if what == "corpus":  # `ingest` depends on this folder, so it must exist even when unused
        write_text(paths.MORE_INPUTS / "README", "A hash of each input in corpus.more.\n")
    with atomic_folder(folder) as draft:
        if Path(getattr(params, what).path) == folder:
            {"corpus": _corpus, "parser": _parser}[what](params, draft)
        else:  # DVC warns of an empty folder
            (draft / "unused.txt").write_text(f"{what}.path names your own files.\n", "utf-8")


def _corpus(params: Params, folder: Path) -> None:
    if params.corpus.url and params.corpus.sha256:
        shutil.copy(from_url(params.corpus.url, params.corpus.sha256.lower()), folder)
    elif params.corpus.name == "allsides":
        write_allsides(folder)
    else:
        write_newsarticles(folder)


def _parser(params: Params, folder: Path) -> None:
    shutil.copytree(find_pipeline(params.parser.name), folder, dirs_exist_ok=True)
