"""From a corpus's tables and their embeddings to a scripts folder's index, a chunk at a time."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from eventlm.corpus.metadata import OWN_COLUMNS
from eventlm.encoder import WIDTH
from eventlm.extraction.mentions import SENTENCES
from eventlm.files import write_json
from eventlm.lexicon.similarity import unit
from eventlm.scripts.index import store
from eventlm.scripts.index.embedding import DOCUMENT_VECTORS, EVENT_VECTORS
from eventlm.scripts.index.events import PLACE, events_in
from eventlm.scripts.index.words import WordCounts, write_words
from eventlm.tables import open_table, write_table

WHITENING = 0.25  # 0.5 would make all directions count alike, and 0 leaves a few to dominate


def write_index(
    mentions: Path, sentences: Path, documents: Path | None, embeddings: Path, folder: Path
) -> None:
    """`documents` is the table of their metadata, which the first release did not write."""
    table = pq.read_table(documents) if documents else _bare_documents(mentions, sentences)
    numbers = table["document_number"].to_numpy()
    vectors = np.zeros((numbers[-1] + 1, WIDTH), np.int8)
    known = np.fromfile(embeddings / DOCUMENT_VECTORS, np.int8).reshape(-1, WIDTH)
    vectors[: len(known)] = known
    names = _distinct(table["document"].to_pylist())
    # A vector's bytes are a hash of what its document says, so any first few are a fair sample.
    hashes = pd.util.hash_array(np.array([row.tobytes().hex() for row in vectors[numbers]], object))
    order = np.lexsort((np.array(names), hashes))
    places = np.zeros(len(vectors), np.int32)
    places[numbers[order]] = np.arange(len(order))

    _write_sentences(sentences, places, folder / "sentences.arrow")
    lines = store.mapped_table(folder / "sentences.arrow")
    counts, alternatives = _write_events(mentions, lines, places, folder)
    write_words(folder, counts, len(order))
    shutil.copy(embeddings / EVENT_VECTORS, folder / store.VECTORS)
    clusters = table["first_in_cluster"] if "first_in_cluster" in table.column_names else numbers
    arrays = store.DocumentArrays(
        _topics(vectors[numbers[order]]),
        vectors[numbers[order]],
        order,
        np.asarray(clusters)[order],
        np.bincount(lines["document"], pc.utf8_length(lines["text"]), len(order)),
    )
    np.savez(folder / store.ARRAYS, **arrays._asdict())
    metadata = table.drop_columns([name for name in OWN_COLUMNS if name in table.column_names])
    metadata = pa.table([pa.array(names), *metadata.columns], ["document", *metadata.column_names])
    write_table(folder / store.DOCUMENTS, metadata.take(order))
    sizes = {file.name: file.stat().st_size for file in sorted(folder.iterdir())}
    manifest = {"version": store.VERSION, "bytes": sizes, "alternatives": alternatives}
    write_json(folder / store.MANIFEST, manifest)


def _bare_documents(*tables: Path) -> pa.Table:
    columns = ["document", "document_number"]
    named = pa.concat_tables(pq.read_table(each, columns=columns) for each in tables)
    return named.group_by(columns).aggregate([]).sort_by("document_number")


def _distinct(names: list[str]) -> list[str]:
    """Ids may repeat, and a count of documents must equal a count of their names."""
    taken, distinct, uses = set(names), [], Counter[str]()
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return distinct


def _topics(vectors: np.ndarray) -> np.ndarray:
    """What sets each document apart from the corpus as a whole."""
    topics, is_known = np.zeros(vectors.shape, np.float16), vectors.any(axis=1)
    if is_known.any():
        centred = unit(vectors[is_known].astype(np.float32))
        centred -= centred.mean(axis=0)
        with threadpool_limits(1):  # beside a busy process, its threads wait seconds for each other
            variances, axes = np.linalg.eigh((centred.T @ centred).astype(float))
        scales = (variances.clip(min=0) + variances.mean() + 1e-6) ** -WHITENING
        topics[is_known] = unit(centred @ ((axes * scales) @ axes.T).astype(np.float32))
    return topics


def _write_sentences(sentences: Path, places: np.ndarray, path: Path) -> None:
    schema = pa.schema({"document": pa.int32(), "sentence": pa.int32(), "text": pa.string()})
    with pa.ipc.new_file(path, schema) as writer:
        for rows in open_table(sentences, SENTENCES).iter_batches():
            documents = places[rows["document_number"].to_numpy()]
            writer.write_table(pa.table([documents, rows["sentence"], rows["text"]], schema=schema))


def _write_events(
    mentions: Path, sentences: pa.Table, places: np.ndarray, folder: Path
) -> tuple[WordCounts, list[tuple[str, str]]]:
    """Also counts words, and the verbs that the text joins by "or"."""
    lines = pd.MultiIndex.from_arrays([sentences[name].to_numpy() for name in PLACE])
    counts = WordCounts()
    joined: Counter[tuple[str, str]] = Counter()
    writers: dict[str, pa.ipc.RecordBatchFileWriter] = {}
    written = embedded = 0
    for events, participants in events_in(mentions):
        events = events.assign(event=written + events.index, document=places[events.document])
        events["line"] = lines.get_indexer(pd.MultiIndex.from_frame(events[PLACE]))
        vectors = embedded + events.is_happening.cumsum() - 1
        events["vector"] = vectors.where(events.is_happening, -1)
        texts = [sentences["text"][line].as_py() if line >= 0 else "" for line in events.line]
        events["text_hash"] = pd.util.hash_array(np.array(texts, object))
        events["text_length"] = np.array([len(text) for text in texts], np.int32)
        after = events.shift(-1)
        for row in np.flatnonzero((after.line == events.line) & (after.start - events.end == 4)):
            if texts[row][events.end[row] :].startswith(" or "):
                joined[events.verb[row], after.verb[row]] += 1
        participants["document"] = events.document.to_numpy()[participants.event]
        participants["event"] += written
        counts.add(events, participants)
        for name, frame in (("events", events), ("participants", participants)):
            table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
            if name not in writers:
                writers[name] = pa.ipc.new_file(folder / f"{name}.arrow", table.schema)
            writers[name].write_table(table)
        written, embedded = written + len(events), embedded + int(events.is_happening.sum())
    for writer in writers.values():
        writer.close()
    return counts, sorted(pair for pair in joined if pair[0] != pair[1])
