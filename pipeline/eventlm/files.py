"""Atomic writes and content hashes."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventlm.errors import UserError


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a name to write a file or folder under; it becomes `path` only on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    remove(draft)
    try:
        yield draft
        if draft.is_dir():
            remove(path)
        else:
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        # NumPy reports a short write with no error number.
        if error.errno in (errno.ENOSPC, errno.EDQUOT) or not shutil.disk_usage(path.parent).free:
            raise UserError(
                f"The disk filled up while writing {path}. Free some space and run again."
            ) from error
        raise
    finally:
        remove(draft)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    with atomic(path) as draft:
        draft.mkdir()
        yield draft


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(*parts: str | Path) -> str:
    """One short hash of strings, and of the contents of files and folders."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            digest.update(part.encode() + b"\0")
            continue
        for file in sorted(part.rglob("*")) if part.is_dir() else [part]:
            if file.is_file() and "__pycache__" not in file.parts and file.name[0] != ".":
                digest.update(sha256(file).encode())
    return digest.hexdigest()[:16]
