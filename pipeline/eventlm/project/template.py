"""The files that a project starts from. A wheel carries them, and a checkout is its own."""

import shutil
from pathlib import Path

from eventlm.provenance import PACKAGE

TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
PATTERNS = """.dvcignore .gitignore dvc.yaml params.yaml pipeline/*.py
    data/README.md models/README.md presets/*.yaml studies/*.yaml""".split()


def template_files() -> list[Path]:
    return [f.relative_to(TEMPLATE) for pattern in PATTERNS for f in sorted(TEMPLATE.glob(pattern))]


def add_missing_files(root: Path) -> list[Path]:
    """Return the files that were added."""
    missing = [name for name in template_files() if not (root / name).exists()]
    for name in missing:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(TEMPLATE / name, root / name)
    return missing
