"""A shard: a run of documents that any worker, anywhere, turns into the same tables."""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from eventlm.corpus.census import Kept
from eventlm.events import Event
from eventlm.extraction.documents import (
    Passage,
    ReadSentence,
    Tally,
    as_given,
    passages_of,
    read_documents,
)
from eventlm.extraction.mentions import MENTIONS, SENTENCES, Origin, mention_rows, table_of
from eventlm.extraction.parse_store import key_of
from eventlm.extraction.parser import Pipeline
from eventlm.extraction.parsing import Parser, load_parser
from eventlm.extraction.result_store import Entries
from eventlm.jobs import GARBAGE_OBJECTS
from eventlm.provenance import check_worker, code_fingerprint

SHARD_CHARACTERS = 200_000  # a few seconds of parsing: little is lost in a crash
MAX_NEW_STRINGS = 30_000  # spaCy keeps every word that it meets, so the parser is renewed
_worker = threading.local()


class Entry(NamedTuple):
    origin: Origin
    passages: list[Passage]
    events: Sequence[Event]  # ready-made


class Tables(NamedTuple):
    mentions: pa.Table
    sentences: pa.Table
    tally: Tally
    parses: Entries  # those that are new


@dataclass(frozen=True)
class Job:
    """Everything but the documents that decides a shard's mentions."""

    parser: Path
    min_confidence: float
    code: str = field(default_factory=lambda: code_fingerprint(process_shard))


def make_shards(census: Iterable[Kept]) -> Iterator[list[Entry]]:
    """Where a shard ends depends on the corpus alone, never on the number of workers."""
    shard: list[Entry] = []
    size = 0
    for number, document, _, copy_of, _, split_hash in census:
        origin = Origin(document.id, number, split_hash, document.split, copy_of is not None)
        shard.append(Entry(origin, passages_of(document), document.events))
        if (size := size + len(document.content)) >= SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def keys_of(shard: list[Entry]) -> list[bytes]:
    return [key_of(*piece) for entry in shard for own in entry.passages for piece in own.pieces]


def process_shard(job: Job, shard: list[Entry], stored: Entries) -> Tables:
    check_worker(process_shard, job.code)
    gc.set_threshold(GARBAGE_OBJECTS)
    tally, entries = Tally(), dict(stored)
    read: dict[Origin, list[ReadSentence]] = {}
    for is_copy in (False, True):  # in this order, so that a copy finds its parses in `entries`
        if own := {
            o: passages for o, passages, events in shard if not events and o.copy == is_copy
        }:
            parser, texts = _parser(job.parser), list(own.values())
            found = read_documents(parser, texts, entries, tally, job.min_confidence)
            read.update(zip(own, found, strict=True))
    mentions, sentences = [], []
    for origin, _, events in shard:
        tally.read["extractions"] += len(events)
        for sentence in [as_given(events)] if events else read[origin]:
            mentions += mention_rows(origin, sentence.number, sentence.mentions)
            if sentence.text is not None:
                sentences.append((*origin[:2], sentence.number, sentence.text))
    tally.read.update(documents=len(shard), mentions=len(mentions))
    new = {key: entry for key, entry in entries.items() if stored.get(key) is not entry}
    return Tables(table_of(mentions, MENTIONS), table_of(sentences, SENTENCES), tally, new)


def _parser(folder: Path) -> Parser:
    """One parser a thread, kept from shard to shard."""
    parser = getattr(_worker, "parser", None)
    if parser is None or parser.pipeline.folder != folder:
        parser = load_parser(folder)
    elif parser.pipeline.new_strings > MAX_NEW_STRINGS:
        parser = parser._replace(pipeline=Pipeline(folder))
    else:
        return parser
    _worker.parser = parser
    gc.collect()  # a pipeline is full of cycles: free it before its successor loads
    return parser
