"""The files of a corpus: one file or a folder, compressed or archived, always streamed."""

import codecs
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from fsspec.compression import compr
from fsspec.utils import infer_compression
from zstandard import ZstdError

from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Malformed
from eventlm.errors import UserError

_TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_STRAY = re.compile(
    r"\..*|~\$.*|.*~|__macosx|thumbs\.db|desktop\.ini|_success|.*\.dvc"
    r"|(readme|licen[cs]e)(\.md|\.txt)?",
    re.IGNORECASE,
)
_UNDECODED = re.compile("[\0\ud800-\udfff]")
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    ZstdError,
)


class Unreadable(UserError):
    """The rest of one file cannot be read."""

    def __init__(self, file: str, line: int | None, reason: str) -> None:
        self.record = Malformed(file, line, reason)
        super().__init__(f"{self.record}.")


@dataclass(frozen=True)
class Source:
    name: str  # as shown in messages
    label: str  # the start of its documents' ids: the same wherever the corpus lies
    suffix: str  # what is left once decompressed
    stream: IO[bytes]
    encoding: str

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. Bytes that do not decode are kept, for `check_decoded` to find."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        text = io.TextIOWrapper(self.stream, encoding, errors="surrogateescape")
        number = 0
        try:
            while line := text.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise Unreadable(self.name, number, TOO_LONG)
                yield number, line
        except UnicodeError as error:
            raise Unreadable(self.name, number + 1, self._wrong_encoding()) from error

    def check_decoded(self, text: str) -> None:
        if _UNDECODED.search(text):
            raise ValueError(self._wrong_encoding())

    def malformed(self, line: int | None, reason: object) -> Malformed:
        return Malformed(self.name, line, str(reason))

    def _wrong_encoding(self) -> str:
        return (
            f"this is not valid {self.encoding} text, or it holds a NUL. Save the file as UTF-8 "
            "or, for a corpus, set corpus.encoding (--encoding) to its own, such as cp1252"
        )


def sources(path: Path, encoding: str) -> Iterator[Source | Malformed]:
    """Each file under `path`, in an order that does not depend on the file system."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path (corpus.path in params.yaml).")
    for file in _files(path):
        label = file.relative_to(path).as_posix() if path.is_dir() else file.name
        try:
            for member, stream in _members(file):
                inner = f"/{member}" if member else ""
                with _decompressed(stream, f"{file}{inner}", label + inner, encoding) as source:
                    yield source
        except DAMAGE as error:
            yield damaged(str(file), error)


def damaged(name: str, error: Exception) -> Malformed:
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


def _members(file: Path) -> Iterator[tuple[str, IO[bytes]]]:
    def is_wanted(name: str) -> bool:
        if name.lower().endswith((*_TAR_SUFFIXES, ".zip")):
            raise UserError(f"{file} holds another archive, {name}. Unpack the outer one.")
        return not any(_STRAY.fullmatch(p) for p in PurePosixPath(name).parts if p != "..")

    if file.name.lower().endswith(_TAR_SUFFIXES):
        with tarfile.open(file) as tar:
            for entry in tar:
                if entry.isfile() and is_wanted(entry.name) and (data := tar.extractfile(entry)):
                    yield PurePosixPath(entry.name).as_posix(), data
    elif file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as archive:
            for name in sorted(archive.namelist()):
                if not name.endswith("/") and is_wanted(name):
                    try:
                        member = archive.open(name)
                    except RuntimeError as error:  # encrypted, or compressed by an unknown method
                        raise zipfile.BadZipFile(error) from error
                    yield name, member
    else:
        yield "", file.open("rb")


@contextmanager
def _decompressed(stream: Any, name: str, label: str, encoding: str) -> Iterator[Source]:
    plain_name = PurePosixPath(label.lower())
    with ExitStack() as stack:
        stack.enter_context(stream)
        if compression := infer_compression(plain_name.name):
            stream = stack.enter_context(compr[compression](stream, mode="rb"))
            plain_name = plain_name.with_suffix("")
        yield Source(name, label, plain_name.suffix, stream, encoding)
