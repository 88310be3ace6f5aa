"""A user's own inputs must be there, and must stay out of git."""

import os
from collections.abc import Iterable
from pathlib import Path

from eventlm.errors import UserError, warn
from eventlm.project.git import git, ignore, work_tree


def check_present(inputs: Iterable[Path]) -> None:
    """DVC would remove a stage's outputs first, and only then miss its input."""
    if not (
        missing := {Path(os.path.normpath(path.absolute())) for path in inputs if not path.exists()}
    ):
        return
    from dvc.repo import Repo

    with Repo(".", uninitialized=True) as repository:
        made = [out.fs_path for out in repository.index.outs]
        for stage in (each for each in repository.index.stages if not each.frozen):
            for dep in stage.deps:
                path = Path(dep.fs_path)
                is_made = any(path.is_relative_to(out) or path in Path(out).parents for out in made)
                if path in missing and not is_made:
                    raise UserError(
                        f"{dep.def_path} does not exist. Copy it there, or correct its path in "
                        "params.yaml. To go on from stored results without it, add `frozen: true` "
                        f"to the stage `{stage.name}` in dvc.yaml."
                    )


def ignore_untracked(inputs: Iterable[Path]) -> None:
    """`dvc exp run` commits every dep that git does not ignore, and `dvc exp push` publishes it.

    Files that the user has added to git on purpose stay there.
    """
    for path in inputs:
        top = work_tree(path.parent)
        # Elsewhere is another repository's business, and the project itself cannot be ignored.
        if not top or top != work_tree(Path()) or Path.cwd().is_relative_to(path.resolve()):
            continue
        listing = "--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "--"
        if git(top, *listing, path.parent.resolve() / path.name) and (rules := ignore(path)):
            warn(
                f"Added {path} to {rules}, so that no experiment commits your text to git. To "
                "share it, use `dvc add`; to commit it all the same, `git add --force`."
            )
