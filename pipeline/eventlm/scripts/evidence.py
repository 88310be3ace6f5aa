"""A script's evidence as a table: a row for each mention of each step."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.files import atomic
from eventlm.scripts.finding import Found
from eventlm.scripts.store import AGENT, NOWHERE, OBLIQUE, PATIENT, Store
from eventlm.spreadsheets import guarded_csv

BATCH_ROWS = 10_000
_SLOTS = {"agent": AGENT, "patient": PATIENT, "oblique": OBLIQUE}
COLUMNS = pa.schema(
    [
        ("step", pa.int32()),  # its index in the script's `steps`
        *((name, pa.string()) for name in ("phrase", "document")),
        ("sentence", pa.int32()),
        *(
            (name, pa.string())
            for name in ("text", "predicate", "agent", "patient", "preposition", "oblique")
        ),
        ("alleged", pa.bool_()),
    ]
)


def evidence_tables(store: Store, found: Found) -> Iterator[pa.Table]:
    """In batches, of which the first is empty and has only the columns."""
    yield _table(store, np.empty(0, int), 0, "")
    for step, place in found.places.items():
        for start in range(0, len(found.rows[step]), BATCH_ROWS):
            rows = found.rows[step][start : start + BATCH_ROWS]
            yield _table(store, rows, place, found.wordings[step].phrase)


def write_evidence(path: Path, tables: Iterator[pa.Table]) -> None:
    header = next(tables)
    with atomic(path) as draft:
        if path.suffix.lower() == ".parquet":
            with pq.ParquetWriter(draft, header.schema, compression="zstd") as writer:
                for table in tables:
                    writer.write_table(table)
            return
        # Without a byte-order mark, Excel reads the file in the system's own encoding.
        with draft.open("w", encoding="utf-8-sig", newline="") as out:
            out.write(guarded_csv(header.to_pandas()))
            for table in tables:
                frame = table.to_pandas(integer_object_nulls=True)
                out.write(guarded_csv(frame, header=False, float_format=None))


def _table(store: Store, rows: np.ndarray, step: int, phrase: str) -> pa.Table:
    events = store.events[rows]
    texts = [store.text(sentence) for sentence in events["sentence"].tolist()]
    documents = store.documents.take(store.passages["document"][events["passage"]])

    def written(starts: np.ndarray, ends: np.ndarray, words: np.ndarray) -> list[str | None]:
        cells = zip(texts, starts.tolist(), ends.tolist(), words.tolist(), strict=True)
        return [
            text[start:end] if text and end != NOWHERE else store.word(word) or None
            for text, start, end, word in cells
        ]

    columns = {
        "step": [step] * len(rows),
        "phrase": [phrase] * len(rows),
        "document": documents["document"],
        "sentence": store.sentence_numbers(events["sentence"]),
        "text": texts,
        "predicate": written(events["start"], events["end"], events["form"]),
        "preposition": [store.word(word) or None for word in events["preposition"].tolist()],
        "alleged": events["is_alleged"],
    }
    for name, slot in _SLOTS.items():
        columns[name] = written(
            *(events[f][:, slot] for f in ("phrase_start", "phrase_end", "written"))
        )
    table = pa.table([columns[name] for name in COLUMNS.names], schema=COLUMNS)
    for name in documents.column_names[1:]:
        own = name
        while own in table.column_names:
            own += " (metadata)"
        table = table.append_column(own, documents[name])
    return table
