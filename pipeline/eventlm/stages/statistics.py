"""Copies the data stages' counts to metrics/, where git keeps them.

DVC's run cache skips any stage with an uncached output that is not a metric. As metrics these
would swamp `dvc metrics show`, so this cheap stage carries them and the costly ones stay cached.
"""

from typing import Any

from eventlm.files import write_text
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {}


def run(params: Params) -> None:
    for name in ("data.json", "sequences.json", "vocabulary.json"):
        write_text(paths.METRICS / name, (paths.STATISTICS / name).read_text(encoding="utf-8"))
