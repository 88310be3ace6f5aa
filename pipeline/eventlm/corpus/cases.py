"""A case in several rows of a table, as help desks export a ticket's notes."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Malformed, Record
from eventlm.corpus.spool import Spool


def joined_by_id(rows: Iterable[Record], file: str, scratch: Path | None) -> Iterator[Record]:
    """One document for each id, where its first row was. Its rows need not be adjacent."""
    places: dict[str, list[int]] = {}
    with closing(Spool[Document](scratch)) as spool:
        for row in rows:
            if isinstance(row, Malformed):
                yield row
            else:
                places.setdefault(row.id, []).append(spool.append(row))
        for name, own in places.items():
            texts, metadata, size = list[str](), dict[str, object](), 0
            # A row that only repeats the one before it was exported twice.
            for row, _ in groupby(map(spool.__getitem__, own)):
                texts.append(row.text)
                for column, value in row.metadata.items():
                    if metadata.get(column) in (None, ""):
                        metadata[column] = value
                if (size := size + len(row.text)) > MAX_RECORD_CHARACTERS:
                    yield Malformed(file, None, f'in the rows with the id "{name}", {TOO_LONG}')
                    break
            else:
                text = "\n\n".join(filter(None, texts))
                yield Document(name, text, metadata=metadata, rows=len(own))
