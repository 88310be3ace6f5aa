"""Do the scripts predict held-out events, do they gain from data, and does a query stay quick?"""

import random
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks.measure import in_fresh_process, show
from eventlm.evaluation.statistics import interval
from eventlm.extraction.mentions import MENTIONS, SENTENCES
from eventlm.scripts.association import candidates_of, predicate_of, sample_of
from eventlm.scripts.corpus import Scripts
from eventlm.scripts.counting import write_store
from eventlm.scripts.store import Store
from eventlm.tables import open_table, table_writer

HELD_OUT_SHARE, CONTEXT, TOP = 0.03, 4, 10
SEEDS = ("police arrested man", "senate passed bill", "court upheld law", "company hired workers")
Item = tuple[list[str], str]  # a chain's other slots, and the hidden one


def main(
    data: Path = Path("data"), words: int = 2_000_000, items: int = 1000, split: int = 0
) -> None:
    """On so many words of a project's corpus, and on all of it. Another split has other items."""
    sizes, held_out = _documents(data / "sentences.parquet", split)
    rest = [n for n in random.Random(0).sample(sorted(sizes), len(sizes)) if n not in held_out]
    few = rest[: int(np.searchsorted(np.cumsum([sizes[n] for n in rest]), words)) + 1]
    rows, folders = [], []
    with tempfile.TemporaryDirectory() as scratch:
        _build(data, sorted(held_out), Path(scratch, "test"))
        tests = _items(Store(Path(scratch, "test")), items)
        for documents in (few, rest):
            folders.append(folder := Path(scratch, str(len(folders))))
            built = in_fresh_process(_build, data, documents, folder)
            found, guessed = _recalled(Store(folder), tests)
            rows.append(
                [
                    f"{sum(sizes[n] for n in documents):,}",
                    _percent(found),
                    _percent(guessed),
                    f"{built.seconds:.0f}",
                    f"{built.peak_megabytes:,.0f}",
                ]
            )
        times = _query_seconds(folders)
    for row, own in zip(rows, times, strict=True):
        row += [f"{s:.3f} ({s / base:.2f}x)" for s, base in zip(own, times[0], strict=True)]
    header = "words", "scripts", "commonest events", "build, s", "peak MB", "query, s", "its CPU, s"
    show(f"Recall at {TOP} of {len(tests)} hidden events", header, rows)


def _documents(sentences: Path, split: int) -> tuple[dict[int, int], set[int]]:
    """Each document's words, and those held out. Two that share much stay on one side."""
    duckdb.read_parquet(str(sentences)).create_view("sentences")
    query = "SELECT document_number, sum(len(split(text, ' '))) FROM sentences GROUP BY ALL"
    sizes = dict(duckdb.sql(query).fetchall())
    shared = duckdb.sql(
        """SELECT list(DISTINCT document_number) AS found FROM sentences WHERE length(text) >= 60
        GROUP BY text HAVING len(found) BETWEEN 2 AND 10"""  # more than that is boilerplate
    ).fetchall()
    counts = Counter(pair for (found,) in shared for pair in combinations(sorted(found), 2))
    near = np.array([pair for pair, count in counts.items() if count >= 3], int).reshape(-1, 2)
    size = max(sizes) + 1
    _, groups = connected_components(coo_array((np.ones(len(near)), near.T), (size, size)))
    draws = np.random.default_rng(0).random(size) // HELD_OUT_SHARE
    return sizes, {n for n in sizes if draws[groups[n]] == split}


def _build(data: Path, documents: list[int], folder: Path) -> None:
    for schema, name in ((MENTIONS, "mentions"), (SENTENCES, "sentences")):
        with table_writer(folder / f"{name}.parquet", schema) as writer:
            for batch in open_table(data / f"{name}.parquet", schema).iter_batches():
                writer.write_batch(
                    batch.filter(pc.is_in(batch["document_number"], pa.array(documents)))
                )
    tables = folder / "mentions.parquet", folder / "sentences.parquet"
    write_store(*tables, data / "downloads" / "vectors", folder)


def _items(store: Store, count: int) -> list[Item]:
    """One for a chain of three or more, hiding an event whose lemma the rest do not have."""
    rng, items = random.Random(0), []
    for row in store.rows(
        "SELECT DISTINCT chain, slots FROM chains WHERE len(slots) > 2 ORDER BY chain"
    ):
        slots = row["slots"]
        lemmas = Counter(predicate_of(slot).split()[0] for slot in slots)
        if alone := [slot for slot in slots if lemmas[predicate_of(slot).split()[0]] == 1]:
            slots.remove(hidden := rng.choice(alone))
            items.append((rng.sample(slots, min(CONTEXT, len(slots))), hidden))
    return rng.sample(items, min(count, len(items)))


def _recalled(store: Store, items: list[Item]) -> tuple[list[bool], list[bool]]:
    @cache
    def script_of(slot: str) -> dict[str, float]:
        """Its ranked steps, each with the share of the slot's stories that have it."""
        candidates = candidates_of(store, sample_of(store, [slot]))
        return {c.slot: c.stories / (c.seed_stories + 20) for c in candidates}

    commonest = [
        row["slot"] for row in store.rows("FROM slots ORDER BY weight DESC, slot LIMIT 50")
    ]
    found, guessed = [], []
    for context, hidden in items:
        scores: dict[str, float] = defaultdict(float)
        for slot in context:
            for other, share in script_of(slot).items():
                scores[other] += share
        used = set(map(predicate_of, context))
        for results, ranked in (
            (found, sorted(scores, key=lambda s: -scores[s])),
            (guessed, commonest),
        ):
            results.append(
                hidden in [slot for slot in ranked if predicate_of(slot) not in used][:TOP]
            )
    return found, guessed


def _query_seconds(folders: list[Path]) -> np.ndarray:
    """By the clock and of CPU, to open each store and ask. They take turns, to share any load."""

    def seconds(folder: Path, seed: str) -> np.ndarray:
        start = time.perf_counter(), time.process_time()
        Scripts(folder).around(seed)
        return np.subtract((time.perf_counter(), time.process_time()), start)

    runs = [[[seconds(folder, seed) for folder in folders] for seed in SEEDS] for _ in range(7)]
    return np.median(runs, axis=0).mean(axis=0)


def _percent(hits: list[bool]) -> str:
    low, high = interval(np.array(hits))
    return f"{100 * np.mean(hits):.1f} ({low:.1f} to {high:.1f})"


if __name__ == "__main__":
    typer.run(main)
