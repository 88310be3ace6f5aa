"""The files that a project starts from, and its record of the eventlm that they came with."""

import json
import shutil
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from eventlm.project import paths
from eventlm.provenance import PACKAGE, package_fingerprint

# A wheel carries the files, and a checkout is its own template.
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


def installed_version(package: str = "eventlm") -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # run from a copy of its folder
        return "unknown"


def code_record() -> str:
    return json.dumps({"eventlm": installed_version(), "code": package_fingerprint()}) + "\n"


def is_checkout(root: Path) -> bool:
    """Whether the project has its own package, as a clone of eventlm does."""
    return (root / paths.OWN_PACKAGE / "__init__.py").is_file()


def mismatch(root: Path) -> str | None:
    """What to do, if the project at `root` is not made for the code that is running."""
    own, record = root / paths.OWN_PACKAGE, root / paths.CODE_RECORD
    if is_checkout(root):
        if not own.samefile(PACKAGE) and package_fingerprint(own) != package_fingerprint():
            return (
                f"This project's stages run its own {paths.OWN_PACKAGE}, which differs from the "
                "installed eventlm. In a clone of eventlm, run `pip install -e .`; in a project of "
                "release 0.1, follow CHANGELOG.md."
            )
    elif record.is_file() and package_fingerprint() not in record.read_text(encoding="utf-8"):
        return "eventlm has changed since this project was last refreshed. Run `eventlm refresh`."
    return None
