"""Reading a sequences table back as events."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eventlm.events import Event
from eventlm.tables import SEQUENCES, SLOTS, open_table

CHUNK_SEQUENCES = 4096


class StoredSequence(NamedTuple):
    document: str
    document_number: int
    events: list[Event]
    sentences: list[int]  # each event's


def read_sequences(path: Path, limit: int | None = None) -> Iterator[list[StoredSequence]]:
    """The table in chunks; with `limit`, that many sequences spread evenly over it."""
    table = open_table(path, SEQUENCES)
    total, start = table.metadata.num_rows, 0
    wanted = min(limit or total, total)
    for batch in table.iter_batches(CHUNK_SEQUENCES):
        rows = np.arange(start, start + len(batch))
        start += len(batch)
        if chosen := batch.filter(rows * wanted % total < wanted).to_pylist():
            yield [
                StoredSequence(
                    row["document"],
                    row["document_number"],
                    [Event(*(event[slot] for slot in SLOTS)) for event in row["events"]],
                    [event["sentence"] for event in row["events"]],
                )
                for row in chosen
            ]


def read_events(path: Path, limit: int | None = None) -> Iterator[list[list[Event]]]:
    return ([sequence.events for sequence in chunk] for chunk in read_sequences(path, limit))
