"""Versioned Parquet tables: reading, writing, and the two schemas that most stages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.errors import UserError
from eventlm.files import atomic

FORMAT_VERSION = 1
SPLITS = ("train", "dev", "test")
SLOTS = ("verb", "subject", "object", "preposition")

_EVENT_FIELDS = [
    ("sentence", pa.int32()),
    ("position", pa.int32()),
    *((slot, pa.string()) for slot in SLOTS),
]


def table_schema(name: str, fields: list[tuple[str, pa.DataType]]) -> pa.Schema:
    return pa.schema(fields, {"eventlm.table": name, "eventlm.version": str(FORMAT_VERSION)})


EVENTS = table_schema(
    "events",
    [
        ("document", pa.string()),
        ("document_number", pa.int64()),  # users' ids may repeat; this never does
        ("text_hash", pa.uint64()),
        ("split", pa.string()),  # set only when the corpus came already split
        *_EVENT_FIELDS,
        ("negated", pa.bool_()),
        ("particle", pa.string()),
        ("conjunct", pa.bool_()),
        ("long_relation", pa.bool_()),
    ],
)
SEQUENCES = table_schema(
    "sequences",
    [
        ("document", pa.string()),
        ("document_number", pa.int64()),
        ("events", pa.list_(pa.struct(_EVENT_FIELDS))),
    ],
)


@contextmanager
def table_writer(path: Path, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
    with atomic(path) as draft, pq.ParquetWriter(draft, schema, compression="zstd") as writer:
        yield writer


def write_table(path: Path, table: pa.Table) -> None:
    with table_writer(path, table.schema) as writer:
        writer.write_table(table)


def open_table(path: Path, schema: pa.Schema) -> pq.ParquetFile:
    kind = schema.metadata[b"eventlm.table"]
    if not path.is_file():
        raise UserError(f"{path} does not exist. Run `dvc repro` to build it.")
    try:
        table = pq.ParquetFile(path, pre_buffer=False)
    except pa.ArrowException as error:
        raise UserError(f"{path} is not a readable Parquet file: {error}") from error
    metadata = table.schema_arrow.metadata or {}
    if metadata.get(b"eventlm.table") != kind:
        raise UserError(f"{path} is not an eventlm {kind.decode()} table.")
    if (version := int(metadata[b"eventlm.version"])) > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {version}, and this eventlm reads up to "
            f"{FORMAT_VERSION}. Upgrade eventlm."
        )
    return table
