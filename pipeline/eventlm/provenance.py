"""Hashes of the code that decides a result. They ignore comments, docstrings and layout."""

import ast
import inspect
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from eventlm.errors import UserError
from eventlm.files import files_in, fingerprint

PACKAGE = Path(__file__).resolve().parent
# These decide no output: messages, paths, checks, safe writing and verified downloads.
PLUMBING = frozenset("errors extend fetch files jobs project provenance registry settings".split())


def code_of(*things: Any) -> dict[str, str]:
    """A hash of each of the package's files that these modules, functions or classes import."""
    modules = (inspect.getmodule(c) for each in things for c in getattr(each, "__mro__", [each]))
    return _reached_from(filter(None, (_file_of(module.__name__) for module in modules if module)))


@cache
def code_fingerprint(thing: Any) -> str:
    return fingerprint(json.dumps(code_of(thing)))


def check_worker(job: Any, expected: str) -> None:
    if code_fingerprint(job) != expected:
        raise UserError("A worker has other eventlm code than this project. Install the same.")


def code_in(files: Iterable[Path], root: Path) -> dict[str, str]:
    """A hash of each of these files, Python or not, and of what they import from the package."""
    read = {file.relative_to(root).as_posix(): _read(file) for file in files}
    imported = (file for _, imports in read.values() for file in imports)
    return {name: digest for name, (digest, _) in read.items()} | _reached_from(imported)


def package_fingerprint(package: Path = PACKAGE) -> str:
    """A hash of the package's files, the same for a checkout and for a wheel built from it."""
    return fingerprint(
        *(f for f in files_in(package) if not f.is_relative_to(package / "template"))
    )


def _reached_from(files: Iterable[Path]) -> dict[str, str]:
    hashes, pending = {}, list(files)
    while pending:
        file = pending.pop()
        if (name := file.relative_to(PACKAGE.parent).as_posix()) not in hashes:
            hashes[name], imports = _read(file)
            pending += imports
    return dict(sorted(hashes.items()))


def _read(file: Path) -> tuple[str, list[Path]]:
    """The file's hash, and the package's files that it imports."""
    try:
        return _of_source(file.read_bytes()) if file.suffix == ".py" else (fingerprint(file), [])
    except (SyntaxError, ValueError):  # a draft among the plugins, which nothing can import
        return fingerprint(file), []


@cache
def _of_source(source: bytes) -> tuple[str, list[Path]]:
    modules: list[str] = []

    def plain(node: Any) -> Any:
        """Unlike `ast.dump`, this leaves out empty fields, so Python's versions agree."""
        if isinstance(node, list):
            return [plain(each) for each in node if not _is_docstring(each)]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Import):
            modules.extend(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:  # a name may be a module too
            modules.extend([node.module, *(f"{node.module}.{each.name}" for each in node.names)])
        fields = ((name, plain(value)) for name, value in ast.iter_fields(node))
        return type(node).__name__, [pair for pair in fields if pair[1] not in (None, [])]

    digest = fingerprint(ascii(plain(ast.parse(source))))
    return digest, list(filter(None, map(_file_of, modules)))


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package != "eventlm" or not parts or parts[0] in PLUMBING:
        return None
    file = PACKAGE.joinpath(*parts).with_suffix(".py")
    return file if file.is_file() else None
