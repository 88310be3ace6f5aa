"""`eventlm refresh`: bring a project up to the installed package, keeping what is the user's."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eventlm.errors import UserError
from eventlm.files import sha256, write_text
from eventlm.project import paths, release_0_2
from eventlm.project.editing import add_missing_keys, dumped, leaves, load_editable, set_leaf
from eventlm.project.git import git
from eventlm.project.params import load_params
from eventlm.project.record import code_record, is_checkout
from eventlm.project.template import TEMPLATE, add_missing_files
from eventlm.settings import read_yaml

OWN_STAGE_KEYS = "frozen", "meta"  # what a user may have added to a stage of ours


def refresh_project() -> Iterator[str]:
    """Yield a line for each change to the project in the working directory."""
    load_params(paths.PARAMS).check_whole()
    if not is_checkout(Path()):
        yield from _refresh_files()
    if added := add_missing_keys(load_params(paths.PARAMS), with_plugins=True):
        yield f"Added to {paths.PARAMS}, at their defaults: {', '.join(added)}."


def _refresh_files() -> Iterator[str]:
    old = read_yaml(paths.PIPELINE) if paths.PIPELINE.exists() else {}
    shipped = [Path(n) for n, digest in release_0_2.FILES.items() if _is_unedited(Path(n), digest)]
    wanted = {n: (TEMPLATE / n).read_text("utf-8") for n in (paths.LAUNCHER, *shipped)}
    wanted[paths.PIPELINE] = _pipeline(old)
    changed = [p for p, text in wanted.items() if p.exists() and p.read_text("utf-8") != text]
    if changed and (unsaved := git(Path(), "status", "--short", "--", *changed)):
        raise UserError(f"Commit these first, since refreshing replaces them:\n{unsaved.rstrip()}")
    if "data/stamps" in str(old.get("stages", {}).get("check")):
        yield from _write_implied_values()
    for path in changed:
        write_text(path, wanted[path])
        yield f"Replaced {path}. `git diff {path}` shows any edit of yours that went with it."
    for path in add_missing_files(Path()):
        yield f"Added {path}."
    if not paths.CODE_RECORD.exists() or paths.CODE_RECORD.read_text("utf-8") != code_record():
        write_text(paths.CODE_RECORD, code_record())
        yield f"Recorded the installed code in {paths.CODE_RECORD}."


def _is_unedited(path: Path, digest: str) -> bool:
    return path.is_file() and sha256(path).startswith(digest)


def _write_implied_values() -> Iterator[str]:
    written = load_editable(paths.PARAMS)
    if lacking := [key for key in release_0_2.DEFAULTS if key not in leaves(written)]:
        for key in lacking:
            set_leaf(written, key, release_0_2.DEFAULTS[key])
        write_text(paths.PARAMS, dumped(written))
        names = ", ".join(map(".".join, lacking))
        yield f"Added to {paths.PARAMS}, at the values that this project has run with: {names}."


def _pipeline(theirs: dict[str, Any]) -> str:
    """The package's dvc.yaml, with all that the user has added to theirs."""
    text = (TEMPLATE / paths.PIPELINE).read_text("utf-8")
    ours = load_editable(text)
    plain, stages = dumped(ours), ours["stages"]
    for name, stage in theirs.get("stages", {}).items():
        body, successor = stage.get("do", stage), release_0_2.STAGES.get(name, name)
        if successor in stages and re.search(r"data/(code|stamps|statistics)\b", str(body)):
            new = stages[successor].get("do", stages[successor])
            new.update({key: body[key] for key in OWN_STAGE_KEYS if key in body})
        elif name in stages:
            raise UserError(f'eventlm now has a stage "{name}". Rename yours in dvc.yaml.')
        else:
            stages[name] = stage
    for key, value in theirs.items():
        if key == "plots":  # ours of release 0.3 failed in a project with no HAQAE
            if own := [entry for entry in value if "HAQAE codes in use on dev" not in entry]:
                ours[key] = own
        elif key == "vars":
            ours[key] += [entry for entry in value if entry not in ours[key]]
        elif key not in ours:
            ours[key] = value
    return text if dumped(ours) == plain else dumped(ours)
