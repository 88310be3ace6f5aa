"""A project's scripts."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from eventlm.project import paths

if TYPE_CHECKING:
    from eventlm.scripts.corpus import Scripts


def open_scripts(folder: str | PathLike[str] | None = None) -> Scripts:
    """Open a folder such as data/scripts; by default, that of the project which you are in."""
    from eventlm.scripts.corpus import Scripts

    return Scripts(Path(folder) if folder else paths.project_root() / paths.SCRIPTS, _parser)


def _parser() -> str:
    """Looked up only for a seed that needs it."""
    from eventlm.project.params import project_parser

    return project_parser()
