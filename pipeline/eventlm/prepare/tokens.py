"""The training split as a vocabulary and memory-mapped arrays of word ids."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, PositiveInt

from eventlm.events import NULL
from eventlm.settings import Settings
from eventlm.tables import SEQUENCES, SLOTS, open_table
from eventlm.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary

CHUNK_SEQUENCES = 100_000


class VocabularySettings(Settings):
    size: Annotated[int, Field(ge=50)] = 24_000
    """How many of the commonest training words to keep. The rest become `<unk>`."""
    min_count: PositiveInt = 1
    """A rarer word becomes `<unk>`."""


class Tokens:
    """Every word keeps an id of its own, however rare: a model decides what it calls unknown."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.events = np.load(folder / "events.npy", mmap_mode="r")  # (events, 4)
        self.offsets = np.load(folder / "offsets.npy", mmap_mode="r")  # (sequences + 1,)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def lengths(self, sequences: np.ndarray) -> np.ndarray:
        return self.offsets[sequences + 1] - self.offsets[sequences]

    def take(self, sequences: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """(sequences, positions, 4)"""
        return self.events[self.offsets[sequences][:, None] + positions]

    def lexicon(self) -> Vocabulary:
        return Vocabulary.load(self.folder / "lexicon.parquet")


def write_tokens(sequences: Path, folder: Path) -> Vocabulary:
    """Write what `Tokens` reads; return the lexicon, which holds every word of the split."""
    ids = {word: index for index, word in enumerate(RESERVED)}
    counts = np.zeros((0, len(SLOTS)), np.int64)
    lengths = []
    for sizes, chunk in _numbered(sequences, ids):
        lengths.append(sizes)
        counts = np.pad(counts, [(0, len(ids) - len(counts)), (0, 0)])
        counts += np.stack([np.bincount(slot, minlength=len(ids)) for slot in chunk.T], axis=1)
    words, totals = list(ids), counts.sum(axis=1).tolist()
    rest = sorted(range(len(RESERVED), len(words)), key=lambda i: (-totals[i], words[i]))
    order = [*range(len(RESERVED)), *rest]
    lexicon = Vocabulary([words[index] for index in order], counts[order])
    lexicon.save(folder / "lexicon.parquet")

    offsets = np.concatenate([[0], np.cumsum(np.concatenate(lengths), dtype=np.int64)])
    np.save(folder / "offsets.npy", offsets)
    with (folder / "events.npy").open("wb") as stream:
        header = {"descr": "<i4", "fortran_order": False, "shape": (int(offsets[-1]), len(SLOTS))}
        np.lib.format.write_array_header_1_0(stream, header)
        for _, chunk in _numbered(sequences, lexicon.ids):
            stream.write(chunk.astype("<i4").tobytes())
    return lexicon


def choose_vocabulary(lexicon: Vocabulary, settings: VocabularySettings) -> Vocabulary:
    """The lexicon's commonest words; `<unk>` takes over the counts of the rest."""
    is_frequent = lexicon.counts[len(RESERVED) :].sum(axis=1) >= settings.min_count
    size = min(settings.size, len(RESERVED) + int(is_frequent.sum()))
    counts = lexicon.counts[:size].copy()
    counts[UNKNOWN_ID] += lexicon.counts[size:].sum(axis=0)
    return Vocabulary(lexicon.words[:size], counts)


def vocabulary_statistics(
    lexicon: Vocabulary, vocabulary: Vocabulary, splits: Mapping[str, Path]
) -> dict[str, Any]:
    oov_rates = {}
    for name, path in splits.items():
        tokens = unknown = 0
        for sizes, chunk in _numbered(path, dict(vocabulary.ids)):
            tokens += 5 * int(sizes.sum()) - len(sizes)
            unknown += int((chunk >= len(vocabulary)).sum())
        oov_rates[name] = round(100 * unknown / tokens, 2)
    verbs = lexicon.counts[:, 0]
    commonest = np.argsort(-verbs, kind="stable")[:25]
    return {
        "words": len(vocabulary),
        "words_in_training_split": len(lexicon),
        "oov_rate": oov_rates,
        "commonest_predicates": {lexicon.words[i]: int(verbs[i]) for i in commonest if verbs[i]},
    }


def _numbered(sequences: Path, ids: dict[str, int]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Chunks of (sequence lengths, word ids). Python sees each distinct word once a chunk."""
    for batch in open_table(sequences, SEQUENCES).iter_batches(CHUNK_SEQUENCES, columns=["events"]):
        events = batch["events"].flatten()
        words = pa.concat_arrays([events.field(slot) for slot in SLOTS]).fill_null(NULL)
        encoded = words.dictionary_encode()
        known = np.array([ids.setdefault(w, len(ids)) for w in encoded.dictionary.to_pylist()])
        numbered = known[encoded.indices.to_numpy()].reshape(len(SLOTS), -1).T
        yield pc.list_value_length(batch["events"]).to_numpy(), numbered
