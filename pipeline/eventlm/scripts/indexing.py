"""The store's index of words: their lemmas, their vectors, and the events and passages of each."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from eventlm.files import write_json
from eventlm.lexicon.similarity import unit
from eventlm.lexicon.vectors import read_vectors
from eventlm.prepare.chunks import changes
from eventlm.scripts.frames import Words
from eventlm.scripts.store import ARRAYS, MANIFEST, NONE, SPELLINGS, VERSION, mapped, pair_keys
from eventlm.scripts.terms import name_counts, name_vectors, term_counts, weighted
from eventlm.tables import write_table

CHUNK_PASSAGES = 2000
_LOW = 2**32 - 1
Postings = Callable[[], Iterator[tuple[np.ndarray, np.ndarray]]]  # words, and a value for each


def write_index(
    folder: Path, known: Words, joined: list[tuple[str, str, str, int]], vectors: Path | None
) -> None:
    spellings, passages = list(known.codes), len(mapped(folder, "passages"))
    words = np.zeros(len(spellings), ARRAYS["words"])

    def chunks() -> Iterator[tuple[int, np.ndarray, np.ndarray, tuple[int, int]]]:
        """Read, not mapped, so that what has been used does not stay in memory."""
        bounds = mapped(folder, "passages")
        for first in range(0, passages, CHUNK_PASSAGES):
            own = bounds[first : first + CHUNK_PASSAGES]
            start, count = int(own["start"][0]), int(own["end"][-1] - own["start"][0])
            offset = start * ARRAYS["events"].itemsize
            events = np.fromfile(folder / "events.bin", ARRAYS["events"], count, offset=offset)
            yield start, events, events["passage"] - first, (len(own), len(words))

    spread = np.zeros((2, len(words)))
    verb_forms, noun_forms = Counter[int](), Counter[int]()
    for _, events, *matrix in chunks():
        for row, counts in enumerate((term_counts, name_counts)):
            spread[row] += np.bincount(counts(events, *matrix).indices, minlength=len(words))  # type: ignore[arg-type]
        firsts = events[events["is_first"]]
        _count(verb_forms, pair_keys(firsts["form"], firsts["verb"]))
        _count(noun_forms, pair_keys(events["written"], events["lemma"]))
    # Smoothed, so that a corpus of one situation still has words to know it by.
    words["term_rarity"], words["name_rarity"] = np.log(1 + passages / spread.clip(min=1))
    for kind, forms in (("verb", verb_forms), ("noun", noun_forms)):
        for key, uses in reversed(forms.most_common()):  # the commonest lemma is written last
            words[f"as_{kind}"][key >> 32] = key & _LOW
            words[f"{kind}_uses"][key >> 32] += uses

    def word_events() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for start, events, _, _ in chunks():
            own = np.column_stack([events["verb"], events["lemma"]])
            keys = np.unique(pair_keys(own, np.arange(len(own))[:, None])[own != NONE])
            yield keys >> 32, start + (keys & _LOW)

    def word_terms() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for _, events, rows, shape in chunks():
            terms = weighted(term_counts(events, rows, shape), words["term_rarity"]).tocsc().tocoo()
            values = np.empty(terms.nnz, ARRAYS["word_terms"])
            values["passage"], values["weight"] = terms.row + events["passage"][0], terms.data
            yield terms.col, values

    for _, events, rows, shape in chunks():
        names = name_vectors(name_counts(events, rows, shape), words["name_rarity"])
        words["name_mean"] += names.sum(axis=0) / passages
    words["events_end"] = _write_postings(folder, "word_events", word_events, len(words))
    words["terms_end"] = _write_postings(folder, "word_terms", word_terms, len(words))
    width = _write_vectors(folder, words, known, verb_forms + noun_forms, vectors)
    _alternatives(words, known, joined).tofile(folder / "alternatives.bin")
    words.tofile(folder / "words.bin")
    write_table(folder / SPELLINGS, pa.table({"word": pa.array(spellings, pa.string())}))
    rows_of = {name: len(mapped(folder, name)) for name in ARRAYS}
    write_json(folder / MANIFEST, {"version": VERSION, "vector_width": width, "rows": rows_of})


def _count(counter: Counter[int], keys: np.ndarray) -> None:
    distinct, counts = np.unique(keys, return_counts=True)
    counter.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def _write_postings(folder: Path, name: str, postings: Postings, words: int) -> np.ndarray:
    """A counting sort by word, of chunks that are each sorted so. Returns where each word's end."""
    counts = sum((np.bincount(own, minlength=words) for own, _ in postings()), np.zeros(words, int))
    ends = np.cumsum(counts)
    (file := folder / f"{name}.bin").touch()
    if ends[-1]:
        sorted_values, filled = np.memmap(file, ARRAYS[name], "w+", shape=ends[-1]), ends - counts
        for own, values in postings():
            places = np.arange(len(own))
            rank = places - np.maximum.accumulate(np.where(changes(own), places, 0))
            sorted_values[filled[own] + rank] = values
            filled += np.bincount(own, minlength=words)
        sorted_values.flush()
    return ends


def _write_vectors(
    folder: Path, words: np.ndarray, known: Words, forms: Counter[int], vectors: Path | None
) -> int:
    """A lemma's vector is the mean of its forms', which cancels out their tenses."""
    spellings = list(known.codes)
    found = read_vectors(vectors, spellings) if vectors else {}
    sums = {known.codes[word]: unit(vector) for word, vector in found.items()}
    for key, uses in sorted(forms.items()):
        if (vector := found.get(spellings[key >> 32])) is not None:
            sums[key & _LOW] = sums.get(key & _LOW, 0) + uses**0.5 * unit(vector)
    width = len(next(iter(sums.values()), [0]))
    with (folder / "vectors.bin").open("wb") as out:
        out.write(np.zeros(width, ARRAYS["vectors"]).tobytes())  # for the words that have none
        for row, word in enumerate(sorted(sums), 1):
            out.write(unit(sums[word]).astype(ARRAYS["vectors"]).tobytes())
            words["vector"][word] = row
    return width


def _alternatives(
    words: np.ndarray, known: Words, joined: list[tuple[str, str, str, int]]
) -> np.ndarray:
    """Verbs that the text joins by "or" far more often than by "and": "approve or reject"."""
    lead: Counter[tuple[int, int]] = Counter()
    for one, joiner, other, uses in joined:
        a, b = (int(words["as_verb"][known.codes.get(word, NONE)]) for word in (one, other))
        for pair in ((a, b), (b, a)) if a and b and a != b else ():
            lead[pair] += uses if joiner == "or" else -2 * uses
    return np.array(sorted(a << 32 | b for (a, b), n in lead.items() if n > 2), np.int64)
