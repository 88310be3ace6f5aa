"""Running git, and keeping users' text out of it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from eventlm.errors import UserError
from eventlm.project import paths


def require_git() -> None:
    if not shutil.which("git"):
        raise UserError("A project needs git, which is not on PATH. Install it.")


def git(folder: Path, *arguments: str | Path, may_fail: bool = False) -> str:
    require_git()
    result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True)
    if result.returncode and not may_fail:
        raise UserError(f"git failed: {os.fsdecode(result.stderr or result.stdout).strip()}")
    return os.fsdecode(result.stdout)


def work_tree(folder: Path) -> Path | None:
    """The top of the git repository that holds this folder, which need not exist yet."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def is_tracked(path: Path) -> bool:
    top = work_tree(path.parent)
    return bool(top and git(top, "--literal-pathspecs", "ls-files", "--", _place(path)))


def is_ignored(top: Path, path: Path) -> bool:
    return bool(git(top, "check-ignore", "--no-index", "--", _place(path), may_fail=True))


def ignore(path: Path) -> Path | None:
    """Make git ignore this path. Return the .gitignore that gained a rule, if one had to."""
    top, place = work_tree(path.parent), _place(path)
    if not top or is_ignored(top, place):
        return None
    project = paths.project_root(place.parent)
    home = project if (project / paths.PARAMS).is_file() and project.is_relative_to(top) else top
    rule = re.sub(r"[\\*?\[ ]", r"\\\g<0>", place.relative_to(home).as_posix())
    with (file := home / ".gitignore").open("ab+") as rules:
        rules.seek(0)
        ending = b"" if rules.read()[-1:] in b"\n" else b"\n"
        rules.write(ending + os.fsencode("/" + rule.replace("\n", "?") + "\n"))
    return Path(os.path.relpath(file))


def _place(path: Path) -> Path:
    """The last part may be a link, which git would store as it stands."""
    return Path(os.path.normpath(path.parent.resolve() / path.name))
