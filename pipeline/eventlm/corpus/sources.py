"""The files of a corpus: one file or a folder, compressed or archived, always streamed."""

import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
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
# What systems and editors leave. "...And Then.txt" and ".45 Caliber.txt" are not hidden files.
_HIDDEN = re.compile(r"\.[^.\s]\S*|\.[_~#].*|\..*\.sw[op]|__MACOSX")
_STRAY_FILE = re.compile(
    r"~\$.*|.*~|thumbs\.db|desktop\.ini|_success|.*\.dvc|(readme|licen[cs]e)(\.md|\.txt)?",
    re.IGNORECASE,
)
_DOWNLOAD_RECORD = ".downloaded.json"  # which `fetch` writes, so it is not counted as given
OnStray = Callable[[str], None]


def sources(
    path: Path, encoding: str, on_stray: OnStray = lambda label: None
) -> Iterator[Source | Malformed]:
    """Each file under `path`, in an order that does not depend on the file system."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path.")
    for file in _files(path):
        label = file.relative_to(path).as_posix() if path.is_dir() else file.name
        label = os.fsencode(label).decode(errors="backslashreplace")  # a name may not be UTF-8
        if label == _DOWNLOAD_RECORD:
            continue
        if file != path and _is_stray(label):
            on_stray(label)
            continue
        try:
            yield from _unpacked(file, label, encoding, on_stray)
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
        try:
            for number, line in source.lines():
                source.check_decoded(line, number)
                yield number, line
        except DAMAGE as error:
            raise Unreadable(*damaged(source.name, error)) from error


def _files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in above:  # else it is a link to a folder that holds it
        for entry in sorted(path.iterdir()):
            yield from _files(entry, (*above, real))


def _is_stray(label: str) -> bool:
    path = PurePosixPath(label)
    return bool(_STRAY_FILE.fullmatch(path.name)) or any(map(_HIDDEN.fullmatch, path.parts))


def _unpacked(
    file: Path, label: str, encoding: str, on_stray: OnStray
) -> Iterator[Source | Malformed]:
    with file.open("rb") as packed:
        is_packed = is_archive(file.name) or infer_compression(file.name.lower())
        expansion = Expansion(packed) if is_packed and packed.seekable() else None
        for member, stream in _members(file.name.lower(), packed):
            inner = f"/{member}" if member else ""
            if not stream:
                on_stray(label + inner)
                continue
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


def _members(file_name: str, packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each file of an archive. A stray one, or a symbolic link, has no stream."""
    if file_name.endswith(_TAR_SUFFIXES):
        with tarfile.open(fileobj=packed, errors="backslashreplace") as tar:
            for entry in (each for each in tar if not each.isdir()):
                is_wanted = (entry.isfile() or entry.islnk()) and not _is_stray(entry.name)
                try:
                    data = tar.extractfile(entry) if is_wanted else None
                except KeyError as error:  # a hard link to no member
                    raise tarfile.ReadError(error) from error
                yield PurePosixPath(entry.name).as_posix(), data
            # tarfile takes a damaged header for the end, but a real end is a block of zeros.
            tar.fileobj.seek(tar.offset)
            if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it stops before its end, so files are missing")
    elif file_name.endswith(".zip"):
        with zipfile.ZipFile(packed) as archive:
            files = (each for each in archive.infolist() if not each.is_dir())
            for listed in sorted(files, key=lambda each: each.filename):  # a name may repeat
                # Asked for one chunk of bzip2 or LZMA, zipfile may unpack all the rest.
                check_expansion(listed.file_size, listed.compress_size)
                try:
                    data = None if _is_stray(listed.filename) else archive.open(listed)
                except RuntimeError as error:  # encrypted, or compressed by an unknown method
                    raise zipfile.BadZipFile(error) from error
                yield listed.filename, data
    else:
        yield "", packed
