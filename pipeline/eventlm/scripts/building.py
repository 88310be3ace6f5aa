"""From a corpus's tables to the store's events, a chunk of documents at a time."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from eventlm.corpus.metadata import OWN_COLUMNS
from eventlm.extraction.mentions import MENTIONS, SENTENCES
from eventlm.files import atomic_folder, write_text
from eventlm.lexicon.verbs import AUXILIARIES
from eventlm.prepare.chunks import changes, whole_documents
from eventlm.scripts.frames import Words, events_of, type_keys
from eventlm.scripts.indexing import write_index
from eventlm.scripts.quoting import QUOTES, script_of
from eventlm.scripts.recurring import recurring_scripts
from eventlm.scripts.repeats import Repeats, repeats_in
from eventlm.scripts.store import ARRAYS, DOCUMENTS, RECURRING, TYPE_KEY, Store, mapped, pair_keys
from eventlm.tables import open_table, write_table

CHUNK_ROWS = 100_000
PASSAGE_SENTENCES = 40  # a novel is not one situation


def write_scripts(
    mentions: Path, sentences: Path, documents: Path | None, vectors: Path | None, folder: Path
) -> None:
    """The store, and the scripts that recur in it."""
    with atomic_folder(folder) as draft:
        write_store(mentions, sentences, documents, vectors, draft)
        store = Store(draft)
        scripts = [script_of(store, found, None, QUOTES) for found in recurring_scripts(store)]
        write_text(draft / RECURRING, json.dumps(scripts))


def write_store(
    mentions: Path, sentences: Path, documents: Path | None, vectors: Path | None, folder: Path
) -> None:
    """`documents` is the table of their metadata, where there is one."""
    open_table(sentences, SENTENCES).close()
    repeats = repeats_in(sentences, folder)
    _write_sentences(sentences, folder)
    words, names, numbers = _write_events(mentions, repeats, folder)
    write_table(folder / DOCUMENTS, _documents(names, numbers, documents))
    write_index(folder, words, repeats.joined, vectors)


def _write_sentences(sentences: Path, folder: Path) -> None:
    with (folder / "text.bin").open("wb") as text, (folder / "sentences.bin").open("wb") as index:
        for chunk in whole_documents(sentences, SENTENCES, CHUNK_ROWS):
            chunk = chunk.sort_by([("document_number", "ascending"), ("sentence", "ascending")])
            sizes = pc.binary_length(chunk["text"]).to_numpy()
            rows = np.empty(len(chunk), ARRAYS["sentences"])
            rows["key"], rows["end"] = _keys(chunk), text.tell() + np.cumsum(sizes, dtype=np.int64)
            rows["start"] = rows["end"] - sizes
            index.write(rows.tobytes())
            text.write("".join(chunk["text"].to_pylist()).encode())


def _write_events(
    mentions: Path, repeats: Repeats, folder: Path
) -> tuple[Words, list[str], list[int]]:
    words, names, numbers = Words(), list[str](), list[int]()
    sentence_keys = np.append(mapped(folder, "sentences")["key"], np.iinfo(np.int64).max)
    compounds = pa.array(repeats.compounds, pa.string())
    types: dict[tuple[int, ...], int] = {}
    type_passages: Counter[int] = Counter()
    events_written = passages_written = 0
    with (folder / "events.bin").open("wb") as out, (folder / "passages.bin").open("wb") as index:
        for chunk in whole_documents(mentions, MENTIONS, CHUNK_ROWS):
            chunk = _happened(chunk, repeats.sentences, compounds)
            events = events_of(chunk, words)
            # What was only planned is never a step, and is kept for what it tells of order.
            is_kept = ~events["is_planned"] | (events["is_step"] & events["is_first"])
            events["is_step"] &= ~events["is_planned"]
            events, chunk = events[is_kept], chunk.filter(is_kept)
            if not len(chunk):
                continue
            keys = _keys(chunk)
            places = np.searchsorted(sentence_keys, keys)
            events["sentence"] = np.where(sentence_keys[places] == keys, places, -1)
            opens_document = changes(chunk["document_number"].to_numpy())
            passages = _passages(events, chunk["sentence"].to_numpy(), opens_document)
            sizes = passages["end"] - passages["start"]
            events["passage"] = passages_written + np.repeat(np.arange(len(passages)), sizes)
            distinct, inverse = np.unique(type_keys(events), axis=0, return_inverse=True)
            known = [types.setdefault(tuple(key), len(types)) for key in distinct.tolist()]
            events["type"] = np.array(known)[inverse]
            steps = events[events["is_step"] & events["is_first"]]
            type_passages.update(
                (np.unique(pair_keys(steps["type"], steps["passage"])) >> 32).tolist()
            )
            for field in ("start", "end"):
                passages[field] += events_written
            passages["document"] += len(names)
            names += chunk["document"].filter(opens_document).to_pylist()
            numbers += chunk["document_number"].filter(opens_document).to_pylist()
            out.write(events.tobytes())
            index.write(passages.tobytes())
            events_written += len(events)
            passages_written += len(passages)
    rows = [(*key, type_passages[code]) for key, code in types.items()]
    np.array(rows, np.int32).reshape(-1, len(TYPE_KEY) + 1).tofile(folder / "types.bin")
    return words, names, numbers


def _happened(chunk: pa.Table, repeated: np.ndarray, compounds: pa.Array) -> pa.Table:
    """Boilerplate or a wire story's copy counts only where it first appears."""
    is_new = np.append(repeated, -1)[np.searchsorted(repeated, _keys(chunk))] != _keys(chunk)
    chunk = chunk.filter(is_new & ~_are_denied(chunk))
    chunk = chunk.filter(~pc.field("verb").isin(sorted(AUXILIARIES)))
    # "The airplane ground looped": the subject is only the first half of a compound.
    hyphenated = pc.binary_join_element_wise(chunk["subject"], chunk["verb"], "-")
    is_half = pc.and_(
        pc.is_in(hyphenated, compounds),
        pc.equal(pc.add(chunk["subject_end"], 1), chunk["verb_start"]),
    )
    is_inside = pc.equal(chunk["subject_start"], chunk["verb_start"])
    is_inside = pc.and_(is_inside, pc.is_valid(chunk["subject"]))
    return chunk.filter(pc.invert(pc.or_kleene(is_half, is_inside).fill_null(False)))


