"""Reading a table that is in document order, in bounded memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from eventlm.tables import open_table


def whole_documents(
    path: Path, schema: pa.Schema, rows: int, columns: list[str] | None = None
) -> Iterator[pa.Table]:
    """Chunks of about so many rows, none of which ends within a document."""
    carried = schema.empty_table().select(columns or schema.names)
    for batch in open_table(path, schema).iter_batches(rows, columns=columns):
        # A column that an earlier release did not write is null.
        parts = [carried, pa.Table.from_batches([batch])]
        chunk = pa.concat_tables(parts, promote_options="default")
        numbers = chunk["document_number"].to_numpy()
        last_start = int(np.searchsorted(numbers, numbers[-1]))
        if last_start:
            yield chunk[:last_start]
        carried = chunk[last_start:]
    if len(carried):
        yield carried


def changes(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    return np.concatenate([[True], values[1:] != values[:-1]])[: len(values)]
