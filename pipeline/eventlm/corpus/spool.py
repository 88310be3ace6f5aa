"""Records kept on disk for a second pass."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

import zstandard

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """Its file has no name, so even a killed run leaves no text behind."""

    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._ends = [0]

    def append(self, item: Item) -> int:
        """Returns its index. All items are appended before any is read."""
        size = self._file.write(zstandard.compress(pickle.dumps(item), 1))
        self._ends.append(self._ends[-1] + size)
        return len(self) - 1

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Item:
        start, end = self._ends[index : index + 2]
        self._file.seek(start)
        return pickle.loads(zstandard.decompress(self._file.read(end - start)))

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._file.close()
