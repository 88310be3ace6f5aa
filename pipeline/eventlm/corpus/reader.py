"""Any corpus as a stream of documents."""

from collections.abc import Callable, Iterator
from pathlib import Path

from eventlm.corpus import ldc, openie, plain, tabular
from eventlm.corpus.records import Document, Malformed, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.sources import DAMAGE, Source, Unreadable, damaged, sources
from eventlm.errors import UserError

READERS: dict[str, Callable[[Source, ReaderSettings], Iterator[Record]]] = {
    "text": plain.read_text,
    "sentences": plain.read_sentences,
    "sequences": plain.read_sequences,
    "jsonl": tabular.read_jsonl,
    "csv": tabular.read_delimited,
    "tsv": tabular.read_delimited,
    "parquet": tabular.read_parquet,
    "nitf": ldc.read_nitf,
    "gigaword": ldc.read_gigaword,
    "ollie": openie.read_ollie,
    "openie": openie.reader_of(openie.parse_openie),
    "reverb": openie.reader_of(openie.parse_reverb),
    "stanford": openie.reader_of(openie.parse_stanford),
    "stonybrook_tuples": openie.reader_of(openie.parse_stonybrook_tuple),
    "stonybrook_documents": openie.reader_of(openie.parse_stonybrook_document),
}
FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".xml": "nitf",
    ".sgml": "gigaword",
}


def read_corpus(
    settings: ReaderSettings, on_skip: Callable[[Malformed], None]
) -> Iterator[Document]:
    """A malformed record stops the run or, under `on_error: skip`, goes to `on_skip`."""
    for record in _records(settings):
        if isinstance(record, Document):
            yield record
        elif settings.on_error == "skip":
            on_skip(record)
        else:
            raise UserError(
                f"{record}. To leave such records out, set corpus.on_error to skip (--skip-errors)."
            )


def _records(settings: ReaderSettings) -> Iterator[Record]:
    is_empty = True
    for source in sources(Path(settings.path), settings.encoding):
        is_empty = False
        if isinstance(source, Malformed):
            yield source
            continue
        try:
            yield from READERS[_format(source, settings)](source, settings)
        except Unreadable as error:
            yield source.malformed(error.record.line, f"{error.record.reason} (reading ends here)")
        except DAMAGE as error:
            yield damaged(source.name, error)
    if is_empty:
        raise UserError(f"{settings.path} holds no files. Check corpus.path in params.yaml.")


def _format(source: Source, settings: ReaderSettings) -> str:
    if settings.format != "auto":
        return settings.format
    if source.suffix not in FORMAT_OF_SUFFIX:
        raise UserError(
            f"The name of {source.name} does not tell its format. Move it away, or set "
            f"corpus.format (--format) to one of: {', '.join(READERS)}."
        )
    return FORMAT_OF_SUFFIX[source.suffix]
