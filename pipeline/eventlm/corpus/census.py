"""A first pass over the whole corpus, so that its faults are found before the long parse."""

import tempfile
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eventlm.corpus.near_copies import Boilerplate, leaders_of, signature_of, words_of
from eventlm.corpus.normalise import text_hash
from eventlm.corpus.parts import parts
from eventlm.corpus.records import Document, Malformed
from eventlm.corpus.spool import Spool


@dataclass
class Account:
    """What became of all that was given: it is kept, or dropped for one reason."""

    on_drop: Callable[[str], None] = lambda line: None
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)  # joined_rows, copies and further_parts

    def drop(self, reason: str, what: object) -> None:
        self.dropped[reason] += 1
        self.on_drop(f"{what} ({reason})")

    def skip(self, record: Malformed) -> None:
        self.drop("malformed", record)

    def counted(self) -> dict[str, Any]:
        return {
            "read": self.kept + self.dropped.total(),
            "kept": self.kept,
            "dropped": dict(sorted(self.dropped.items())),
            **dict(sorted((+self.notes).items())),
        }


class Kept(NamedTuple):
    """A document, or one part of a long one. The numbers are those of other `Kept`."""

    number: int
    document: Document
    first_part: int  # its own number, unless it is a later part
    copy_of: int | None  # the first with the same text, if that is another
    cluster: int = 0  # the first of its parts, copies and near copies
    split_hash: int = 0  # the hash of that one's whole text


class Census:
    """The kept documents, spooled to disk so that they can be iterated more than once."""

    def __init__(self, spool: Spool[Kept], leaders: np.ndarray, hashes: np.ndarray) -> None:
        self._spool, self._leaders, self._hashes = spool, leaders, hashes

    def __len__(self) -> int:
        return len(self._spool)

    def __iter__(self) -> Iterator[Kept]:
        for kept, leader in zip(self._spool, self._leaders, strict=True):
            yield kept._replace(cluster=int(leader), split_hash=int(self._hashes[leader]))


@contextmanager
def census_of(
    documents: Iterable[Document],
    account: Account,
    max_characters: int | None = None,
    scratch: Path | None = None,
) -> Iterator[Census]:
    """Drop what is empty or given twice, cut long documents, and find copies and near copies."""
    firsts, named, hashes = dict[int, int](), set[int](), array("Q")
    with closing(Spool[Kept](scratch)) as spool, tempfile.TemporaryFile(dir=scratch) as signatures:
        for document in documents:
            account.notes["joined_rows"] += document.rows - 1
            digest = text_hash(text := document.content)
            if document.drop_reason or not text.strip():
                account.drop(document.drop_reason or "empty", document.id)
            elif (identity := hash((document.id, digest))) in named:
                account.drop("duplicate", document.id)
            else:
                named.add(identity)
                first = len(spool)
                # A ready-made sequence that recurs is data, not a copied article.
                original = first if document.events else firsts.setdefault(digest, first)
                for part in parts(document, max_characters):
                    spool.append(
                        Kept(len(spool), part, first, original if original < first else None)
                    )
                    hashes.append(digest)
                account.kept += 1
                account.notes.update(copies=original < first, further_parts=len(spool) - first - 1)
        boilerplate = Boilerplate(len(spool), lambda number: _own_words(spool[number]))
        signatures.writelines(signature_of(boilerplate.without(_own_words(k))) for k in spool)
        signatures.flush()
        wholes = np.array(hashes, np.uint64)
        yield Census(spool, leaders_of(signatures, wholes), wholes)


def _own_words(kept: Kept) -> list[str]:
    is_compared = kept.copy_of is None and not kept.document.events
    return words_of(kept.document.content) if is_compared else []