def _are_denied(mentions: pa.Table) -> np.ndarray:
    """Negated, or of a verb whose only objects are: the "to murder" of "pleaded not guilty"."""
    starts = mentions["verb_start"].fill_null(-1).to_numpy()
    predicate = np.cumsum(changes(_keys(mentions)) | changes(starts) | (starts < 0))
    is_negated = pc.equal(mentions["status"], "negated").fill_null(False).to_numpy()
    is_direct = pc.and_(mentions["object"].is_valid(), mentions["preposition"].is_null()).to_numpy()
    denied = np.setdiff1d(predicate[is_direct & is_negated], predicate[is_direct & ~is_negated])
    return is_negated | np.isin(predicate, denied)


def _passages(events: np.ndarray, sentences: np.ndarray, opens_document: np.ndarray) -> np.ndarray:
    """Each document in the fewest equal runs of sentences that fit."""
    document = np.cumsum(opens_document) - 1
    length = np.maximum.reduceat(sentences, np.flatnonzero(opens_document))[document] + 1
    part = sentences * -(-length // PASSAGE_SENTENCES) // length
    starts = np.flatnonzero(opens_document | changes(part))
    passages = np.zeros(len(starts), ARRAYS["passages"])
    passages["start"], passages["end"] = starts, np.append(starts[1:], len(events))
    passages["document"] = document[starts]
    # A narrative keeps to one tense. News goes to and fro, and its order is then not that of time.
    tensed = np.flatnonzero(events["is_first"] & ~events["is_planned"] & (events["tense"] > 0))
    owner = np.searchsorted(starts, tensed, side="right") - 1
    shifts = changes(events["tense"][tensed]) & ~changes(owner)
    counts = (np.bincount(owner, weights, len(starts)) for weights in (shifts, None))
    passages["steadiness"] = 1 - next(counts) / next(counts).clip(min=1)
    return passages


def _documents(names: list[str], numbers: list[int], metadata: Path | None) -> pa.Table:
    """Ids may repeat, and a count of documents must equal a count of their names."""
    taken, distinct = set(names), []
    uses: Counter[str] = Counter()
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    table = pa.table({"document": pa.array(distinct, pa.string())})
    if metadata:
        known = pq.read_table(metadata)
        rows = np.searchsorted(known["document_number"].to_numpy(), np.array(numbers, np.int64))
        for name in (each for each in known.column_names if each not in OWN_COLUMNS):
            table = table.append_column(name, known[name].take(rows))
    return table


def _keys(rows: pa.Table) -> np.ndarray:
    return pair_keys(rows["document_number"].to_numpy(), rows["sentence"].to_numpy())
