"""A shard: a run of documents that any worker, anywhere, turns into the same tables."""

from __future__ import annotations

import gc
import hashlib
import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from eventlm.corpus.normalise import text_hash
from eventlm.corpus.records import Document
from eventlm.errors import UserError
from eventlm.events import format_sequence
from eventlm.extraction.documents import Tally, read_documents
from eventlm.extraction.mentions import MENTIONS, SENTENCES, Origin, mention_rows, table_of
from eventlm.extraction.parser import Parser, load_parser
from eventlm.files import fingerprint
from eventlm.provenance import code_of

SHARD_CHARACTERS = 200_000  # a few seconds of parsing: little to lose, and even work for all
MAX_NEW_STRINGS = 30_000  # spaCy keeps every word that it meets, so the parser is renewed
_TALLY_KEY = b"eventlm.tally"
_worker = threading.local()


class Entry(NamedTuple):
    number: int
    text_hash: int
    document: Document


class Tables(NamedTuple):
    mentions: pa.Table  # with the tally in its metadata
    sentences: pa.Table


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
            shard.append(Entry(number, digest, document))
            if (size := size + len(text)) >= SHARD_CHARACTERS:
                yield shard
                shard, size = [], 0
    if shard:
        yield shard


def shard_name(shard: list[Entry]) -> str:
    """Named by content, so that an edited corpus never picks up a stale shard."""
    return hashlib.sha256(repr(shard).encode()).hexdigest()[:32]


def process_shard(job: Job, shard: list[Entry]) -> Tables:
    if job.code != code_fingerprint():
        raise UserError("A worker has other eventlm code than this project. Install the same.")
    documents = [entry.document for entry in shard]
    parser = None if all(document.events for document in documents) else _parser(job.parser)
    tally = Tally()
    mentions, sentences = [], []
    read = read_documents(parser, documents, tally, job.min_confidence)
    for (number, digest, document), found in zip(shard, read, strict=True):
        origin = Origin(document.id, number, digest, document.split)
        for sentence in found:
            mentions += mention_rows(origin, sentence.number, sentence.mentions)
            if sentence.text is not None:
                sentences.append((document.id, number, sentence.number, sentence.text))
    tally.read["mentions"] = len(mentions)
    schema = MENTIONS.with_metadata({**MENTIONS.metadata, _TALLY_KEY: json.dumps(vars(tally))})
    return Tables(table_of(mentions, schema), table_of(sentences, SENTENCES))


def tally_of(tables: Tables) -> Tally:
    stored = json.loads(tables.mentions.schema.metadata[_TALLY_KEY])
    return Tally(Counter(stored["read"]), Counter(stored["dropped"]))


def _content(document: Document) -> str:
    if document.events:
        return format_sequence(document.events)
    return document.text or " ".join(
        sentence.text or " ".join(" ".join(triple[:3]) for triple in sentence.triples or ())
        for sentence in document.sentences
    )


def _parser(folder: Path) -> Parser:
    """One parser a thread, kept from shard to shard."""
    if getattr(_worker, "folder", None) != folder or _strings(_worker.parser) > _worker.limit:
        _worker.folder = _worker.parser = None
        gc.collect()  # a pipeline is full of cycles: free it before its successor loads
        _worker.parser = load_parser(folder)
        _worker.folder, _worker.limit = folder, _strings(_worker.parser) + MAX_NEW_STRINGS
    return _worker.parser


def _strings(parser: Parser) -> int:
    return len(parser.nlp.vocab.strings)
