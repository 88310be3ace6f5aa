"""A thin project's record of the package that it runs. DVC watches it in place of the code."""

import json
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from eventlm.project import paths
from eventlm.provenance import PACKAGE, package_fingerprint


def installed_version(package: str = "eventlm") -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # run from a copy of its folder
        return "unknown"


def code_record() -> str:
    return json.dumps({"eventlm": installed_version(), "code": package_fingerprint()}) + "\n"


def is_checkout(root: Path) -> bool:
    """A clone of eventlm itself, whose package is its own."""
    return (root / paths.OWN_PACKAGE).is_dir() and (root / "pyproject.toml").is_file()


def mismatch(root: Path) -> str | None:
    """What to do, if the project at `root` is not made for the code that is running."""
    copy, record = root / paths.OWN_PACKAGE, root / paths.CODE_RECORD
    if (copy / "__init__.py").is_file():
        if copy.samefile(PACKAGE) or package_fingerprint(copy) == package_fingerprint():
            return None
        advice = "Run `pip install -e .`" if is_checkout(root) else "Run `eventlm refresh`"
        return (
            f"This project's stages run its own {paths.OWN_PACKAGE}, which differs from the "
            f"installed eventlm. {advice} to make them one."
        )
    if record.is_file() and package_fingerprint() not in record.read_text(encoding="utf-8"):
        return "eventlm has changed since this project was last refreshed. Run `eventlm refresh`."
    return None
