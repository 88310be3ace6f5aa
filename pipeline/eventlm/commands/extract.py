"""`eventlm extract`."""

import json
import sys
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from eventlm.corpus.settings import Format, ReaderSettings
from eventlm.errors import UserError
from eventlm.settings import explain

SHOWN = "document sentence verb subject object preposition negated particle".split()


def extract(
    path: Annotated[Path, typer.Argument(metavar="INPUT", help="A file, folder or archive.")],
    format: Annotated[Format, typer.Option(help="auto goes by each file's name.")] = "auto",
    filters: Annotated[
        bool,
        typer.Option("--filter/--no-filter", help="Drop what the papers drop, and negated events."),
    ] = True,
    text_column: str = "text",
    id_column: str | None = None,
    encoding: str = "utf-8",
    min_confidence: Annotated[float, typer.Option(help="For other tools' triples.")] = 0.0,
    skip_errors: Annotated[bool, typer.Option(help="List malformed records and go on.")] = False,
    parser: Annotated[
        str, typer.Option(help="A spaCy pipeline's name or folder.")
    ] = "en_core_web_sm",
    workers: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    stats: Annotated[bool, typer.Option(help="Print counts by reason to standard error.")] = False,
) -> None:
    """Print the events of a corpus as JSON Lines."""
    from eventlm.corpus.reader import read_corpus
    from eventlm.corpus.records import Malformed
    from eventlm.extraction.documents import Tally
    from eventlm.extraction.engines import engine
    from eventlm.extraction.ingest import run_shards, statistics
    from eventlm.extraction.shards import Job, code_fingerprint, make_shards, tally_of
    from eventlm.fetch.pipelines import find_pipeline

    try:
        settings = ReaderSettings(
            path=str(path),
            format=format,
            text_column=text_column,
            id_column=id_column,
            encoding=encoding,
            min_confidence=min_confidence,
            on_error="skip" if skip_errors else "stop",
        )
    except ValidationError as error:
        raise UserError(f"Correct these options:\n{explain(error, ReaderSettings)}") from error
    documents: Counter[str] = Counter()
    tally = Tally()

    def on_skip(record: Malformed) -> None:
        documents.update(("read", "malformed"))
        print(f"skipped {record}", file=sys.stderr)

    shards = make_shards(read_corpus(settings, on_skip), documents)
    opening = list(islice(shards, 2))  # one shard is not worth starting processes for
    job = Job(find_pipeline(parser), min_confidence, filters, code_fingerprint())
    with engine(workers if len(opening) > 1 else 1) as pool:
        for table in run_shards(job, chain(opening, shards), pool):
            tally.add(tally_of(table))
            for row in table.select(SHOWN).to_pylist():
                if filters and row["negated"]:
                    tally.read["events"] -= 1
                    tally.dropped["negated"] += 1
                else:
                    print(json.dumps(row))
    if stats:
        print(json.dumps(statistics(documents, tally), indent=2), file=sys.stderr)
    elif not tally.read["events"]:
        print(f"warning: {path} gave no events. --stats shows what was dropped.", file=sys.stderr)
