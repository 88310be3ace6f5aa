"""The source code that decides a result, found by following imports."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from eventlm.files import fingerprint

PACKAGE = Path(__file__).resolve().parent
# These decide no output: messages, paths, checks, safe writing and verified downloads.
PLUMBING = frozenset("errors extend fetch files jobs project provenance registry settings".split())
_Named = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


def code_of(thing: Any) -> dict[str, str]:
    """A hash of each file behind a module, function or class, by the file's name."""
    hashes: dict[str, str] = {}
    pending: list[Path] = []
    for each in getattr(thing, "__mro__", [thing]):
        module = inspect.getmodule(each)
        if module and module.__name__.startswith("eventlm."):
            pending.append(Path(inspect.getfile(module)).resolve())
    file = Path(inspect.getfile(inspect.getmodule(thing) or thing)).resolve()
    own_folder = None if file.is_relative_to(PACKAGE) else file.parent
    if own_folder:
        source = _source_of(thing.__qualname__.partition(".")[0], file)
        hashes[f"{file.name}: {thing.__name__}"] = fingerprint(_without_extend(source))
        pending += _imported_files(source, own_folder)
    while pending:
        path = pending.pop()
        folder = None if path.is_relative_to(PACKAGE) else own_folder
        name = path.relative_to(folder or PACKAGE.parent).as_posix()
        if name not in hashes:
            source = path.read_text(encoding="utf-8-sig")
            hashes[name] = fingerprint(source)
            pending += _imported_files(source, folder)
    return dict(sorted(hashes.items()))


def package_fingerprint(package: Path = PACKAGE) -> str:
    """The same for a checkout and for a wheel built from it."""
    return fingerprint(*(part for part in sorted(package.iterdir()) if part.name != "template"))


def _imported_files(source: str, own_folder: Path | None) -> Iterator[Path]:
    for module in _imported_modules(source):
        first, *rest = module.split(".")
        if first == "eventlm":
            candidates = [] if PLUMBING & {*rest[:1]} else [PACKAGE.joinpath(*rest)]
        else:
            stem = own_folder and own_folder.joinpath(first, *rest)
            candidates = [stem, stem / "__init__"] if stem else []
        yield from filter(Path.is_file, (path.with_suffix(".py") for path in candidates))


@cache
def _imported_modules(source: str) -> list[str]:
    """Those imported inside functions too. `from a import b` may name the module a.b."""
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return modules


def _source_of(name: str, file: Path) -> str:
    """The file less the functions, classes and imports that `name` does not use.

    Plugins share one file, and editing one of them should not rerun the others.
    """
    source = file.read_text(encoding="utf-8-sig")
    unused, used = ast.parse(source).body, {name, "*"}
    while reached := [n for n in unused if not isinstance(n, _Named) or used & _bound_by(n)]:
        unused = [node for node in unused if node not in reached]
        used |= {n.id for node in reached for n in ast.walk(node) if isinstance(n, ast.Name)}
    left_out = {
        line
        for node in unused
        for first in [min(n.lineno for n in [node, *getattr(node, "decorator_list", ())])]
        for line in range(first, (node.end_lineno or first) + 1)
    }
    lines = enumerate(source.split("\n"), start=1)
    return "\n".join(text for number, text in lines if number not in left_out and text.strip())


def _bound_by(node: _Named) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return {node.name}


def _without_extend(source: str) -> str:
    """That import gains a name with each new kind of plugin, which changes none of the others."""
    return re.sub(r"(?m)^from eventlm\.extend import (\([^)]*\)|.*)$", "", source)
