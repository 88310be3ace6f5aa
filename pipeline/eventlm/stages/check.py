"""Checks all of params.yaml before DVC removes any output, and stamps every later stage."""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

from eventlm.files import atomic_folder
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.project.private import ignore_untracked
from eventlm.project.stamps import stamp_of, stamp_path

STAGES = [
    m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name != "launcher"
]


def run(params: Params) -> None:
    stamps = all_stamps(params)
    ignore_untracked(params.own_inputs())
    with atomic_folder(paths.STAMPS) as draft:
        for path, stamp in stamps.items():
            (draft / path.name).write_text(stamp, encoding="utf-8")


def all_stamps(params: Params) -> dict[Path, str]:
    params.check_whole()
    return {
        stamp_path(stage, *arguments): stamp_of(stage, params, *arguments)
        for stage in map(stage_named, STAGES)
        if hasattr(stage, "needs")
        for arguments in ([[n] for n in stage.each(params)] if hasattr(stage, "each") else [[]])
    }


def stage_named(name: str) -> ModuleType:
    return import_module(f"eventlm.stages.{name}")
