"""Reading ahead of a file's reader, so that a compression bomb is refused before it is parsed."""

import io
import lzma
import tarfile
import zipfile
import zlib
from typing import IO, Any

from zstandard import ZstdError

MAX_EXPANSION = 200  # prose shrinks to a third or a quarter
FREE_BYTES = 20_000_000  # up to here, any expansion is cheap
CHUNK_BYTES = 1 << 16
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    ZstdError,
)


class Bomb(OSError):
    """Compressed data that is out of all proportion to its size on disk."""


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(FREE_BYTES, MAX_EXPANSION * packed):
        raise Bomb(
            f"it unpacks to over {FREE_BYTES // 10**6} MB and over the limit of {MAX_EXPANSION} "
            "times its size, which prose never does. If it is sound, store it uncompressed"
        )


class Expansion:
    """What one file has unpacked to so far, all its members together."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._packed = self._unpacked = 0

    def add(self, size: int) -> None:
        self._unpacked += size
        self._packed = max(self._packed, self._file.tell())
        check_expansion(self._unpacked, self._packed)


class ReadAhead(io.RawIOBase):
    """A stream whose `head` can be seen before it is read."""

    def __init__(self, stream: IO[bytes], expansion: Expansion | None) -> None:
        # `read` would throw away the sound bytes that come before a damaged one.
        self._read = getattr(stream, "read1", stream.read)
        self._expansion = expansion
        self._waiting = bytearray()
        self._end: Exception | bool = False  # or the damage that ended the stream
        self._fill(CHUNK_BYTES)
        self.head = bytes(self._waiting)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._fill(2 * FREE_BYTES if self._expansion else CHUNK_BYTES)
        if not self._waiting and isinstance(self._end, Exception):
            raise self._end
        size = min(len(self._waiting), len(buffer))
        buffer[:size] = self._waiting[:size]
        del self._waiting[:size]
        return size

    def _fill(self, wanted: int) -> None:
        while len(self._waiting) < wanted and not self._end:
            try:
                chunk = self._read(CHUNK_BYTES)
            except DAMAGE as error:
                self._end = error
                return
            self._waiting += chunk
            self._end = not chunk
            if self._expansion:
                self._expansion.add(len(chunk))
