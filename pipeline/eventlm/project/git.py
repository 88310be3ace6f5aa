"""Running git."""

import subprocess
from pathlib import Path

from eventlm.errors import UserError


def git(folder: Path, *arguments: str | Path) -> str:
    result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise UserError(f"git failed: {result.stderr.strip()}")
    return result.stdout
