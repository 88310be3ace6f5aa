"""What slow steps made of each text, kept from run to run so that only new text pays for them."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from eventlm.errors import warn

WAIT_SECONDS = 20  # for another run that is writing
Entries = dict[bytes, bytes]  # from a hash of a text to its result
_TABLE = """
    PRAGMA auto_vacuum = FULL;
    DROP TABLE IF EXISTS parses;  -- of release 0.3, which were not masked
    CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, corpus TEXT, used INT, entry BLOB)"""


class ResultStore:
    """Only the main process opens it, since SQLite is not safe across a cluster's machines.

    An entry is masked with its key, which is not stored, so it is read only by one who has its
    text. The store is only a cache: if it cannot be used, the run goes on without it.
    """

    def __init__(self, file: Path, made_by: str, corpus: str = "") -> None:
        """`made_by` is a hash of the model and code. `corpus` names whose texts this run reads."""
        self.folder, self._file, self._made_by = file.parent, file, made_by.encode()
        self._run, self._is_usable = (corpus, time.time_ns()), True
        self.folder.mkdir(parents=True, exist_ok=True)

    def get(self, keys: Iterable[bytes]) -> Entries:
        """Those that it has, and that are not damaged."""
        found, rows = {}, {key: self._row_key(key) for key in keys}

        def read(database: sqlite3.Connection) -> None:
            for key, row in rows.items():
                query = "SELECT CAST(entry AS BLOB) FROM results WHERE key = ?"
                for (entry,) in database.execute(query, [row]):
                    plain = self._masked(key, entry or b"")
                    if plain[:4] == _checksum(plain[4:]):
                        found[key] = plain[4:]
            marking = "UPDATE results SET corpus = ?, used = ? WHERE key = ?"
            database.executemany(marking, [(*self._run, rows[key]) for key in found])

        self._transaction(read)
        return found

    def add(self, entries: Entries) -> None:
        rows = [
            (self._row_key(key), *self._run, self._masked(key, _checksum(entry) + entry))
            for key, entry in entries.items()
        ]
        adding = "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)"
        self._transaction(lambda database: database.executemany(adding, rows))

    def trim(self, gigabytes: float) -> None:
        """After a whole run: drop texts that have left its corpus, then the least recently used."""

        def drop(database: sqlite3.Connection) -> None:
            database.execute("DELETE FROM results WHERE corpus = ? AND used < ?", self._run)
            database.commit()
            while (size := self._file.stat().st_size) > max(gigabytes * 1e9, 1e5):
                database.execute(
                    "DELETE FROM results WHERE rowid IN (SELECT rowid FROM results ORDER BY used, "
                    "rowid LIMIT (SELECT 1 + CAST(count(*) * ? AS INTEGER) FROM results))",
                    [max(1 - gigabytes * 1e9 / size, 0.05)],
                )
                database.commit()

        self._transaction(drop)

    def _row_key(self, key: bytes) -> bytes:
        return hashlib.blake2b(self._made_by + key, digest_size=16).digest()

    def _masked(self, key: bytes, entry: bytes) -> bytes:
        """Masking twice gives the entry back."""
        mask = hashlib.shake_256(self._made_by + key).digest(len(entry))
        return (int.from_bytes(entry) ^ int.from_bytes(mask)).to_bytes(len(entry))

    def _transaction(self, work: Callable[[sqlite3.Connection], object]) -> None:
        if not self._is_usable:
            return
        try:
            with closing(sqlite3.connect(self._file, WAIT_SECONDS)) as database, database:
                database.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
                if not database.execute("PRAGMA table_info(results)").fetchall():
                    database.executescript(_TABLE)
                database.execute("BEGIN IMMEDIATE")
                work(database)
        except sqlite3.OperationalError as error:  # locked, full, or on a disk that has no locks
            self._is_usable = False
            warn(f"Going on without {self._file}: {error}.")
        except sqlite3.DatabaseError:
            warn(f"{self._file} was damaged, so it is made again.")
            self._file.unlink(missing_ok=True)


def _checksum(entry: bytes) -> bytes:
    return zlib.crc32(entry).to_bytes(4)
