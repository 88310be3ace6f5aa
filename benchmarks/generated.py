"""Generated events, so that the benchmarks need no download."""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from eventlm.events import PREPOSITIONS
from eventlm.prepare.chunks import whole_documents
from eventlm.prepare.filters import CHUNK_MENTIONS
from eventlm.prepare.perturb import write_examples
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.prepare.segment import write_splits
from eventlm.prepare.tokens import Tokens, choose_vocabulary, write_tokens
from eventlm.project.params import Params, load_params
from eventlm.tables import EVENTS, table_writer

ROOT = Path(__file__).parents[1]
# Sequences of 2 to 10 events in the default corpus (metrics/sequences.json).
LENGTH_COUNTS = np.array([534, 495, 1212, 2912, 5060, 3608, 2749, 2002, 1343])
WORDS = 300_000
ZIPF_OFFSET, ZIPF_EXPONENT = 20, 1.2
CHUNK_DOCUMENTS = 20_000
SEQUENCES_A_DOCUMENT = 4


def preset_params(name: str) -> Params:
    return load_params(ROOT / "presets" / f"{name}.yaml")


def write_events(path: Path, sequences: int) -> None:
    """An events table that segments into this many sequences of Zipfian words."""
    rng = np.random.default_rng(0)
    words, prepositions = pa.array([f"w{i}" for i in range(WORDS)]), pa.array(PREPOSITIONS)
    shares = np.cumsum((np.arange(WORDS) + ZIPF_OFFSET) ** -ZIPF_EXPONENT)
    step = CHUNK_DOCUMENTS * SEQUENCES_A_DOCUMENT
    with table_writer(path, EVENTS) as writer:
        for first in range(0, sequences, step):
            count = min(step, sequences - first)
            sizes = 2 + rng.choice(9, count, p=LENGTH_COUNTS / LENGTH_COUNTS.sum())
            sequence = np.repeat(np.arange(first, first + count), sizes)
            place = np.arange(len(sequence)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
            document, part = np.divmod(sequence, SEQUENCES_A_DOCUMENT)
            ranks = np.searchsorted(shares, rng.random((3, len(place))) * shares[-1])
            chosen = rng.integers(len(prepositions), size=len(place))
            nothing, never = pa.nulls(len(place), pa.string()), np.zeros(len(place), bool)
            columns = [
                pa.array(document).cast(pa.string()),
                document,
                document.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15),  # spreads evenly
                nothing,
                (4 * part + place * 4 // np.repeat(sizes, sizes)).astype(np.int32),
                place.astype(np.int32),
                *(words.take(row) for row in ranks),
                prepositions.take(pa.array(chosen, mask=rng.random(len(place)) < 0.5)),
                *(never, nothing, never, never),
            ]
            writer.write_table(pa.table(columns, schema=EVENTS))


def prepare(folder: Path, params: Params, kind: str) -> None:
    """What the segment, vocab and perturb stages do, on `folder`/events.parquet."""
    # Generated segments are four sentences by number, some of which have no event.
    settings = params.segment.model_copy(update={"count_empty_sentences": True})
    events = whole_documents(folder / "events.parquet", EVENTS, CHUNK_MENTIONS)
    write_splits(events, folder, settings, Counter())
    lexicon = write_tokens(folder / "train.parquet", folder)
    choose_vocabulary(lexicon, params.vocabulary).save(folder / "words.parquet")
    for family in ("autoregressive", "autoencoder"):
        recipe = getattr(params.perturb, family)
        write_examples(
            Tokens(folder),
            params.configured(PERTURBATIONS, kind),
            recipe,
            0,
            folder / f"{family}.parquet",
        )
