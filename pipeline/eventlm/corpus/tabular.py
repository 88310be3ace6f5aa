"""Documents in a column: JSON, CSV, TSV and Parquet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.corpus.delimited import Row, column_key, read_table
from eventlm.corpus.json_objects import json_objects
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Malformed, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable
from eventlm.corpus.sources import damaged
from eventlm.corpus.unpacking import check_expansion

_SPREADSHEET_ERRORS = frozenset("#N/A #NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #SPILL!".split())


class Columns(NamedTuple):
    """The text and id columns' names, as the file spells them."""

    texts: list[str]
    identifier: str | None


def read_json(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    has_columns = False
    for found in json_objects(source, settings.text_columns[0]):
        if isinstance(found, Malformed):
            yield found
            continue
        try:
            columns = _columns(source, found.fields, settings, may_lack_some=has_columns)
            has_columns = True
        except Unsuitable as error:
            if not has_columns and settings.on_error == "stop":
                raise
            yield found.malformed(source, f"this record {error.fact}")
            continue
        record = _document(source, found.number, found.fields, columns)
        yield found.malformed(source, record.reason) if isinstance(record, Malformed) else record


def read_delimited(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    is_tsv = settings.format == "tsv" or source.suffix == ".tsv"
    header, rows = read_table(source, settings.text_columns[0], "\t" if is_tsv else ",")
    if settings.format == "auto" and header[:4] == ["confidence", "arg1", "rel", "arg2"]:
        raise Unsuitable(
            source.name,
            "is Ollie's output. Set corpus.format (--format) to ollie for its triples, or to tsv "
            "to extract from its sentences anew",
        )
    yield from rows_as_documents(source, header, rows, settings)


def rows_as_documents(
    source: Source, header: list[str], rows: Iterable[Row | Malformed], settings: ReaderSettings
) -> Iterator[Record]:
    columns = _columns(source, header, settings)
    names = _distinct(header, columns)
    for row in rows:
        if isinstance(row, Malformed):
            yield row
            continue
        number, cells = row
        cells = ["" if cell.strip() in _SPREADSHEET_ERRORS else cell for cell in cells]
        named = dict(zip(names, cells, strict=False))
        if any(text in named for text in columns.texts):
            yield _document(source, number, named, columns)
        else:
            yield source.malformed(number, f"{len(cells)} cells under a header of {len(header)}")


def _distinct(header: list[str], columns: Columns) -> list[str]:
    """A second column called "state" becomes "state (2)"."""
    uses, names = Counter[str](), list[str]()
    for name in header:
        uses[key := column_key(name)] += 1
        is_chosen = name in (*columns.texts, columns.identifier) and name not in names
        names.append(name if is_chosen or uses[key] == 1 or not key else f"{name} ({uses[key]})")
    return names


def read_parquet(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    try:
        table = pq.ParquetFile(source.stream, pre_buffer=False, buffer_size=1 << 20)
        columns = _columns(source, table.schema_arrow.names, settings)
        for group in map(table.metadata.row_group, range(table.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                check_expansion(column.total_uncompressed_size, column.total_compressed_size)
        # Columns of images and embeddings are left unread.
        names = [f.name for f in table.schema_arrow if f.name in columns.texts or _is_plain(f.type)]
        batches = table.iter_batches(256, columns=list(dict.fromkeys(names)))
        renamed = (each.rename_columns(_distinct(each.schema.names, columns)) for each in batches)
        for number, row in enumerate((row for each in renamed for row in each.to_pylist()), 1):
            yield _document(source, number, row, columns)
    except pa.ArrowException as error:
        yield damaged(source.name, error)


def _is_plain(kind: pa.DataType) -> bool:
    is_vector = pa.types.is_nested(kind) and "float" in str(kind).replace("double", "float")
    return "binary" not in str(kind) and not is_vector


def _document(source: Source, line: int, row: Mapping[str, Any], columns: Columns) -> Record:
    # pandas writes a missing text as NaN, which alone is not equal to itself.
    texts = [text for name in columns.texts if (text := row.get(name)) is not None and text == text]
    if odd := [text for text in texts if not isinstance(text, str)]:
        return source.malformed(line, f"the text column holds {type(odd[0]).__name__}, not text")
    text = "\n\n".join(filter(None, texts))
    if len(text) > MAX_RECORD_CHARACTERS:
        return source.malformed(line, TOO_LONG)
    identifier = row.get(columns.identifier) if columns.identifier else None
    name = "" if identifier is None or identifier != identifier else str(identifier).strip()
    metadata = {
        key.strip().encode(errors="replace").decode(): value
        for key, value in row.items()
        if key.strip() and key not in columns.texts and key != columns.identifier
    }
    kept = Document(name or f"{source.label}:{line}", text.replace("\r\n", "\n"), metadata=metadata)
    return source.parsed(line, text + name, lambda _: kept)  # unless it does not decode


def _columns(
    source: Source, names: Iterable[str], settings: ReaderSettings, may_lack_some: bool = False
) -> Columns:
    """`may_lack_some` allows some text columns to be missing, as in a later JSON record."""
    names = list(names)
    keys = list(map(column_key, names))

    def find(wanted: str, setting: str) -> str:
        matches = [name for name, key in zip(names, keys, strict=True) if key == column_key(wanted)]
        if matches.count(wanted) == 1:
            return wanted
        if len(matches) == 1:
            return matches[0]
        listed = ", ".join(name.strip()[:40] for name in names[:20])
        raise Unsuitable(
            source.name,
            f'has {len(matches)} columns called "{wanted}". Rename all but one'
            if matches
            else f'has no column "{wanted}" (it has: {listed}). '
            f"Set corpus.{setting} in params.yaml (--{setting.replace('_', '-')})",
        )

    held = [name for name in settings.text_columns if column_key(name) in keys and may_lack_some]
    texts = [find(name, "text_column") for name in held or settings.text_columns]
    if settings.id_column:
        return Columns(texts, find(settings.id_column, "id_column"))
    return Columns(texts, names[keys.index("id")] if "id" in keys else None)
