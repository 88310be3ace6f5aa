"""A first pass over the whole corpus, so that its faults are found before the long parse."""

import pickle
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from eventlm.corpus.near_copies import leaders_of, signature_of
from eventlm.corpus.normalise import text_hash
from eventlm.corpus.records import Document


class Kept(NamedTuple):
    number: int
    split_hash: int  # shared by a document's parts and its near copies
    document: Document


class Census:
    """The kept documents, spooled to disk so that they can be iterated more than once."""

    def __init__(self, spool: Path, hashes: np.ndarray) -> None:
        self._spool, self._hashes = spool, hashes

    def __iter__(self) -> Iterator[Kept]:
        with pa.input_stream(self._spool, "lz4", 1 << 20) as spool:
            for split_hash in self._hashes:
                number, document = pickle.load(spool)  # which this process wrote
                yield Kept(number, int(split_hash), document)


@contextmanager
def census_of(
    documents: Iterable[Document], counts: Counter[str], scratch: Path | None = None
) -> Iterator[Census]:
    """Drop empty and duplicate documents. `counts` tallies those read, and each reason to drop."""
    seen, hashes = set[int](), array("Q")
    with tempfile.TemporaryDirectory(prefix="census-", dir=scratch) as folder:
        spool, signatures = Path(folder, "documents"), Path(folder, "signatures")
        with pa.output_stream(spool, "lz4") as kept, signatures.open("wb") as signed:
            for number, document in enumerate(documents):
                counts["read"] += 1
                digest = text_hash(text := document.content)
                if document.drop_reason or not text.strip():
                    counts[document.drop_reason or "empty"] += 1
                elif digest in seen:
                    counts["duplicate"] += 1
                else:
                    # A ready-made sequence that recurs is data, not a copied article.
                    seen.update([] if document.events else [digest])
                    kept.write(pickle.dumps((number, document)))
                    signed.write(signature_of("" if document.events else text))
                    hashes.append(document.whole or digest)
        wholes = np.array(hashes, np.uint64)
        yield Census(spool, wholes[leaders_of(signatures, wholes)])
