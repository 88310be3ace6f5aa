"""`eventlm init`: a new DVC project, whose stages run the installed package."""

import sys
from pathlib import Path

from eventlm.errors import UserError
from eventlm.files import remove, write_text
from eventlm.project import paths
from eventlm.project.git import git, is_ignored, require_git, work_tree
from eventlm.project.template import add_missing_files, code_record


def create_project(folder: Path) -> None:
    """Inside a git repository, the project joins it, and its first commit holds nothing else."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Name a new one.")
    require_git()
    from dvc.repo import Repo

    top = work_tree(folder)
    joins = top is not None and not is_ignored(top, folder / ".dvc")
    try:
        add_missing_files(folder)
        write_text(folder / paths.CODE_RECORD, code_record())
        if not joins:
            git(folder, "init", "--quiet")
        Repo.init(str(folder), subdir=joins).close()
        git(folder, "add", "--all", ".")
        is_known = git(folder, "var", "GIT_COMMITTER_IDENT", may_fail=True)
        identity = [] if is_known else ["-c", "user.name=eventlm", "-c", "user.email="]
        git(folder, *identity, "commit", "--quiet", "--message", "Start an eventlm project", ".")
    except BaseException:
        if joins:
            git(folder, "reset", "--quiet", ".", may_fail=True)
        for made in folder.glob("*"):  # the folder stays, as the user's shell may be in it
            remove(made)
        raise
    if sys.prefix != sys.base_prefix and sys.platform != "win32":
        (folder / ".venv").symlink_to(sys.prefix)  # lets stages find it without activation
