"""Events to four-sentence sequences, and documents to splits. All of it columnar."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, PositiveInt, model_validator

from eventlm.errors import UserError
from eventlm.events import MAX_EVENTS
from eventlm.settings import Settings
from eventlm.tables import EVENTS, SEQUENCES, SPLITS, open_table, table_writer

CHUNK_EVENTS = 250_000


class SegmentSettings(Settings):
    sentences: PositiveInt = 4
    count_empty_sentences: bool = False
    min_events: PositiveInt = 2
    max_events: Annotated[int, Field(ge=6, le=MAX_EVENTS)] = 10  # a cloze item needs six
    overflow: Literal["split", "drop"] = "split"
    keep_negated: bool = False
    keep_particles: bool = True
    keep_conjuncts: bool = True
    keep_long_relations: bool = True
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.08
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.08

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.min_events > self.max_events:
            raise ValueError("min_events is above max_events")
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share leave nothing to train on")
        return self


def write_splits(events: Path, folder: Path, settings: SegmentSettings) -> dict[str, Any]:
    """Write train, dev and test Parquet files; return their statistics."""
    dropped: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    lengths = {split: np.zeros(settings.max_events + 1, np.int64) for split in SPLITS}
    came_split: set[bool] = set()
    with ExitStack() as stack:
        writers = [
            stack.enter_context(table_writer(folder / f"{split}.parquet", SEQUENCES))
            for split in SPLITS
        ]
        for sequences, first_events in segment(events, settings, dropped):
            came_split.update(pc.unique(first_events["split"].is_valid()).to_pylist())
            splits = assign_splits(first_events, settings)
            for index, split in enumerate(SPLITS):
                part = sequences.filter(splits == index)
                writers[index].write_table(part)
                documents[split] += len(pc.unique(part["document_number"]))
                sizes = pc.list_value_length(part["events"]).to_numpy()
                lengths[split] += np.bincount(sizes, minlength=settings.max_events + 1)
        _check_splits({split: int(lengths[split].sum()) for split in SPLITS}, came_split)
    histogram = np.sum(list(lengths.values()), axis=0)
    return {
        **{
            split: {
                "documents": documents[split],
                "sequences": int(counts.sum()),
                "events": int(counts @ np.arange(len(counts))),
            }
            for split, counts in lengths.items()
        },
        "events_dropped": dict(sorted((+dropped).items())),
        "sequences_by_length": {str(n): int(count) for n, count in enumerate(histogram) if count},
    }


def assign_splits(rows: pa.Table, settings: SegmentSettings) -> np.ndarray:
    """Indices into SPLITS. A document's text decides, so a growing corpus moves no document."""
    place = rows["text_hash"].to_numpy() / 2.0**64
    by_hash = 2 - np.searchsorted(
        [settings.test_share, settings.test_share + settings.dev_share], place, side="right"
    )
    given = pc.index_in(rows["split"], pa.array(SPLITS)).fill_null(-1).to_numpy()
    return np.where(given < 0, by_hash, given)


def segment(
    events: Path, settings: SegmentSettings, dropped: Counter[str]
) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Chunks of sequences, each with the events-table row of every sequence's first event."""
    for chunk in _whole_documents(events):
        chunk = _wanted(chunk, settings, dropped)
        if not len(chunk):
            continue
        starts, sizes, is_too_long = _cut(chunk, settings)
        offsets = pa.array(np.append(starts, len(chunk)), pa.int32())
        fields = SEQUENCES.field("events").type.value_type
        members = chunk.select(fields.names).to_struct_array().combine_chunks()
        first = chunk.take(starts)
        sequences = pa.table(
            [
                first["document"],
                first["document_number"],
                pa.ListArray.from_arrays(offsets, members),
            ],
            schema=SEQUENCES,
        )
        is_too_short = sizes < settings.min_events
        dropped["sequence_too_short"] += int(sizes[is_too_short].sum())
        dropped["sequence_too_long"] += int(sizes[is_too_long].sum())
        keep = ~(is_too_short | is_too_long)
        yield sequences.filter(keep), first.filter(keep)


def _whole_documents(events: Path) -> Iterator[pa.Table]:
    carried = EVENTS.empty_table()
    for batch in open_table(events, EVENTS).iter_batches(CHUNK_EVENTS):
        chunk = pa.concat_tables([carried, pa.Table.from_batches([batch])])
        numbers = chunk["document_number"].to_numpy()
        last_start = int(np.searchsorted(numbers, numbers[-1]))
        yield chunk[:last_start]
        carried = chunk[last_start:]
    yield carried


def _wanted(chunk: pa.Table, settings: SegmentSettings, dropped: Counter[str]) -> pa.Table:
    for column, keep in (
        ("negated", settings.keep_negated),
        ("particle", settings.keep_particles),
        ("conjunct", settings.keep_conjuncts),
        ("long_relation", settings.keep_long_relations),
    ):
        if not keep and len(chunk):
            marked = chunk[column].is_valid() if column == "particle" else chunk[column]
            if count := pc.sum(marked).as_py():
                dropped[column] += count
                chunk = chunk.filter(pc.invert(marked))
    return chunk


def _cut(chunk: pa.Table, settings: SegmentSettings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each sequence's first row and size, and whether it is too long to keep."""
    new_document = _changes(chunk["document_number"].to_numpy())
    sentence = chunk["sentence"].to_numpy()
    if not settings.count_empty_sentences:
        rank = np.cumsum(new_document | _changes(sentence))
        sentence = rank - np.maximum.accumulate(np.where(new_document, rank, 0))
    is_start = new_document | _changes(sentence // settings.sentences)
    if settings.overflow == "split":
        # Into the fewest pieces that fit, of even sizes: 11 events give 6 and 5, not 10 and 1.
        starts, owner = np.flatnonzero(is_start), np.cumsum(is_start) - 1
        size = np.diff(starts, append=len(chunk))[owner]
        pieces = -(-size // settings.max_events)
        is_start |= _changes((np.arange(len(chunk)) - starts[owner]) * pieces // size)
    starts = np.flatnonzero(is_start)
    sizes = np.diff(starts, append=len(chunk))
    return starts, sizes, sizes > settings.max_events


def _changes(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[True], values[1:] != values[:-1]])


def _check_splits(sizes: dict[str, int], came_split: set[bool]) -> None:
    naming = "Name the files of a ready-made split train, dev and test, or name none of them so."
    if len(came_split) > 1:
        raise UserError(f"Only some of the corpus's files are named after a split. {naming}")
    if not all(sizes.values()):
        counts = ", ".join(f"{count} {split}" for split, count in sizes.items())
        advice = "Add documents, or adjust segment.dev_share and segment.test_share."
        raise UserError(
            f"The corpus has too few sequences for three splits ({counts}). "
            + (naming if True in came_split else advice)
        )
