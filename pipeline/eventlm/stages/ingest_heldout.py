"""An out-of-domain corpus to tables of mentions and sentences."""

from typing import Any

from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.stages.ingest import ingest_into


def each(params: Params) -> list[str]:
    return list(params.evaluate.corpora)


def needs(params: Params, name: str) -> dict[str, Any]:
    return {"corpus": params.evaluate.corpora[name]}


def run(params: Params, name: str) -> None:
    ingest_into(paths.HELDOUT / name, params.evaluate.corpora[name], params)
