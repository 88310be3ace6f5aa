"""A study's cells, checked and named for this project. It is no DVC stage."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from eventlm.errors import UserError
from eventlm.files import fingerprint
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.report.runs import label
from eventlm.settings import explain
from eventlm.study.grid import Cell, Study, cells_of

# Code that no stage runs: editing it keeps finished cells finished.
_NOT_STAGE_CODE = {"study", "commands", "cli.py", "api.py", "project.py", "collect.py", "plan.py"}


class Planned(NamedTuple):
    cell: Cell
    params: Params
    inputs: list[Path]


def plan(name: str, study: Study, overrides: Mapping[str, Any]) -> dict[str, Planned]:
    """By experiment name, which ends in a hash of all that decides the cell's results."""
    files = sorted(f for pattern in ("*.py", "*.txt") for f in Path("pipeline").rglob(pattern))
    code = fingerprint(Path("dvc.yaml"), *(f for f in files if not _NOT_STAGE_CODE & {*f.parts}))
    content, planned = cache(fingerprint), {}
    for cell in cells_of(study, load_params(paths.PARAMS).model_dump(), overrides):
        title = label(cell.model, cell.varied)
        try:
            params = Params.model_validate(cell.params)
        except ValidationError as error:
            raise UserError(f"In the cell {title}:\n{explain(error, Params)}") from error
        decisive = params.model_dump(exclude={"runtime"})
        decisive["model"] = decisive["model"][cell.model]
        inputs = _inputs(params)
        identity = fingerprint(code, json.dumps(decisive), *map(content, inputs))
        slug = "-".join(re.findall(r"\w+", f"{name} {title}", re.ASCII))[:120]
        planned[f"{slug}-{identity[:8]}"] = Planned(cell, params, inputs)
    return planned


def _inputs(params: Params) -> list[Path]:
    """The user's own files, which git may not track."""
    named = [params.corpus.path, params.parser.path, params.vectors.path]
    named += [corpus.path for corpus in params.evaluate.corpora.values()]
    named += params.evaluate.cloze_files.values()
    return [path for path in map(Path, named) if path.parent != paths.DOWNLOADS]
