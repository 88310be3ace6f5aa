"""Events to sequences. All of it columnar."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, PositiveInt, model_validator

from eventlm.errors import UserError
from eventlm.events import MAX_EVENTS
from eventlm.prepare.chains import chains
from eventlm.prepare.chunks import changes
from eventlm.prepare.form import EventForm
from eventlm.prepare.splits import Splits
from eventlm.tables import EVENTS, SEQUENCES, SPLITS, table_writer


class SegmentSettings(EventForm):
    kind: Literal["sentences", "chain"] = "sentences"
    """A sequence is a run of `sentences`, or a `chain`: the events of one participant, in the
    text's order. An event can be in two chains."""
    sentences: PositiveInt = 4
    """Sentences in a sequence. A document's shorter last sequence is kept."""
    count_empty_sentences: bool = False
    """Count sentences that have no event among those."""
    min_events: PositiveInt = 2
    """A sequence with fewer events is dropped."""
    max_events: Annotated[int, Field(ge=6, le=MAX_EVENTS)] = 10  # a cloze item needs six
    """The most events in a sequence, from 6 to 20."""
    overflow: Literal["split", "drop"] = "split"
    """`split` divides a longer sequence evenly; `drop` discards it."""
    keep_particles: bool = True
    """Keep "carried out" as "carried"."""
    keep_conjuncts: bool = True
    """Keep both events of "stole jewels and paintings"."""
    keep_long_relations: bool = True
    """Keep an imported "wants to buy" as "buy"."""
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.08
    """The share of documents held out for validation."""
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.08
    """The share held out for testing."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.min_events > self.max_events:
            raise ValueError("min_events is above max_events")
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share leave nothing to train on")
        return self

    @property
    def form(self) -> EventForm:
        return EventForm(**{key: getattr(self, key) for key in EventForm.model_fields})


def write_splits(
    events: Iterable[pa.Table],
    folder: Path,
    settings: SegmentSettings,
    dropped: Counter[str],
    way: Splits | None = None,
) -> dict[str, Any]:
    """Write train, dev and test Parquet files; return their statistics."""
    way = way or Splits(settings.dev_share, settings.test_share)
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
            splits = way.of(first_events)
            for index, split in enumerate(SPLITS):
                part = sequences.filter(splits == index)
                writers[index].write_table(part)
                documents[split] += len(pc.unique(part["document_number"]))
                sizes = pc.list_value_length(part["events"]).to_numpy()
                lengths[split] += np.bincount(sizes, minlength=settings.max_events + 1)
        counts_by_split = {split: int(lengths[split].sum()) for split in SPLITS}
        _check_splits(counts_by_split, came_split, settings, dropped["sequence_too_short"])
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


def segment(
    events: Iterable[pa.Table], settings: SegmentSettings, dropped: Counter[str]
) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Chunks of sequences, each with every sequence's first event. `events` has whole documents."""
    for chunk in events:
        chunk = _wanted(chunk, settings, dropped)
        if not len(chunk):
            continue
        rows, is_start = chains(chunk) if settings.kind == "chain" else _windows(chunk, settings)
        starts, sizes = _cut(is_start, settings)
        is_too_long = sizes > settings.max_events
        keep = (sizes >= settings.min_events) & ~is_too_long
        # An event may be in two chains, and is dropped only if both are.
        kept_rows = rows[np.repeat(keep, sizes)]
        lost = len(chunk) - len(np.unique(kept_rows))
        too_long = len(np.setdiff1d(rows[np.repeat(is_too_long, sizes)], kept_rows))
        dropped.update(sequence_too_short=lost - too_long, sequence_too_long=too_long)
        fields = SEQUENCES.field("events").type.value_type
        members = chunk.select(fields.names).to_struct_array().combine_chunks().take(kept_rows)
        offsets = pa.array(np.append(0, np.cumsum(sizes[keep])), pa.int32())
        first = chunk.select(EVENTS.names).take(rows[starts[keep]])
        lists = pa.ListArray.from_arrays(offsets, members)
        yield (
            pa.table([first["document"], first["document_number"], lists], schema=SEQUENCES),
            first,
        )


def _wanted(chunk: pa.Table, settings: SegmentSettings, dropped: Counter[str]) -> pa.Table:
    for reason, keep, marked in (
        ("negated", settings.keep_negated, pc.field("negated")),
        ("unrealised", settings.keep_unrealised, pc.field("status") == "unrealised"),
        ("particle", settings.keep_particles, pc.field("particle").is_valid()),
        ("conjunct", settings.keep_conjuncts, pc.field("conjunct")),
        ("long_relation", settings.keep_long_relations, pc.field("long_relation")),
    ):
        if not keep:
            before, chunk = len(chunk), chunk.filter(~marked)
            dropped[reason] += before - len(chunk)
    return chunk


def _windows(chunk: pa.Table, settings: SegmentSettings) -> tuple[np.ndarray, np.ndarray]:
    """Every row, and where each run of so many sentences starts."""
    new_document = changes(chunk["document_number"].to_numpy())
    sentence = chunk["sentence"].to_numpy()
    if not settings.count_empty_sentences:
        rank = np.cumsum(new_document | changes(sentence))
        sentence = rank - np.maximum.accumulate(np.where(new_document, rank, 0))
    return np.arange(len(chunk)), new_document | changes(sentence // settings.sentences)


def _cut(is_start: np.ndarray, settings: SegmentSettings) -> tuple[np.ndarray, np.ndarray]:
    """Each sequence's start and size."""
    total = len(is_start)
    if settings.overflow == "split":
        # Into the fewest pieces that fit, of even sizes: 11 events give 6 and 5, not 10 and 1.
        starts, owner = np.flatnonzero(is_start), np.cumsum(is_start) - 1
        size = np.diff(starts, append=total)[owner]
        pieces = -(-size // settings.max_events)
        is_start = is_start | changes((np.arange(total) - starts[owner]) * pieces // size)
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=total)


def _check_splits(
    sizes: dict[str, int], came_split: set[bool], settings: SegmentSettings, isolated: int
) -> None:
    naming = "Name the files of a ready-made split train, dev and test, or name none of them so."
    if len(came_split) > 1:
        raise UserError(f"Only some of the corpus's files are named after a split. {naming}")
    if not all(sizes.values()):
        counts = ", ".join(f"{count} {split}" for split, count in sizes.items())
        advice = "Add documents, or adjust segment.dev_share and segment.test_share."
        if isolated > sum(sizes.values()) * settings.max_events:
            advice = (
                f"{isolated:,} events were left out because their documents have fewer than "
                f"segment.min_events ({settings.min_events}) together. A sequence never spans two "
                "documents, so if each record is one sentence of a text, join them into one."
            )
        if settings.kind == "chain":
            advice += " Chains need entities, which ready-made sequences lack: see segment.kind."
        raise UserError(
            f"The corpus has too few sequences for three splits ({counts}). "
            + (naming if True in came_split else advice)
        )
