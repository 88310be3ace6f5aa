"""A study's YAML file, and the cells that it stands for."""

from collections.abc import Mapping
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from eventlm.errors import UserError
from eventlm.project.params import Params
from eventlm.report.runs import CONTROL, PERTURBING, SEEDS, SIZE
from eventlm.settings import Settings, load_yaml, validated

MAX_CELLS = 1000
Grid = dict[str, Annotated[list, Field(min_length=1)]]


class Study(Settings):
    about: str = ""
    set: dict[str, Any] = Field(default_factory=dict)  # for every cell
    grids: Annotated[list[Grid], Field(min_length=1)]


class Cell(NamedTuple):
    model: str
    varied: dict[str, Any]  # its own value of the keys that the grids name
    params: dict[str, Any]  # a whole params.yaml


def load_study(path: Path) -> Study:
    if not path.is_file():
        known = ", ".join(sorted(each.stem for each in path.parent.glob("*.yaml"))) or "none"
        raise UserError(f"There is no {path}. The studies there: {known}.")
    return load_yaml(path, Study)


def cells_of(study: Study, params: dict[str, Any], overrides: Mapping[str, Any]) -> list[Cell]:
    """Every combination within each grid, once. An override narrows a grid that has its key."""
    usual = Params.model_validate(params)
    keys = list(dict.fromkeys(key for grid in study.grids for key in grid if key != "model"))
    # A perturbed run that stopped early would take fewer steps than its control.
    has_controls = any(True in grid.get(CONTROL, ()) for grid in study.grids)
    common = ({"train.patience": None} if has_controls else {}) | study.set
    cells: dict[str, Cell] = {}
    for grid in study.grids:
        axes = {"model": usual.models, **grid}
        axes |= {key: [value] for key, value in overrides.items() if key in axes}
        for values in product(*axes.values()):
            changes = {**common, **overrides, **dict(zip(axes, values, strict=True))}
            model = str(changes.pop("model"))
            if "models" in changes:
                raise UserError("A cell trains one model. Name it with `model`, not `models`.")
            if changes.get("perturb.kind", usual.perturb.kind) == "none":
                # Its other settings then change nothing, and would count one run as several.
                changes = {
                    k: v
                    for k, v in changes.items()
                    if k == "perturb.kind" or not k.startswith(PERTURBING)
                }
            own = deepcopy(params) | {"models": [model]}
            for key, value in changes.items():
                section, last = _locate(own, key, model)
                section[last] = value
            typed = validated(own, Params, "the study")
            whole = typed.model_dump() | typed.in_use()
            found = {
                key: _value(deepcopy(whole), key, model) for key in keys if _concerns(key, model)
            }
            varied = {k: v for k, v in found.items() if k in overrides or _is_told(study, k, v)}
            cells.setdefault(repr(whole), Cell(model, varied, own))
            if len(cells) > MAX_CELLS:
                raise UserError(f"This study has over {MAX_CELLS:,} cells. Split it.")
    return list(cells.values())


def _locate(params: dict[str, Any], key: str, model: str) -> tuple[dict[str, Any], str]:
    """`model.*.epochs` is the epochs of the cell's own model."""
    *names, last = key.replace("model.*.", f"model.{model}.").split(".")
    section: Any = params
    for name in names:
        is_known = section is not params or name in Params.model_fields
        if is_known and section.get(name) is None:
            section[name] = {}  # left to its defaults so far
        section = section.get(name)
        if not isinstance(section, dict):
            raise UserError(f'The study sets {key}, but params.yaml has no section "{name}" there.')
    return section, last


def _concerns(key: str, model: str) -> bool:
    return not key.startswith("model.") or key.split(".")[1] in ("*", model)


def _is_told(study: Study, key: str, value: Any) -> bool:
    """Whether a cell's label has this key: a grid lists its value, or the statistics need it."""
    is_listed = any(value in grid.get(key, ()) for grid in study.grids)
    return is_listed or key.startswith(PERTURBING) or key in (CONTROL, SIZE, *SEEDS)


def _value(params: dict[str, Any], key: str, model: str) -> Any:
    section, last = _locate(params, key, model)
    return section.get(last)
