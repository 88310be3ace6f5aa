"""The arrays that scripts are read from. They are mapped into memory, so a query reads little."""

import json
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from eventlm.errors import UserError

VERSION = 2
MANIFEST, RECURRING = "store.json", "recurring.json"
SPELLINGS, DOCUMENTS = "words.parquet", "documents.parquet"

# A word is its row in words.parquet, which opens with these.
RESERVED = ("", "someone", "something")
NONE, SOMEONE, SOMETHING = range(3)
AGENT, PATIENT, OBLIQUE = SLOTS = range(3)  # who acts, what is acted on, and a preposition's object
UNKNOWN, PERSON, ANIMATE, THING = range(4)  # a court or a cashier is animate, and keeps its noun
TENSES = (None, "past_perfect", "past", "present_perfect", "present")
NOWHERE = 2**16 - 1  # in place of an offset


def _fields(**names_by_type: str) -> list[tuple[str, str]]:
    return [(name, f"<{kind}") for kind, names in names_by_type.items() for name in names.split()]


# One mention with its passive undone. A verb with several objects has a row for each.
EVENT = np.dtype(
    [
        *_fields(
            i4="passage sentence verb form particle preposition type",
            u2="start end precedes follows year",
            u1="tense",
            b1="is_step is_first is_passive is_alleged is_planned is_noun",
        ),
        # These have a value for each slot. `noun` and `name` are those of its entity.
        *(
            (*field, len(SLOTS))
            for field in _fields(
                i4="written lemma noun name entity",
                u2="word_start word_end phrase_start phrase_end",
                u1="animacy",
            )
        ),
    ]
)
# Events of one type have the same predicate, and the same word in their most telling slot.
TYPE_KEY = ("verb", "particle", "preposition", "slot", "word", "is_alleged")
ARRAYS = {
    "events": EVENT,
    "types": np.dtype(_fields(i4=" ".join([*TYPE_KEY, "passages"]))),
    "passages": np.dtype(_fields(i8="start end", i4="document", f4="steadiness")),
    "sentences": np.dtype(_fields(i8="key start end")),  # the key is a document and a number
    "text": np.dtype("u1"),
    "words": np.dtype(
        _fields(
            i4="as_verb as_noun verb_uses noun_uses vector",
            f4="term_rarity name_rarity name_mean",
            i8="events_end terms_end",
        )
    ),
    "word_events": np.dtype("<i8"),  # each word's events, and then the next word's
    "word_terms": np.dtype(_fields(i4="passage", f4="weight")),  # likewise its TF-IDF weights
    "vectors": np.dtype("<f2"),
    "alternatives": np.dtype("<i8"),  # pairs of verbs that the text joins by "or"
}


def mapped(folder: Path, name: str) -> np.ndarray:
    file = folder / f"{name}.bin"
    if not file.stat().st_size:
        return np.empty(0, ARRAYS[name])
    return np.asarray(np.memmap(file, ARRAYS[name], "r"))


def spans(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The ranges from each start to its end, one after another."""
    sizes = ends - starts
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


def pair_keys(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.asarray(ones, np.int64) << 32 | others


class Store:
    def __init__(self, folder: Path) -> None:
        if not (folder / MANIFEST).is_file():
            raise UserError(f"{folder} holds no scripts. Run `dvc repro scripts` to build them.")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["version"] > VERSION:
                raise UserError(f"{folder} is from a later eventlm. Upgrade eventlm.")
            arrays = {name: mapped(folder, name) for name in ARRAYS}
            if {name: len(array) for name, array in arrays.items()} != manifest["rows"]:
                raise ValueError("a file is cut short")
            self._spellings = pq.read_table(folder / SPELLINGS)["word"].combine_chunks()
        except (OSError, ValueError) as error:
            raise UserError(f"{folder} is damaged ({error}). Run `dvc checkout`.") from error
        self.folder, self._arrays = folder, arrays
        self.events, self.types, self.words = arrays["events"], arrays["types"], arrays["words"]
        self.passages, self.sentences = arrays["passages"], arrays["sentences"]
        self._vectors = arrays["vectors"].reshape(-1, manifest["vector_width"])

    @cached_property
    def documents(self) -> pa.Table:
        """A row for each: its distinct name as `document`, then its metadata."""
        return pq.read_table(self.folder / DOCUMENTS)

    def metadata(self, document: int) -> dict[str, Any]:
        """The values that it has, as JSON can hold them."""
        values = zip(self.documents.column_names[1:], self.documents.columns[1:], strict=True)
        known = ((name, column[document].as_py()) for name, column in values)
        return {
            name: v.isoformat() if isinstance(v, date) else v for name, v in known if v is not None
        }

    def codes(self, words: Iterable[str]) -> list[int]:
        """-1 for a word that no event has."""
        wanted = pa.array(list(words), pa.string())
        found = np.flatnonzero(pc.is_in(self._spellings, wanted).to_numpy(zero_copy_only=False))
        known = dict(zip(self._spellings.take(found).to_pylist(), found.tolist(), strict=True))
        return [known.get(word, -1) for word in wanted.to_pylist()]

    def word(self, code: Any) -> str:
        return self._spellings[int(code)].as_py()

    def text(self, sentence: int) -> str | None:
        if sentence < 0:
            return None
        _, start, end = self.sentences[sentence].item()
        return self._arrays["text"][start:end].tobytes().decode()

    def sentence_numbers(self, sentences: np.ndarray) -> np.ndarray:
        """Each one's place in its document. Ready-made events have no sentence, and get 0."""
        numbers = np.zeros(len(sentences), np.int32)
        numbers[sentences >= 0] = self.sentences["key"][sentences[sentences >= 0]] % 2**32
        return numbers

    def rows_of(self, passages: np.ndarray) -> np.ndarray:
        return spans(self.passages["start"][passages], self.passages["end"][passages])

    def rows_with(self, word: int) -> np.ndarray:
        """The events that have this lemma as their verb or as a participant."""
        return self._postings("word_events", "events_end", word)

    def terms(self, word: int) -> np.ndarray:
        return self._postings("word_terms", "terms_end", word)

    def vectors(self, words: np.ndarray) -> np.ndarray:
        """Of length 1, or zero for a word that has none."""
        return self._vectors[self.words["vector"][words]].astype(np.float32)

    def are_alternatives(self, verbs: np.ndarray) -> np.ndarray:
        return np.isin(pair_keys(verbs[:, None], verbs), self._arrays["alternatives"])

    def recurring(self) -> list[dict[str, Any]]:
        return json.loads((self.folder / RECURRING).read_bytes())

    def _postings(self, name: str, ends: str, word: int) -> np.ndarray:
        start, end = self.words[ends][word - 1 : word + 1] if word > 0 else (0, 0)
        return self._arrays[name][start:end]
