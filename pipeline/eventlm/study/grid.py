"""A study's YAML file, and the cells that it stands for."""

import json
import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from eventlm.errors import UserError
from eventlm.files import fingerprint
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.project import paths
from eventlm.project.params import REGISTRIES, Params, load_params
from eventlm.report.runs import CONTROL, KIND, PERTURBING, SEEDS, SIZE, label
from eventlm.settings import Settings, load_yaml, read_yaml, validated
from eventlm.stages.check import all_stamps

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
    """Every combination within each grid, once."""
    usual = Params.model_validate(params)
    grids = [_overridden({"model": usual.models, **grid}, overrides, usual) for grid in study.grids]
    named = {key for grid in study.grids for key in grid} | {KIND}
    keys = [
        key
        for key in dict.fromkeys(key for grid in grids for key in grid if key != "model")
        if key in named or len(grids[0][key]) > 1
    ]
    # A perturbed run that stopped early would take fewer steps than its control.
    has_controls = any(True in grid.get(CONTROL, ()) for grid in grids)
    common = ({"train.patience": None} if has_controls else {}) | study.set
    cells: dict[str, Cell] = {}
    for grid in grids:
        for values in product(*grid.values()):
            changes = common | dict(zip(grid, values, strict=True))
            model, kind = str(changes.pop("model")), str(changes.get(KIND, usual.perturb.kind))
            if "models" in changes:
                raise UserError("A cell trains one model. Name it with `model`, not `models`.")
            if kind == "none":  # these then change nothing, and would count one run as several
                idle = (*PERTURBING, CONTROL)
                changes = {k: v for k, v in changes.items() if k == KIND or not k.startswith(idle)}
            own = deepcopy(params) | {"models": [model]}
            for key, value in changes.items():
                section, last = _locate(own, key, model)
                section[last] = value
            typed = validated(own, Params, "the study")
            whole = typed.model_dump() | typed.in_use()
            found = {
                k: _value(deepcopy(whole), k, model) for k in keys if _concerns(k, model, kind)
            }
            varied = {key: value for key, value in found.items() if _is_told(grids, key, value)}
            cells.setdefault(repr(whole), Cell(model, varied, own))
            if len(cells) > MAX_CELLS:
                raise UserError(f"This study has over {MAX_CELLS:,} cells. Split it.")
    return list(cells.values())


def _overridden(grid: Grid, overrides: Mapping[str, Any], usual: Params) -> Grid:
    """An override's value, or each of its list of values, replaces the grid's. `none` stays."""
    new = dict(grid)
    for key, value in overrides.items():
        is_several = isinstance(value, list) and bool(value)
        if is_several and not isinstance(value[0], list):
            is_several = not any(_takes_a_list(usual, key, str(model)) for model in grid["model"])
        new[key] = value if is_several else [value]
    if KIND in overrides:
        kinds = list(map(str, new[KIND]))
        if new.get(CONTROL) == [True]:
            kinds = [PERTURBATIONS[k].control if k in PERTURBATIONS else k for k in kinds]
        new[KIND] = ["none"] * ("none" in grid.get(KIND, ())) + kinds
    return new


def _takes_a_list(params: Params, key: str, model: str) -> bool:
    if key == "model":
        return False
    whole, (kind, name, *_) = params.model_dump(), f"{key}.".replace("*", model).split(".")
    for registry in REGISTRIES:
        if registry.kind == kind and name in registry:
            whole[kind][name] = params.configured(registry, name).settings.model_dump()
    return isinstance(_value(whole, key, model), list)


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


def _concerns(key: str, model: str, kind: str) -> bool:
    """Another model's or perturbation's settings say nothing of a cell."""
    section, name, *_ = f"{key}.".split(".")
    if section in ("model", "perturbation"):
        return name in ("*", model if section == "model" else kind)
    return key == KIND or section != "perturb" or kind != "none"


def _is_told(grids: list[Grid], key: str, value: Any) -> bool:
    """Whether a cell's label has this key: a grid lists its value, or the statistics need it."""
    is_listed = any(value in grid.get(key, ()) for grid in grids)
    return is_listed or key.startswith(PERTURBING) or key in (CONTROL, SIZE, *SEEDS)


def _value(params: dict[str, Any], key: str, model: str) -> Any:
    section, last = _locate(params, key, model)
    return section.get(last)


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
