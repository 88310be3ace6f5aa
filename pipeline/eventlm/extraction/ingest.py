"""Sharded ingestion: a corpus in, tables of mentions and sentences out."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from eventlm.corpus.census import Account, census_of
from eventlm.corpus.metadata import write_documents
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.extraction.documents import Tally
from eventlm.extraction.engines import Engine
from eventlm.extraction.mentions import MENTIONS, SENTENCES
from eventlm.extraction.parse_store import ParseStore
from eventlm.extraction.shards import Entry, Job, Tables, keys_of, make_shards, process_shard
from eventlm.files import atomic
from eventlm.jobs import progress_bar
from eventlm.tables import table_writer

SHARDS_AHEAD = 3  # for each worker: keeps it busy without reading the corpus into memory
ROW_GROUP = 20_000
SKIPPED = "skipped.txt"


def ingest(
    settings: ReaderSettings,
    parser: Path,
    engine: Engine,
    store: ParseStore,
    folder: Path,
) -> dict[str, Any]:
    """Write three tables and the list of what was left out in `folder`; return what was counted."""
    job = Job(parser.resolve(), settings.min_confidence)
    account, tally = Account(lambda line: print(line, file=listing)), Tally()
    documents = read_corpus(settings, account.skip, store.folder)
    with (
        atomic(folder / SKIPPED) as listing_path,
        listing_path.open("w", encoding="utf-8", errors="backslashreplace") as listing,
        census_of(documents, account, settings.max_document_characters, store.folder) as census,
        _appender(folder / "mentions.parquet", MENTIONS) as add_mentions,
        _appender(folder / "sentences.parquet", SENTENCES) as add_sentences,
        progress_bar(len(census)) as show,
    ):
        for tables in run_shards(job, make_shards(census), engine, store):
            tally.add(tables.tally)
            add_mentions(tables.mentions)
            add_sentences(tables.sentences)
            read = tally.read
            show(read["documents"], f"{read['words']:,} words, {read['mentions']:,} mentions")
        counted = statistics(account, tally)
        if not tally.read["mentions"]:
            listing.flush()
            with listing_path.open(encoding="utf-8") as listed:
                raise _no_events(settings, counted, listed.readline().strip())
        if not account.dropped:  # DVC warns of an empty file
            print("Nothing was skipped.", file=listing)
        write_documents(folder / "documents.parquet", census)
    return counted


@contextmanager
def _appender(path: Path, schema: pa.Schema) -> Iterator[Callable[[pa.Table], None]]:
    """Gathers small tables into row groups that are worth compressing."""
    waiting = schema.empty_table()
    with table_writer(path, schema) as writer:

        def append(table: pa.Table) -> None:
            nonlocal waiting
            waiting = pa.concat_tables([waiting, table])
            if len(waiting) >= ROW_GROUP:
                writer.write_table(waiting)
                waiting = schema.empty_table()

        yield append
        writer.write_table(waiting)


def run_shards(
    job: Job, shards: Iterable[list[Entry]], engine: Engine, store: ParseStore | None = None
) -> Iterator[Tables]:
    """Each shard's tables, in corpus order."""
    pending: deque[Future[Tables]] = deque()

    def finished() -> Tables:
        tables = pending.popleft().result()
        if store and tables.parses:
            store.add(tables.parses)
        return tables

    try:
        for shard in shards:
            stored = store.get(keys_of(shard)) if store else {}
            pending.append(engine.executor.submit(process_shard, job, shard, stored))
            while len(pending) > SHARDS_AHEAD * max(engine.workers(), 1):
                yield finished()
        while pending:
            yield finished()
    except BrokenExecutor as error:
        raise UserError(
            "A parsing process died, most likely out of memory. Lower runtime.workers and run "
            "again: finished parses are kept."
        ) from error


def statistics(account: Account, tally: Tally) -> dict[str, Any]:
    return {
        "documents": account.counted(),
        "words": tally.read["words"],
        "sentences": tally.read["sentences"],
        "mentions": {
            "extracted": tally.read["extractions"],
            "kept": tally.read["mentions"],
            "dropped": dict(sorted(tally.dropped.items())),
        },
    }


def summary(documents: dict[str, Any], listing: str) -> str:
    """An `Account`'s counts in words. `listing` says where to find what was dropped."""
    kept, further = documents["kept"], documents.get("further_parts")
    lines = [f"Kept {kept:,} of {documents['read']:,} document{'s' * (documents['read'] != 1)}"]
    lines[0] += f", in {kept + further:,} parts." if further else "."
    if dropped := documents["dropped"]:
        counts = ", ".join(f"{n:,} {reason.replace('_', ' ')}" for reason, n in dropped.items())
        lines.append(f"Dropped: {counts}. {listing}")
    if rows := documents.get("joined_rows"):
        lines.append(f"Rows joined to an earlier one with the same id: {rows:,}.")
    if copies := documents.get("copies"):
        lines.append(
            f"Copies of an earlier text under another id: {copies:,}. Scripts count each, and "
            "models train on the text once."
        )
    return "\n".join(lines)


def _no_events(settings: ReaderSettings, counted: dict[str, Any], skipped: str) -> UserError:
    drops = {**counted["documents"]["dropped"], **counted["mentions"]["dropped"]}
    detail = "".join(f", {count} dropped as {reason}" for reason, count in drops.items())
    return UserError(
        f"{settings.path} gave no events ({counted['documents']['read']} documents read"
        f"{detail}). Check that it is English prose, and corpus.format and corpus.text_column."
        + (f" The first skipped record: {skipped}." if skipped else "")
    )
