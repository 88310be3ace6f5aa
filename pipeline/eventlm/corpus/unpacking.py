"""Reading ahead of a file's reader, so that a compression bomb is refused before it is parsed."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections import deque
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
        self._chunks: deque[memoryview] = deque()
        self._waiting = 0
        self._has_ended = False
        self._damage: Exception | None = None
        self._fill(CHUNK_BYTES)
        self.head = b"".join(self._chunks)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._fill(2 * FREE_BYTES if self._expansion else CHUNK_BYTES)
        if not self._chunks:
            if self._damage:
                raise self._damage
            return 0
        chunk = self._chunks.popleft()
        size = min(len(chunk), len(buffer))
        buffer[:size] = chunk[:size]
        if size < len(chunk):
            self._chunks.appendleft(chunk[size:])
        self._waiting -= size
        return size

    def _fill(self, wanted: int) -> None:
        while self._waiting < wanted and not self._has_ended:
            try:
                chunk = self._read(CHUNK_BYTES)
            except DAMAGE as error:
                chunk, self._damage = b"", error
            self._has_ended = not chunk
            if chunk:
                self._chunks.append(memoryview(chunk))
                self._waiting += len(chunk)
                if self._expansion:
                    self._expansion.add(len(chunk))
