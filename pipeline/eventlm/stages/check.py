"""Checks the params and the inputs before DVC removes any output, and stamps every later stage."""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

from eventlm.files import atomic_folder, remove, write_text
from eventlm.project import paths
from eventlm.project.editing import add_missing_keys
from eventlm.project.inputs import check_present, ignore_untracked
from eventlm.project.params import Params
from eventlm.project.stamps import stamp_of, stamp_path

STAGES = [
    m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name != "launcher"
]


def run(params: Params) -> None:
    params.check_whole()
    ignore_untracked(params.own_inputs())
    check_present(params.own_inputs())
    if added := add_missing_keys(params):  # DVC tracks only the keys that the file has
        print(f"Added to {paths.PARAMS}, at their defaults: {', '.join(added)}.")
    _remove_leftovers()
    with atomic_folder(paths.CODE) as draft:
        for path, stamp in all_stamps(params).items():
            (draft / path.name).write_text(stamp, encoding="utf-8")
    listed = {paths.MORE_INPUTS: [*params.corpus.more], paths.OWN_SETS: params.evaluate.set_names}
    for folder, names in listed.items():  # a dep must exist, and hold nothing of earlier params
        for stale in (path for path in folder.glob("*") if path.stem not in names):
            remove(stale)
        write_text(folder / "README", "What the stages know of your own further inputs.\n")


def _remove_leftovers() -> None:
    """Copies of text that killed runs left. DVC runs no other stage of ours beside this one."""
    drafts = [*paths.DATA.glob(".*.partial"), *paths.OWN_SETS.glob("*/.*.partial")]
    copies = [path for name in ("census-*", "scripts-*") for path in paths.checkpoints().glob(name)]
    for leftover in (*drafts, *copies):
        remove(leftover)


def all_stamps(params: Params) -> dict[Path, str]:
    return {
        stamp_path(stage, *arguments): stamp_of(stage, params, *arguments)
        for stage in (stage_named(name) for name in STAGES if name not in ("check", "results"))
        for arguments in ([[n] for n in stage.each(params)] if hasattr(stage, "each") else [[]])
    }


def stage_named(name: str) -> ModuleType:
    return import_module(f"eventlm.stages.{name}")
