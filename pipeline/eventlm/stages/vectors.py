"""A spaCy pipeline's word vectors. When params name the user's own file, nothing is fetched."""

from pathlib import Path
from typing import Any

from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import atomic_folder
from eventlm.prepare.vectors import export_no_vectors, export_vectors
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE


def needs(params: Params) -> dict[str, Any]:
    return {"vectors": params.vectors, "fetch": PACKAGE / "fetch"}


def run(params: Params) -> None:
    folder = paths.DOWNLOADS / "vectors"
    with atomic_folder(folder) as draft:
        if Path(params.vectors.path) == folder and params.vectors.name:
            export_vectors(find_pipeline(params.vectors.name), draft)
        else:
            export_no_vectors(draft)
