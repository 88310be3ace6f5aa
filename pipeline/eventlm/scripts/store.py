"""The tables that scripts are read from. Each is sorted by its key, so a query reads little."""

import glob
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from eventlm.tables import SLOTS, open_table, table_schema

VOTES = [
    "stories",
    "in_one_sentence",
    *(f"{kind}_{side}" for kind in ("cued", "tensed", "told") for side in ("before", "after")),
]
_TEXT, _COUNT, _OFFSET = pa.string(), pa.int64(), pa.int32()
_LINK = pa.struct(
    [
        *((name, _TEXT) for name in ("verb", "preposition", "other")),
        *((name, pa.bool_()) for name in ("passive", "is_subject")),
        ("quote", _COUNT),
    ]
)
_COLUMNS: dict[str, dict[str, pa.DataType]] = {
    "chains": {
        "slot": _TEXT,
        "chain": _COUNT,
        "document_number": _COUNT,
        "story": pa.uint64(),
        "participant": _TEXT,  # its name, else its noun
        "filler": _TEXT,  # the participant's common noun, if the document gives one
        "nature": _TEXT,  # person, body (named, as a firm is), name (either), or noun
        "slots": pa.list_(_TEXT),  # all of that participant's, this one too
        "links": pa.list_(_LINK),  # the mention of each
    },
    "slots": {
        "slot": _TEXT,
        "stories": _COUNT,
        **dict.fromkeys(("weight", "person_share", "other_share"), pa.float64()),
    },
    "pairs": {
        "slot": _TEXT,
        "other": _TEXT,
        **dict.fromkeys(VOTES, _COUNT),
        "observed": pa.float64(),  # their stories, weighted
        "expected": pa.float64(),  # the same by chance
    },
    "quotes": {
        "quote": _COUNT,
        "document": _TEXT,
        "sentence": _OFFSET,
        "text": _TEXT,
        **{f"{w}_{end}": _OFFSET for w in ("verb", "own", "other") for end in ("start", "end")},
    },
    "attested": {**dict.fromkeys(SLOTS, _TEXT), "document_number": _COUNT},
    "lemmas": {"kind": _TEXT, "word": _TEXT, "lemma": _TEXT, "uses": _COUNT},
    "fillers": {"filler": _TEXT, "person": pa.float64()},  # the share that are people
    "alternatives": {"verb": _TEXT, "other": _TEXT},
    "neighbours": {"kind": _TEXT, "word": _TEXT, "other": _TEXT, "similarity": pa.float32()},
}
SCHEMAS = {name: table_schema(f"script {name}", [*c.items()]) for name, c in _COLUMNS.items()}
RECURRING = "recurring.json"

Row = dict[str, Any]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._connection = connect()
        self._connection.execute("SET parquet_metadata_cache = true")
        for name, schema in SCHEMAS.items():
            open_table(folder / f"{name}.parquet", schema).close()
            view(self._connection, name, folder / f"{name}.parquet")

    def rows(self, query: str, *values: Any) -> list[Row]:
        cursor = self._connection.execute(query, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def lookup(self, table: str, column: str, keys: Sequence[Any], columns: str = "*") -> list[Row]:
        if not keys:
            return []
        return self.rows(f"SELECT {columns} FROM {table} WHERE {column} IN ({marks(keys)})", *keys)

    def recurring(self) -> list[Row]:
        return json.loads((self.folder / RECURRING).read_bytes())


def connect(database: Path | str = ":memory:") -> duckdb.DuckDBPyConnection:
    options: dict[str, Any] = {"autoinstall_known_extensions": False}  # nothing is downloaded
    connection = duckdb.connect(database, config=options)
    connection.execute("SET enable_progress_bar = false")
    return connection


def view(connection: duckdb.DuckDBPyConnection, name: str, file: Path) -> None:
    connection.read_parquet(glob.escape(str(file))).create_view(name)


def marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))
