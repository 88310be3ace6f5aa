"""`eventlm init`: a new DVC project that carries its own copy of the pipeline."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from eventlm.errors import UserError

PACKAGE = Path(__file__).parents[1]
TEMPLATE_FILES = (".dvcignore", ".gitignore", "dvc.yaml", "params.yaml", "pipeline/__main__.py")


def create_project(folder: Path) -> None:
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Name a new one.")
    if not shutil.which("git"):
        raise UserError("A project needs git, which is not on PATH. Install it.")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "project")
        _copy_template(draft)
        _first_commit(draft)
        # Copied in, not renamed over: the user's shell may be standing in the folder.
        shutil.copytree(draft, folder, dirs_exist_ok=True)
    if sys.prefix != sys.base_prefix and sys.platform != "win32":
        (folder / ".venv").symlink_to(sys.prefix)  # lets stages find it without activation


def _copy_template(draft: Path) -> None:
    # A wheel carries the template; a checkout is its own.
    template = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
    ignore = shutil.ignore_patterns("__pycache__", "template")
    shutil.copytree(PACKAGE, draft / "pipeline" / "eventlm", ignore=ignore)
    for name in ("presets", "studies"):
        shutil.copytree(template / name, draft / name)
    for name in TEMPLATE_FILES:
        shutil.copyfile(template / name, draft / name)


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
