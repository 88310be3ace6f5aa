"""A vector for each event that happened and for each document, made by the workers once."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from eventlm.encoder import CHECKSUMS, WIDTH, downloaded
from eventlm.extraction.engines import Engine
from eventlm.extraction.result_store import ResultStore
from eventlm.files import atomic_folder, fingerprint
from eventlm.jobs import progress_bar
from eventlm.lexicon.similarity import unit
from eventlm.provenance import code_fingerprint
from eventlm.scripts.index import meanings
from eventlm.scripts.index.events import NOWHERE, events_in
from eventlm.scripts.index.meanings import Request, as_bytes, from_bytes, meaning_of

EVENT_VECTORS, DOCUMENT_VECTORS = "event_vectors.bin", "document_vectors.bin"
BATCH_REQUESTS = 500  # about a second of work
PIECE_CHARACTERS = 700  # of a sentence that may be longer than the encoder reads


def vector_store(folder: Path, corpus: str = "") -> ResultStore:
    made_by = fingerprint(code_fingerprint(meanings.encoded), version("onnxruntime"))
    return ResultStore(folder / "embeddings.sqlite", made_by, corpus)


def write_embeddings(
    mentions: Path, sentences: Path, engine: Engine, store: ResultStore, folder: Path
) -> None:
    """Rows of bytes: events in the order of `events_in`, and documents by their numbers."""
    for name in CHECKSUMS:  # here, so that a failure is reported once
        downloaded(name)
    total = int(pq.read_table(mentions, columns=["document_number"])[0][-1].as_py()) + 1
    with (
        atomic_folder(folder) as draft,
        (draft / EVENT_VECTORS).open("wb") as out,
        progress_bar(total) as show,
    ):
        documents = np.memmap(draft / DOCUMENT_VECTORS, np.int8, "w+", shape=(total, WIDTH))
        for events, _ in events_in(mentions):
            if len(events := events[events.is_happening]):
                vectors, contexts = _embedded(events, _texts_of(events, sentences), engine, store)
                out.write(as_bytes(vectors).tobytes())
                is_first = ~events.duplicated(["document", "sentence"]).to_numpy()
                numbers, starts = np.unique(events.document, return_index=True)
                # Its events and its sentences count alike.
                sums = (np.add.reduceat(v, starts) for v in (vectors, contexts * is_first[:, None]))
                documents[numbers] = as_bytes(unit(sum(map(unit, sums), np.zeros(WIDTH))))
                show(int(numbers[-1]) + 1, "Embedding")
        documents.flush()
        show(total, "Embedding")


def _texts_of(events: pd.DataFrame, sentences: Path) -> list[str]:
    """Each event's sentence, or "" where the corpus has none."""
    first, last = events.document.min(), events.document.max()
    within = [("document_number", ">=", first), ("document_number", "<=", last)]
    table = pq.read_table(
        sentences, columns=["document_number", "sentence", "text"], filters=within
    )
    texts = {(d, n): text for d, n, text in zip(*table.to_pydict().values(), strict=True)}
    return [texts.get(place, "") for place in zip(events.document, events.sentence, strict=True)]


def _embedded(
    events: pd.DataFrame, texts: list[str], engine: Engine, store: ResultStore
) -> tuple[np.ndarray, np.ndarray]:
    """Each event's meaning, and its sentence's vector."""
    contexts, phrases = list(_contexts(events, texts)), [*map(Request, events.phrase)]
    found = _answers({*phrases, *(request for request, _ in contexts)}, engine, store)
    verbs = np.array([found[request][row] for request, row in contexts])
    sentences = np.array([found[request][0] for request, _ in contexts], np.float32)
    return meaning_of(verbs, np.array([found[each][0] for each in phrases])), unit(sentences)


def _contexts(events: pd.DataFrame, texts: list[str]) -> Iterator[tuple[Request, int]]:
    """For each event, the request that has its verb, and the verb's row in the answer."""
    pieces = events.start // PIECE_CHARACTERS
    places = list(zip(events.document, events.sentence, pieces, strict=True))
    offsets = pieces * PIECE_CHARACTERS
    spans = list(zip(events.start - offsets, events.end - offsets, strict=True))
    verbs: dict[tuple[int, ...], list[tuple[int, int]]] = {}
    for place, span in zip(places, spans, strict=True):
        verbs.setdefault(place, []).append(span)
    for place, span, text, phrase in zip(places, spans, texts, events.phrase, strict=True):
        if place[-1] == NOWHERE or not text:  # a ready-made event has only its phrase
            yield Request(phrase), 0
        else:
            piece = text[place[-1] * PIECE_CHARACTERS :][: 2 * PIECE_CHARACTERS]
            yield Request(piece, tuple(verbs[place])), 1 + verbs[place].index(span)


def _answers(
    requests: Iterable[Request], engine: Engine, store: ResultStore
) -> dict[Request, np.ndarray]:
    keys = {request: request.key for request in requests}
    found = store.get(keys.values())
    new = [request for request, key in keys.items() if key not in found]
    batches = [new[n : n + BATCH_REQUESTS] for n in range(0, len(new), BATCH_REQUESTS)]
    job = partial(meanings.encode_batch, code_fingerprint(meanings.encoded))
    for entries in engine.executor.map(job, batches):
        store.add(entries)
        found |= entries
    return {request: from_bytes(found[key]) for request, key in keys.items()}
