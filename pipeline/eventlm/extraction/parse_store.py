"""Parses kept from run to run, so that only new text pays for spaCy."""

import hashlib
import json
import sqlite3
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from eventlm.errors import UserError
from eventlm.extraction.parser import Parse, Pipeline
from eventlm.files import fingerprint
from eventlm.provenance import code_of

FILE = "parses.sqlite"
WAIT_SECONDS = 60  # for another run that is writing
Entries = dict[bytes, bytes]  # from `key_of` to `packed`


def key_of(text: str, is_one_sentence: bool) -> bytes:
    return hashlib.blake2b(f"{is_one_sentence:d}{text}".encode(), digest_size=16).digest()


def packed(key: bytes, parses: dict[str, Parse]) -> bytes:
    return zlib.compress(key + json.dumps(parses, separators=(",", ":")).encode(), 1)


def unpacked(key: bytes, entry: bytes) -> dict[str, Parse]:
    """Empty if the entry is corrupt or belongs to another text, so the text is parsed again."""
    try:
        plain = zlib.decompress(entry)
    except zlib.error:
        return {}
    if not plain.startswith(key):
        return {}
    return {name: Parse(*columns) for name, columns in json.loads(plain[len(key) :]).items()}


class ParseStore:
    """Only the main process opens it, since SQLite is not safe across a cluster's machines."""

    def __init__(self, folder: Path, parser: Path) -> None:
        made_by = fingerprint(parser, version("spacy"), json.dumps(code_of(Pipeline)))
        self.folder, self._file, self._prefix = folder, folder / FILE, made_by[:8].encode()
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, keys: Iterable[bytes]) -> Entries:
        found = {}
        with self._opened() as database:
            for key in keys:
                query = "SELECT CAST(entry AS BLOB) FROM parses WHERE key = ?"
                for (entry,) in database.execute(query, [self._prefix + key]):
                    found[key] = entry or b""
        return found

    def add(self, entries: Entries) -> None:
        rows = [(self._prefix + key, entry) for key, entry in entries.items()]
        with self._opened() as database:
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)

    def trim(self, gigabytes: float) -> None:
        """Evict the oldest parses. Call it only after a run, which needs them all to resume."""
        with self._opened() as database:
            while (size := self._file.stat().st_size) > max(gigabytes * 1e9, 1e5):
                database.execute(
                    "DELETE FROM parses WHERE rowid IN (SELECT rowid FROM parses ORDER BY rowid "
                    "LIMIT (SELECT 1 + CAST(count(*) * ? AS INTEGER) FROM parses))",
                    [max(1 - gigabytes * 1e9 / size, 0.05)],
                )
                database.commit()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file, WAIT_SECONDS)) as database:
            try:
                database.execute("PRAGMA synchronous = OFF")
                if not database.execute("PRAGMA table_info(parses)").fetchall():
                    database.executescript(
                        "PRAGMA auto_vacuum = FULL;"
                        "CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, entry BLOB)"
                    )
            except sqlite3.DatabaseError as error:
                self._discard(error)
                with self._opened() as fresh:
                    yield fresh
                return
            try:
                with database:
                    database.execute("BEGIN")
                    yield database
            except sqlite3.DatabaseError as error:
                self._discard(error)

    def _discard(self, error: sqlite3.DatabaseError) -> None:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            warnings.warn(f"{self._file} was damaged, so texts are parsed again.", stacklevel=1)
            self._file.unlink()
        else:
            raise UserError(f"Cannot keep parses in {self._file}: {error}.") from error
