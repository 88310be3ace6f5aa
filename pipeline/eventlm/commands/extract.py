"""`eventlm extract`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import ValidationError

from eventlm.corpus.settings import Format, ReaderSettings
from eventlm.errors import UserError
from eventlm.events import NULL
from eventlm.settings import explain

if TYPE_CHECKING:
    from eventlm.extraction.shards import Tables

SHOWN = "document sentence verb subject object preposition negated particle status".split()
SHOWN_WITH_ALL = """lemma passive alleged subject_phrase object_phrase subject_referent
    object_referent text""".split()


def extract(
    paths: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Files, folders or archives.")
    ],
    format: Annotated[Format, typer.Option(help="auto goes by each file's name.")] = "auto",
    filters: Annotated[
        bool,
        typer.Option("--filter/--no-filter", help="Drop what the papers drop, and negated events."),
    ] = True,
    every: Annotated[
        bool,
        typer.Option("--all", help="Every mention, unfiltered, with its phrases and sentence."),
    ] = False,
    text_column: Annotated[
        list[str] | None, typer.Option(help="Default: text. Repeat it to read several, in order.")
    ] = None,
    id_column: str | None = None,
    encoding: str = "utf-8",
    min_confidence: Annotated[float, typer.Option(help="For other tools' triples.")] = 0.0,
    skip_errors: Annotated[bool, typer.Option(help="List malformed records and go on.")] = False,
    parser: Annotated[
        str | None, typer.Option(help="A spaCy pipeline's name or folder. Default: the project's.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    stats: Annotated[bool, typer.Option(help="Print counts by reason to standard error.")] = False,
) -> None:
    """Print the events of a corpus as JSON Lines."""
    from eventlm.corpus.census import Account, census_of
    from eventlm.corpus.reader import read_corpus
    from eventlm.corpus.records import Malformed
    from eventlm.extraction.documents import Tally
    from eventlm.extraction.engines import engine
    from eventlm.extraction.ingest import run_shards, statistics, summary
    from eventlm.extraction.shards import Job, make_shards
    from eventlm.fetch.pipelines import find_pipeline
    from eventlm.prepare.filters import with_drops
    from eventlm.project.params import project_parser

    try:
        corpora = [
            ReaderSettings(
                path=str(path),
                format=format,
                text_column=text_column or "text",
                id_column=id_column,
                encoding=encoding,
                min_confidence=min_confidence,
                on_error="skip" if skip_errors else "stop",
            )
            for path in paths
        ]
    except ValidationError as error:
        raise UserError(f"Correct these options:\n{explain(error, ReaderSettings)}") from error
    dropped: Counter[str] = Counter()
    account, tally = Account(), Tally()

    def on_skip(record: Malformed) -> None:
        account.skip(record)
        print(f"skipped {record}", file=sys.stderr)

    read = chain.from_iterable(read_corpus(settings, on_skip) for settings in corpora)
    job = Job(find_pipeline(parser or project_parser()), min_confidence)
    with census_of(read, account) as census:
        opening = list(islice(shards := make_shards(census), 2))
        with engine(workers if opening[1:] else 1) as pool:  # one shard is not worth processes
            for tables in run_shards(job, chain(opening, shards), pool):
                tally.add(tables.tally)
                for row in _mentions(tables) if every else _events(tables, filters, dropped):
                    print(json.dumps(row))
    counted = with_drops(statistics(account, tally), dropped)
    if stats:
        print(json.dumps(counted, indent=2), file=sys.stderr)
    elif account.dropped:
        print(summary(counted["documents"], "--stats gives all counts."), file=sys.stderr)
    if not stats and not counted["events"]["kept"]:
        names = ", ".join(map(str, paths))
        print(f"warning: {names} gave no events. --stats shows what was dropped.", file=sys.stderr)


def _events(tables: "Tables", filters: bool, dropped: Counter[str]) -> Iterator[dict[str, Any]]:
    from eventlm.prepare.filters import judge
    from eventlm.prepare.form import EventForm

    for row in (
        judge(tables.mentions, EventForm(referents=False)).select([*SHOWN, "reason"]).to_pylist()
    ):
        reason = row.pop("reason") or ("negated" if row["negated"] else None)
        if not filters:
            reason = "no_object" if reason and row["object"] == NULL else None
        if reason:
            dropped[reason] += 1
        else:
            yield row


def _mentions(tables: "Tables") -> Iterator[dict[str, Any]]:
    texts = {(s["document_number"], s["sentence"]): s["text"] for s in tables.sentences.to_pylist()}
    for row in tables.mentions.to_pylist():
        row["negated"], row["alleged"] = row["status"] == "negated", bool(row["alleged"])
        row["text"] = texts.get((row["document_number"], row["sentence"]))
        yield {key: row[key] for key in (*SHOWN, *SHOWN_WITH_ALL)}
