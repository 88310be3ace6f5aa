"""Which of train, dev and test each document is in."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eventlm.extraction.mentions import MENTIONS
from eventlm.prepare.chunks import whole_documents
from eventlm.prepare.filters import CHUNK_MENTIONS
from eventlm.tables import SPLITS

MIN_FILL = 0.25  # a split with less of its intended size falls back on WAYS; a round figure
WAYS = {
    "text_hash": "The corpus has too few separate documents to split by chance, so dev and test "
    "have its smallest ones. Each is still in one split, with its parts and near copies.",
    "document_number": "The corpus has too few separate documents for each to lie in one split, "
    "so dev and test are its last parts. They share names and plot with train, which flatters "
    "every score.",
}


class Splits(NamedTuple):
    dev_share: float
    test_share: float
    column: str | None = None  # one of WAYS, whose values in `held_out` are not trained on
    held_out: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # dev's, and test's

    def of(self, rows: pa.Table) -> np.ndarray:
        """Indices into SPLITS. A document's text decides, so a growing corpus moves no document."""
        if self.column:
            values = rows[self.column].to_numpy()
            dev, test = (np.isin(values, np.array(own, values.dtype)) for own in self.held_out)
            return dev + 2 * test
        place = rows["text_hash"].to_numpy() / 2.0**64
        bounds = [self.test_share, self.test_share + self.dev_share]
        given = pc.index_in(rows["split"], pa.array(SPLITS)).fill_null(-1).to_numpy()
        return np.where(given < 0, 2 - np.searchsorted(bounds, place, side="right"), given)


def splits_for(mentions: Path, dev_share: float, test_share: float) -> Splits:
    """Split by text hash or, if a split would be too small, by the first of WAYS that works."""
    usual, sizes = Splits(dev_share, test_share), np.zeros(len(SPLITS))
    for rows in _originals(mentions):
        if rows["split"].null_count < len(rows):
            return usual
        sizes += np.bincount(usual.of(rows), minlength=len(SPLITS))
    wanted = np.array([1 - dev_share - test_share, dev_share, test_share]) * sizes.sum()
    for column in WAYS if (sizes < MIN_FILL * wanted).any() else ():
        counts: Counter[int] = Counter()
        for rows in _originals(mentions):
            counts.update(rows[column].to_pylist())
        left = counts.most_common() if column == "text_hash" else list(counts.items())
        test, dev = _last(left, wanted[2]), _last(left, wanted[1])
        sizes = np.array([sum(size for _, size in own) for own in (left, dev, test)])
        if (sizes >= MIN_FILL * wanted).all():
            dev_values, test_values = (tuple(value for value, _ in own) for own in (dev, test))
            return usual._replace(column=column, held_out=(dev_values, test_values))
    return usual


def _originals(mentions: Path) -> Iterator[pa.Table]:
    """The mentions of all but copies, which are not trained on."""
    for rows in whole_documents(mentions, MENTIONS, CHUNK_MENTIONS, [*WAYS, "split", "copy"]):
        yield rows.filter(pc.invert(rows["copy"].fill_null(False)))


def _last(left: list[tuple[int, int]], wanted: float) -> list[tuple[int, int]]:
    """Takes from the end until it has enough, and leaves at least one."""
    taken, size = [], 0
    while len(left) > 1 and size + left[-1][1] / 2 * (size >= MIN_FILL * wanted) < wanted:
        taken.append(left.pop())
        size += taken[-1][1]
    return taken
