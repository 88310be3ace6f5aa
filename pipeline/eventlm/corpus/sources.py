"""The files of a corpus: one file or a folder, compressed or archived, always streamed."""

import os
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO

from fsspec.compression import compr
from fsspec.utils import infer_compression

from eventlm.corpus.records import Malformed
from eventlm.corpus.source import Source, Unreadable
from eventlm.corpus.unpacking import DAMAGE, Bomb, Expansion, check_expansion
from eventlm.errors import UserError

_TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_STRAY = re.compile(
    r"\..*|~\$.*|.*~|__macosx|thumbs\.db|desktop\.ini|_success|.*\.dvc"
    r"|(readme|licen[cs]e)(\.md|\.txt)?",
    re.IGNORECASE,
)


def sources(path: Path, encoding: str) -> Iterator[Source | Malformed]:
    """Each file under `path`, in an order that does not depend on the file system."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path.")
    for file in _files(path):
        label = file.relative_to(path).as_posix() if path.is_dir() else file.name
        label = os.fsencode(label).decode(errors="backslashreplace")  # a name may not be UTF-8
        try:
            yield from _unpacked(file, label, encoding)
        except DAMAGE as error:
            yield damaged(str(file), error)


def is_archive(name: str) -> bool:
    return name.lower().endswith((*_TAR_SUFFIXES, ".zip"))


def damaged(name: str, error: Exception) -> Malformed:
    if isinstance(error, Bomb):
        return Malformed(name, None, str(error))
    return Malformed(name, None, f"the file is damaged or cannot be read ({error})")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of one UTF-8 file that has no records to skip: any fault ends the run."""
    if not path.is_file():
        raise UserError(f"{path} is not a file. Check the path.")
    for source in sources(path, "utf-8"):
        if isinstance(source, Malformed):
            raise Unreadable(*source)
        number = 0
        try:
            for number, line in source.lines():
                source.check_decoded(line)
                yield number, line
        except ValueError as error:
            raise Unreadable(source.name, number, str(error)) from error
        except DAMAGE as error:
            raise Unreadable(*damaged(source.name, error)) from error


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir()):
        if not _STRAY.fullmatch(entry.name):
            yield from _files(entry)


def _unpacked(file: Path, label: str, encoding: str) -> Iterator[Source | Malformed]:
    with file.open("rb") as packed:
        is_packed = is_archive(file.name) or infer_compression(file.name.lower())
        expansion = Expansion(packed) if is_packed and packed.seekable() else None
        for member, stream in _members(file.name.lower(), packed):
            inner = f"/{member}" if member else ""
            if is_archive(member):
                reason = "this is inside another archive. Unpack the outer one"
                yield Malformed(f"{file}{inner}", None, reason)
                continue
            name = PurePosixPath((member or file.name).lower())
            with stream, ExitStack() as stack:
                if compression := infer_compression(name.name):
                    stream = stack.enter_context(compr[compression](stream, mode="rb"))
                    name = name.with_suffix("")
                yield Source(
                    f"{file}{inner}", label + inner, name.suffix, stream, encoding, expansion
                )


def _members(file_name: str, packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    def is_wanted(name: str) -> bool:
        return not any(_STRAY.fullmatch(p) for p in PurePosixPath(name).parts if p != "..")

    if file_name.endswith(_TAR_SUFFIXES):
        with tarfile.open(fileobj=packed, errors="backslashreplace") as tar:
            for entry in tar:
                if entry.isfile() and is_wanted(entry.name) and (data := tar.extractfile(entry)):
                    yield PurePosixPath(entry.name).as_posix(), data
    elif file_name.endswith(".zip"):
        with zipfile.ZipFile(packed) as archive:
            for name in sorted(archive.namelist()):
                if not name.endswith("/") and is_wanted(name):
                    # Asked for one chunk of bzip2 or LZMA, zipfile may unpack all the rest.
                    listed = archive.getinfo(name)
                    check_expansion(listed.file_size, listed.compress_size)
                    try:
                        member = archive.open(name)
                    except RuntimeError as error:  # encrypted, or compressed by an unknown method
                        raise zipfile.BadZipFile(error) from error
                    yield name, member
    else:
        yield "", packed
