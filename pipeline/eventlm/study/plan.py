"""A study's cells, checked and named for this project."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from eventlm.errors import UserError
from eventlm.files import fingerprint
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.report.runs import label
from eventlm.settings import read_yaml, validated
from eventlm.stages.check import all_stamps
from eventlm.study.grid import Cell, Study, cells_of


class Planned(NamedTuple):
    cell: Cell
    params: Params


def plan(name: str, study: Study, overrides: Mapping[str, Any]) -> dict[str, Planned]:
    """By experiment name, which ends in a hash of all that decides the cell's results."""
    load_params(paths.PARAMS).check_whole()
    content, planned = cache(fingerprint), {}
    for cell in cells_of(study, read_yaml(paths.PARAMS), overrides):
        title = label(cell.model, cell.varied)
        try:
            params = validated(cell.params, Params, "its params")
            params.check_whole()
            stamps = all_stamps(params).values()
        except UserError as error:
            raise UserError(f"In the cell {title}: {error}") from error
        files = map(content, [paths.PIPELINE, *params.own_inputs()])
        identity = fingerprint(json.dumps(params.in_use(), default=str), *stamps, *files)
        slug = "-".join(re.findall(r"\w+", f"{name} {title}", re.ASCII))[:120]
        planned[f"{slug}-{identity[:8]}"] = Planned(cell, params)
    return planned
