"""Events to train, dev and test sequences."""

from typing import Any

from eventlm.files import atomic_folder, write_json
from eventlm.prepare.segment import write_splits
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {"segment": params.segment}


def run(params: Params) -> None:
    with atomic_folder(paths.SEQUENCES) as draft:
        statistics = write_splits(paths.EVENTS, draft, params.segment)
    write_json(paths.STATISTICS / "sequences.json", statistics)
