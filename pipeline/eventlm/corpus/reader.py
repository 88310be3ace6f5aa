"""Any corpus as a stream of documents."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePosixPath

from eventlm.corpus.formats import PROSE_FORMATS, READERS, TABLE_FORMATS, format_of
from eventlm.corpus.news_exports import articles_of
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Malformed, Record
from eventlm.corpus.repair import repaired
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable, Unsuitable
from eventlm.corpus.sources import damaged, sources
from eventlm.corpus.spool import Spool
from eventlm.corpus.survey import Survey
from eventlm.corpus.unpacking import DAMAGE
from eventlm.errors import UserError

_SKIP_ADVICE = "set corpus.on_error to skip (--skip-errors)"


def read_corpus(
    settings: ReaderSettings, on_skip: Callable[[Malformed], None], scratch: Path | None = None
) -> Iterator[Document]:
    """A malformed record stops the run or, under `on_error: skip`, goes to `on_skip`.

    What is left out for another reason comes as a document with a `drop_reason`.
    """
    survey = Survey()
    for name, path in _inputs(settings).items():
        first_skipped, has_content = None, False
        strays: list[str] = []
        for record in _records(name, path, settings, strays.append, scratch):
            if isinstance(record, Document):
                has_content = has_content or bool(record.content or record.drop_reason)
                record = survey.judged(record)
                yield replace(record, id=_distinct_id(record.id, name, settings.more))
            elif settings.on_error == "skip":
                first_skipped = first_skipped or record
                on_skip(record)
            else:
                raise UserError(f"{record}. To leave such records out, {_SKIP_ADVICE}.")
        if first_skipped and not has_content:
            raise UserError(f"Every record of {path} was skipped. The first: {first_skipped}.")
        for label in strays:
            yield Document(_distinct_id(label, name, settings.more), drop_reason="stray_file")
    survey.finish()


def _inputs(settings: ReaderSettings) -> dict[str | None, Path]:
    """Each input under its name, which the first lacks. All are checked before any is read."""
    inputs = {None: Path(settings.path)} | {n: Path(path) for n, path in settings.more.items()}
    for name, path in inputs.items():
        if not path.exists():
            raise UserError(f"{path} does not exist. Check {_setting(name)} in params.yaml.")
    return inputs


def _setting(name: str | None) -> str:
    return f"corpus.more.{name}" if name else "corpus.path"


def _distinct_id(own: str, name: str | None, names: Collection[str]) -> str:
    """`name/id`. The first input keeps its ids, unless they could be taken for another's."""
    if name:
        return f"{name}/{own}"
    folder, slash, _ = own.lstrip("/").partition("/")
    return f"/{own}" if slash and folder in names else own


def _records(
    name: str | None,
    path: Path,
    settings: ReaderSettings,
    on_stray: Callable[[str], None],
    scratch: Path | None,
) -> Iterator[Record]:
    is_empty = True
    for source in sources(path, settings.encoding, on_stray):
        is_empty = False
        if isinstance(source, Malformed):
            yield source
            continue
        try:
            yield from _file_records(source, settings, scratch)
        except Unsuitable as error:
            if settings.on_error == "skip":
                yield error.record
            elif source.name == str(path):
                raise
            else:
                raise UserError(f"{error} To leave such files out, {_SKIP_ADVICE}.") from error
        except DAMAGE as error:
            yield damaged(source.name, error)
    if is_empty:
        raise UserError(f"{path} holds no files. Check {_setting(name)} in params.yaml.")


def _file_records(
    source: Source, settings: ReaderSettings, scratch: Path | None
) -> Iterator[Record]:
    name, folder = format_of(source, settings), PurePosixPath(source.label).parent
    records = _repaired_records(name, source, settings)
    for record in joined_by_id(records, source.name, scratch) if name in TABLE_FORMATS else records:
        if isinstance(record, Malformed):
            yield record
            continue
        metadata = {"folder": str(folder), **record.metadata} if folder.name else record.metadata
        document = replace(record, metadata=metadata, is_text_file=name == "text")
        yield from articles_of(document) if name in PROSE_FORMATS else [document]


def _repaired_records(name: str, source: Source, settings: ReaderSettings) -> Iterator[Record]:
    """The records of a file, as far as it can be read."""
    try:
        for record in READERS[name](source, settings):
            if isinstance(record, Document):
                record = replace(record, text=repaired(record.text))
            yield record
    except Unreadable as error:
        yield source.malformed(error.record.line, f"{error.record.reason} (reading ends here)")
    except DAMAGE as error:
        yield damaged(source.name, error)


def joined_by_id(rows: Iterable[Record], file: str, scratch: Path | None) -> Iterator[Record]:
    """One document for each id, as help desks export a case in rows that need not be adjacent."""
    places: dict[str, list[int]] = {}
    with closing(Spool[Document](scratch)) as spool:
        for row in rows:
            if isinstance(row, Malformed):
                yield row
            else:
                places.setdefault(row.id, []).append(spool.append(row))
        for name, own in places.items():
            texts, metadata, size = list[str](), dict[str, object](), 0
            # A row that only repeats the one before it was exported twice.
            for row, _ in groupby(map(spool.__getitem__, own)):
                texts.append(row.text)
                for column, value in row.metadata.items():
                    if metadata.get(column) in (None, ""):
                        metadata[column] = value
                if (size := size + len(row.text)) > MAX_RECORD_CHARACTERS:
                    yield Malformed(file, None, f'in the rows with the id "{name}", {TOO_LONG}')
                    break
            else:
                text = "\n\n".join(filter(None, texts))
                yield Document(name, text, metadata=metadata, rows=len(own))
