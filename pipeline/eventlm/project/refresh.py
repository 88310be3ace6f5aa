"""`eventlm refresh`: bring a project up to the installed package, keeping what is the user's."""

from collections.abc import Iterator
from pathlib import Path

from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.project import earlier_releases, paths
from eventlm.project.editing import add_missing_keys, dumped, leaves, load_editable, set_leaf
from eventlm.project.git import git
from eventlm.project.params import load_params
from eventlm.project.pipeline_file import merged_pipeline
from eventlm.project.template import (
    TEMPLATE,
    add_missing_files,
    code_record,
    is_checkout,
    template_files,
)


def refresh_project() -> Iterator[str]:
    """Yield a line for each change to the project in the working directory."""
    load_params(paths.PARAMS).check_whole()
    if not is_checkout(Path()):
        yield from _refresh_files()
    if added := add_missing_keys(load_params(paths.PARAMS), with_plugins=True):
        yield f"Added to {paths.PARAMS}, at their defaults: {', '.join(added)}."


def _refresh_files() -> Iterator[str]:
    old = paths.PIPELINE.read_text("utf-8-sig") if paths.PIPELINE.exists() else ""
    present = (name for name in template_files() if name.is_file())
    unedited = [name for name in present if earlier_releases.shipped(name.read_bytes())]
    wanted = {n: (TEMPLATE / n).read_text("utf-8") for n in (paths.LAUNCHER, *unedited)}
    wanted[paths.PIPELINE], notes = merged_pipeline(old)
    changed = [p for p, text in wanted.items() if p.exists() and p.read_text("utf-8") != text]
    if changed and (unsaved := git(Path(), "status", "--short", "--", *changed)):
        raise UserError(f"Commit these first, since refreshing replaces them:\n{unsaved.rstrip()}")
    if "data/stamps/" in old and "data/code" not in old:  # release 0.2
        yield from _write_implied_values()
    for path in changed:
        write_text(path, wanted[path])
        yield f"Replaced {path}. `git diff {path}` shows any edit of yours that went with it."
    yield from notes
    for path in add_missing_files(Path()):
        yield f"Added {path}."
    if not paths.CODE_RECORD.exists() or paths.CODE_RECORD.read_text("utf-8") != code_record():
        write_text(paths.CODE_RECORD, code_record())
        yield f"Recorded the installed code in {paths.CODE_RECORD}."


def _write_implied_values() -> Iterator[str]:
    written = load_editable(paths.PARAMS)
    if lacking := [key for key in earlier_releases.DEFAULTS if key not in leaves(written)]:
        for key in lacking:
            set_leaf(written, key, earlier_releases.DEFAULTS[key])
        write_text(paths.PARAMS, dumped(written))
        names = ", ".join(map(".".join, lacking))
        yield f"Added to {paths.PARAMS}, at the values that this project has run with: {names}."
