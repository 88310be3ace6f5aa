"""Documents in a column: JSON, CSV, TSV and Parquet."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.corpus.delimited import column_key, read_table
from eventlm.corpus.json_objects import json_objects
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Malformed, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable
from eventlm.corpus.sources import damaged
from eventlm.corpus.unpacking import check_expansion


def read_json(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    has_columns = False
    for found in json_objects(source, settings.text_column):
        if isinstance(found, Malformed):
            yield found
            continue
        try:
            text, identifier = _columns(found.fields, settings)
            has_columns = True
        except ValueError as error:
            if not has_columns and settings.on_error == "stop":
                raise Unsuitable(source.name, str(error)) from error
            yield found.malformed(source, f"this record {error}")
            continue
        record = _document(source, found.number, found.fields[text], found.fields.get(identifier))
        yield found.malformed(source, record.reason) if isinstance(record, Malformed) else record


def read_delimited(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    is_tsv = settings.format == "tsv" or source.suffix == ".tsv"
    header, rows = read_table(source, settings.text_column, "\t" if is_tsv else ",")
    if settings.format == "auto" and header[:4] == ["confidence", "arg1", "rel", "arg2"]:
        raise Unsuitable(
            source.name,
            "is Ollie's output. Set corpus.format (--format) to ollie for its triples, or to tsv "
            "to extract from its sentences anew",
        )
    text, identifier = _file_columns(source, header, settings)
    for row in rows:
        if isinstance(row, Malformed):
            yield row
            continue
        number, cells = row
        named = dict(zip(header, cells, strict=False))
        if text in named:
            yield _document(source, number, named[text], named.get(identifier or ""))
        else:
            yield source.malformed(number, f"{len(cells)} cells under a header of {len(header)}")


def read_parquet(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    try:
        table = pq.ParquetFile(source.stream, pre_buffer=False, buffer_size=1 << 20)
        text, identifier = _file_columns(source, table.schema_arrow.names, settings)
        for group in map(table.metadata.row_group, range(table.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                if column.path_in_schema in (text, identifier):
                    check_expansion(column.total_uncompressed_size, column.total_compressed_size)
        batches = table.iter_batches(256, columns=[text, identifier] if identifier else [text])
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            yield _document(source, number, row[text], row.get(identifier))
    except pa.ArrowException as error:
        yield damaged(source.name, error)


def _document(source: Source, line: int, text: object, identifier: object) -> Record:
    if text is None:
        text = ""
    if not isinstance(text, str):
        return source.malformed(line, f"the text column holds {type(text).__name__}, not text")
    if len(text) > MAX_RECORD_CHARACTERS:
        return source.malformed(line, TOO_LONG)
    name = "" if identifier is None else str(identifier).strip()
    try:
        source.check_decoded(text + name)
    except ValueError as error:
        return source.malformed(line, error)
    return Document(name or f"{source.label}:{line}", text.replace("\r\n", "\n"))


def _file_columns(
    source: Source, names: Iterable[str], settings: ReaderSettings
) -> tuple[str, str | None]:
    try:
        return _columns(names, settings)
    except ValueError as error:
        raise Unsuitable(source.name, str(error)) from error


def _columns(names: Iterable[str], settings: ReaderSettings) -> tuple[str, str | None]:
    """The file's own spelling of the text column, and of the id column if it has one."""
    names = list(names)

    def find(wanted: str, setting: str) -> str:
        matches = [name for name in names if column_key(name) == column_key(wanted)]
        if len(matches) > 1 and matches.count(wanted) == 1:
            return wanted
        if len(matches) > 1:
            raise ValueError(f'has {len(matches)} columns called "{wanted}". Rename all but one')
        if not matches:
            listed = ", ".join(name.strip()[:40] for name in names[:20])
            raise ValueError(
                f'has no column "{wanted}" (it has: {listed}). '
                f"Set corpus.{setting} in params.yaml (--{setting.replace('_', '-')})"
            )
        return matches[0]

    text = find(settings.text_column, "text_column")
    if settings.id_column:
        return text, find(settings.id_column, "id_column")
    return text, next((name for name in names if column_key(name) == "id"), None)
