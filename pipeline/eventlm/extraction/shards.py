"""A shard: a run of documents that any worker, anywhere, turns into the same tables."""

from __future__ import annotations

import gc
import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from eventlm.corpus.normalise import text_hash
from eventlm.corpus.records import Document
from eventlm.errors import UserError
from eventlm.events import Event, format_sequence
from eventlm.extraction.documents import (
    Passage,
    ReadSentence,
    Tally,
    as_given,
    passages_of,
    read_documents,
)
from eventlm.extraction.mentions import MENTIONS, SENTENCES, Origin, mention_rows, table_of
from eventlm.extraction.parse_store import Entries, key_of
from eventlm.extraction.parser import Pipeline
from eventlm.extraction.parsing import Parser, load_parser
from eventlm.files import fingerprint
from eventlm.provenance import code_of

SHARD_CHARACTERS = 200_000  # a few seconds of parsing: little to lose, and even work for all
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
    code: str


@cache
def code_fingerprint() -> str:
    return fingerprint(json.dumps(code_of(process_shard)))


def make_shards(documents: Iterable[Document], counts: Counter[str]) -> Iterator[list[Entry]]:
    """Where a shard ends depends on the corpus alone, never on the number of workers."""
    seen: set[int] = set()
    shard: list[Entry] = []
    size = 0
    for number, document in enumerate(documents):
        counts["read"] += 1
        text = _content(document)
        digest = text_hash(text)
        if document.drop_reason:
            counts[document.drop_reason] += 1
        elif not text.strip():
            counts["empty"] += 1
        elif digest in seen:
            counts["duplicate"] += 1
        else:
            # A ready-made sequence that recurs is data, not a copied article.
            if not document.events:
                seen.add(digest)
            origin = Origin(document.id, number, digest, document.split)
            shard.append(Entry(origin, passages_of(document), document.events))
            if (size := size + len(text)) >= SHARD_CHARACTERS:
                yield shard
                shard, size = [], 0
    if shard:
        yield shard


def keys_of(shard: list[Entry]) -> list[bytes]:
    return [key_of(*piece) for entry in shard for own in entry.passages for piece in own.pieces]


def process_shard(job: Job, shard: list[Entry], stored: Entries) -> Tables:
    if job.code != code_fingerprint():
        raise UserError("A worker has other eventlm code than this project. Install the same.")
    tally, entries = Tally(), dict(stored)
    read: Iterator[list[ReadSentence]] = iter(())
    if texts := [entry.passages for entry in shard if not entry.events]:
        read = read_documents(_parser(job.parser), texts, entries, tally, job.min_confidence)
    mentions, sentences = [], []
    for origin, _, events in shard:
        tally.read["extractions"] += len(events)
        for sentence in [as_given(events)] if events else next(read):
            mentions += mention_rows(origin, sentence.number, sentence.mentions)
            if sentence.text is not None:
                sentences.append((*origin[:2], sentence.number, sentence.text))
    tally.read["mentions"] = len(mentions)
    new = {key: entry for key, entry in entries.items() if stored.get(key) is not entry}
    return Tables(table_of(mentions, MENTIONS), table_of(sentences, SENTENCES), tally, new)


def _content(document: Document) -> str:
    if document.events:
        return format_sequence(document.events)
    return document.text or " ".join(
        sentence.text or " ".join(" ".join(triple[:3]) for triple in sentence.triples or ())
        for sentence in document.sentences
    )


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
