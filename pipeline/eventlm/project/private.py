"""Keeping a user's inputs out of git.

`dvc exp run` commits every dependency that git does not ignore, and `dvc exp push` publishes it.
"""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from eventlm.files import write_text
from eventlm.project.git import git

IGNORED = Path(".gitignore")


def ignore_untracked(inputs: Iterable[Path]) -> None:
    """Files that the user has added to git on purpose stay there."""
    root = Path.cwd().resolve()
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return
    for path in inputs:
        # The last part may be a link, which git would store as it stands.
        place = path.parent.resolve() / path.name
        if not place.is_relative_to(root) or place == root:
            continue
        name = place.relative_to(root).as_posix()
        if git(
            root, "--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "--", name
        ):
            rules = IGNORED.read_text("utf-8").splitlines() if IGNORED.exists() else []
            rule = "/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)
            write_text(IGNORED, "\n".join([*rules, rule, ""]))
            warnings.warn(
                f"Added {name} to {IGNORED}, so that no experiment commits your text to git. To "
                "share it, use `dvc add`; to commit it all the same, `git add --force`.",
                stacklevel=1,
            )
