"""`eventlm init`: a new DVC project, whose stages run the installed package."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.project import paths
from eventlm.project.record import code_record
from eventlm.project.template import add_missing_files


def create_project(folder: Path) -> None:
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Name a new one.")
    if not shutil.which("git"):
        raise UserError("A project needs git, which is not on PATH. Install it.")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "project")
        add_missing_files(draft)
        write_text(draft / paths.CODE_RECORD, code_record())
        _first_commit(draft)
        # Copied in, not renamed over: the user's shell may be standing in the folder.
        shutil.copytree(draft, folder, dirs_exist_ok=True)
    if sys.prefix != sys.base_prefix and sys.platform != "win32":
        (folder / ".venv").symlink_to(sys.prefix)  # lets stages find it without activation


def _first_commit(draft: Path) -> None:
    def run(*command: str) -> None:
        result = subprocess.run(command, cwd=draft, capture_output=True, text=True)
        if result.returncode:
            raise UserError(f"`{' '.join(command)}` failed: {result.stderr.strip()}")

    run("git", "init", "--quiet")
    run(sys.executable, "-m", "dvc", "init", "--quiet")
    run("git", "add", "--all")
    known = subprocess.run(["git", "var", "GIT_COMMITTER_IDENT"], cwd=draft, capture_output=True)
    identity = ["-c", "user.name=eventlm", "-c", "user.email="] if known.returncode else []
    run("git", *identity, "commit", "--quiet", "--message", "Start an eventlm project")
