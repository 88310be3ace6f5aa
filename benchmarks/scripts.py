"""Do the scripts predict held-out events, do they gain from data, and does a query stay quick?"""

import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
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
from eventlm.scripts.building import write_scripts
from eventlm.scripts.corpus import Scripts
from eventlm.scripts.finding import outline_of
from eventlm.scripts.seeds import Seed
from eventlm.scripts.steps import step_rows
from eventlm.scripts.store import Store
from eventlm.tables import open_table, table_writer

HELD_OUT_SHARE, CONTEXT, TOP, MAX_STATED = 0.03, 4, 10, 3000
SEEDS = ("police arrested man", "senate passed bill", "court upheld law", "company hired workers")
# A slot is a predicate and the part that a participant has in it: "arrest/object", "vote/on".
Item = tuple[list[str], str]  # a participant's other slots, and the hidden one


def main(
    data: Path = Path("data"), words: int = 3_500_000, items: int = 1000, split: int = 1
) -> None:
    """On so many words of a project's corpus, and on all of it. Settings are chosen on split 0."""
    sizes, held_out = _documents(data / "sentences.parquet", split)
    rest = [n for n in random.Random(0).sample(sorted(sizes), len(sizes)) if n not in held_out]
    few = rest[: int(np.searchsorted(np.cumsum([sizes[n] for n in rest]), words)) + 1]
    rows, folders = [], []
    with tempfile.TemporaryDirectory() as scratch:
        _build(data, sorted(held_out), Path(scratch, "test"))
        tests = _items(Store(Path(scratch, "test", "scripts")), items)
        for documents in (few, rest):
            folders.append(folder := Path(scratch, str(len(folders))))
            built = in_fresh_process(_build, data, documents, folder)
            rows.append(
                [
                    f"{sum(sizes[n] for n in documents):,}",
                    *map(_percent, recalled(Store(folder / "scripts"), tests).T),
                    f"{built.seconds:.0f}",
                    f"{built.peak_megabytes:,.0f}",
                ]
            )
        times = _query_seconds(folders)
    for row, own in zip(rows, times, strict=True):
        row += [f"{s:.3f} ({s / base:.2f}x)" for s, base in zip(own, times[0], strict=True)]
    header = (
        "words",
        "candidates",
        "shown",
        "commonest",
        "build, s",
        "peak MB",
        "query, s",
        "CPU, s",
    )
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
    write_scripts(*tables, None, data / "downloads" / "vectors", folder / "scripts")


def _slots(store: Store, rows: np.ndarray) -> Iterator[tuple[int, str]]:
    """Each participant of these events, as its passage and entity, and its slot."""
    word = cache(store.word)
    fields = ("passage", "verb", "particle", "preposition", "entity")
    for passage, verb, particle, link, entities in zip(
        *(store.events[f][rows].tolist() for f in fields), strict=True
    ):
        predicate = f"{word(verb)} {word(particle)}".strip()
        for entity, role in zip(entities, ("subject", "object", word(link)), strict=True):
            if entity >= 0 and role:
                yield passage << 32 | entity, f"{predicate}/{role}"


def _predicate(slot: str) -> str:
    return slot.rpartition("/")[0]


def _items(store: Store, count: int) -> list[Item]:
    """One for a participant in three events or more, hiding one whose lemma the rest lack."""
    rng, items, chains = random.Random(0), [], defaultdict(dict)
    for participant, slot in _slots(store, step_rows(store, np.arange(len(store.passages)))):
        chains[participant][slot] = None
    for slots in (list(own) for own in chains.values() if len(own) > 2):
        lemmas = Counter(_predicate(slot).split()[0] for slot in slots)
        if alone := [slot for slot in slots if lemmas[_predicate(slot).split()[0]] == 1]:
            slots.remove(hidden := rng.choice(alone))
            items.append((rng.sample(slots, min(CONTEXT, len(slots))), hidden))
    return rng.sample(items, min(count, len(items)))


def recalled(store: Store, items: list[Item]) -> np.ndarray:
    """For each item: is it in the candidate steps, the shown ones, the commonest events?"""

    @cache
    def script_of(slot: str) -> list[dict[str, float]]:
        """Its participant's slots and their shares, in the candidate steps and the shown ones."""
        predicate, _, role = slot.rpartition("/")
        verb, _, particle = predicate.partition(" ")
        link = "" if role in ("subject", "object") else role
        _, stated, _, steps, _ = outline_of(store, Seed(verb, particle=particle, preposition=link))
        cast = {who for who, own in _slots(store, stated.rows[:MAX_STATED]) if own == slot}
        rows = step_rows(store, np.unique(np.array(list(cast), int) >> 32))
        found = []
        for ranking in (steps.candidates, steps.chosen):
            types = np.concatenate([np.empty(0, int), *(step.types for step in ranking)])
            held = set(_slots(store, rows[np.isin(store.events["type"][rows], types)]))
            counts = Counter(own for who, own in sorted(held) if who in cast)
            found.append({own: count / (len(cast) + 20) for own, count in counts.items()})
        return found

    sample = step_rows(store, np.arange(len(store.passages))[:: 1 + len(store.passages) // 2000])
    commonest = [
        slot
        for slot, _ in Counter(s for _, s in sorted(set(_slots(store, sample)))).most_common(50)
    ]
    hits = []
    for context, hidden in items:
        scores = Counter[str](), Counter[str]()
        for slot in context:
            for total, shares in zip(scores, script_of(slot), strict=True):
                total.update(shares)
        used = set(map(_predicate, context))
        rankings = [*([slot for slot, _ in each.most_common()] for each in scores), commonest]
        hits.append([hidden in [s for s in r if _predicate(s) not in used][:TOP] for r in rankings])
    return np.array(hits)


def _query_seconds(folders: list[Path]) -> np.ndarray:
    """By the clock and of CPU, to open each store and ask. They take turns, to share any load."""

    def seconds(folder: Path, seed: str) -> np.ndarray:
        start = time.perf_counter(), time.process_time()
        Scripts(folder / "scripts").around(seed)
        return np.subtract((time.perf_counter(), time.process_time()), start)

    runs = [[[seconds(folder, seed) for folder in folders] for seed in SEEDS] for _ in range(7)]
    return np.median(runs, axis=0).mean(axis=0)


def _percent(hits: np.ndarray) -> str:
    low, high = interval(hits)
    return f"{100 * np.mean(hits):.1f} ({low:.1f} to {high:.1f})"


if __name__ == "__main__":
    typer.run(main)
