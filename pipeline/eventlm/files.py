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
    except Exception as error:
        # On a full disk, Arrow keeps only the system's message, and NumPy not even that.
        is_full = any(
            getattr(error, "errno", None) == code or os.strerror(code) in str(error)
            for code in (errno.ENOSPC, errno.EDQUOT)
        )
        if is_full or (isinstance(error, OSError) and not shutil.disk_usage(path.parent).free):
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


def files_in(folder: Path) -> Iterator[Path]:
    """In order, through links, and without hidden files or Python's caches."""
    seen = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # a circle of links
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(n for n in folders if n[0] != "." and n != "__pycache__")
        yield from filter(Path.is_file, (Path(parent, n) for n in sorted(files) if n[0] != "."))


def fingerprint(*parts: str | Path) -> str:
    """One short hash of strings, of files' contents, and of folders' names and contents."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            digest.update(part.encode() + b"\0")
        elif part.is_file():
            digest.update(sha256(part).encode())
        else:
            for file in files_in(part):
                digest.update(os.fsencode(file.relative_to(part)) + sha256(file).encode())
    return digest.hexdigest()[:16]
