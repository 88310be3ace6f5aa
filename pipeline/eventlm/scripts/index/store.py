"""A scripts folder. Its tables are mapped into memory, so a query reads only the rows it needs."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from eventlm.encoder import WIDTH
from eventlm.errors import UserError
from eventlm.lexicon.inflections import lemmas
from eventlm.lexicon.similarity import unit
from eventlm.typed.seeds import Usage

VERSION = 3
BATCH_EVENTS = 10_000
MANIFEST = "store.json"
TABLES = ("events", "participants", "sentences", "words")  # Arrow files
DOCUMENTS, ARRAYS, VECTORS = "documents.parquet", "documents.npz", "event_vectors.bin"
TERMS, NAMES = "terms.npz", "names.npz"
KINDS, ASSIGNED = "kinds.json", "kinds.parquet"
SAMPLES = "samples.json"  # what the explorer shows of each kind
KIND = "kind/"  # starts a listed script's id, of which the rest is its title's


class DocumentArrays(NamedTuple):
    topics: np.ndarray  # (documents, WIDTH) unit vectors, centred and partly whitened
    vectors: np.ndarray  # the same before that, as bytes. Zero if the document has no event.
    number: np.ndarray  # its place in the corpus
    cluster: np.ndarray  # shared by near copies
    length: np.ndarray  # in characters


class Store:
    """A document is known by its place in an order that depends only on what it says.

    Every table is read in that order, so no result depends on the order of the corpus's files.
    """

    def __init__(self, folder: Path) -> None:
        if not (folder / MANIFEST).is_file():
            raise UserError(f"{folder} holds no scripts. Run `dvc repro scripts` to build them.")
        self.folder = folder
        try:
            self.manifest = json.loads((folder / MANIFEST).read_bytes())
            if self.manifest["version"] > VERSION:
                raise UserError(f"{folder} is from a later eventlm. Upgrade eventlm.")
            for name, size in self.manifest["bytes"].items():
                if (folder / name).stat().st_size != size:
                    raise ValueError(f"{name} is cut short")
            self._tables = {name: mapped_table(folder / f"{name}.arrow") for name in TABLES}
        except (OSError, ValueError) as error:
            raise UserError(f"{folder} is damaged ({error}). Run `dvc checkout`.") from error
        self.arrays = DocumentArrays(**np.load(folder / ARRAYS))
        self.size = len(self.arrays.number)

    @cached_property
    def documents(self) -> pa.Table:
        """A row for each: its distinct name as `document`, then its metadata."""
        return pq.read_table(self.folder / DOCUMENTS)

    @cached_property
    def names(self) -> sparse.csr_array:
        """(documents, names): how much each document dwells on each name."""
        return sparse.load_npz(self.folder / NAMES)

    def events(self, **allowed: Any) -> pd.DataFrame:
        """Those that have one of the allowed values in each column, indexed by `event`."""
        return self._rows("events", allowed).set_index("event")

    def participants(self, **allowed: Any) -> pd.DataFrame:
        return self._rows("participants", allowed)

    def sentences(self, documents: np.ndarray) -> pd.DataFrame:
        """Their `document`, `sentence` and `text`."""
        return self._rows("sentences", {"document": documents})

    def vectors(self, events: pd.DataFrame) -> np.ndarray:
        """The meanings of events that happened, as unit vectors."""
        if not len(events):
            return np.zeros((0, WIDTH), np.float32)
        mapped = np.memmap(self.folder / VECTORS, np.int8, "r").reshape(-1, WIDTH)
        return unit(np.asarray(mapped[events.vector.to_numpy()], np.float32))

    def batches(self, events: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
        """A few events at a time, with their meanings."""
        for start in range(0, len(events), BATCH_EVENTS):
            yield (own := events.iloc[start : start + BATCH_EVENTS]), self.vectors(own)

    def texts(self, lines: Iterable[int]) -> list[str | None]:
        """Sentences, by their rows. A ready-made event has none, and -1 for its `line`."""
        column = self._tables["sentences"]["text"]
        return [column[line].as_py() if line >= 0 else None for line in lines]

    def documents_of_lines(self, lines: np.ndarray) -> np.ndarray:
        return self._line_documents[lines]

    def lines_with(self, word: str) -> np.ndarray:
        """The sentences that have any form of the word, or the noun for its event."""
        forms = {word} if self._word(word) else lemmas(word, "verb") | lemmas(word, "noun")
        terms = sorted({row["term"] for row in map(self._word, forms) if row})
        return np.unique(self._terms[:, terms].indices)

    def usage(self, word: str) -> Usage | None:
        """How the corpus uses a word, if it has it."""
        row = self._word(word)
        return Usage(*(row[name] for name in Usage._fields)) if row else None

    def _word(self, word: str) -> dict[str, Any] | None:
        words = self._tables["words"]
        place = pc.index(words["word"], word).as_py()
        return words.slice(place, 1).to_pylist()[0] if place >= 0 else None

    @cached_property
    def _terms(self) -> sparse.csc_array:
        return sparse.load_npz(self.folder / TERMS)

    @cached_property
    def _line_documents(self) -> np.ndarray:
        return self._tables["sentences"]["document"].to_numpy()

    def _rows(self, name: str, allowed: dict[str, Any]) -> pd.DataFrame:
        table = self._tables[name]
        for column, values in allowed.items():
            wanted = pa.array(values, table[column].type)
            table = table.filter(pc.is_in(table[column], wanted))
        return table.to_pandas().sort_values("document", kind="stable", ignore_index=True)


def mapped_table(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
