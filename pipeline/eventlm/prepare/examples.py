"""The table of training examples.

A copy is stored as the positions of the original's events, so copies cost a few bytes each.
"""

import pyarrow as pa

from eventlm.tables import table_schema

MASKED, WRITTEN = -1, -2  # in place of a position: four masks, or the next four of `words`
EXAMPLES = table_schema(
    "examples",
    [
        ("sequence", pa.int32()),  # a row of the training split
        ("original", pa.bool_()),
        ("positions", pa.list_(pa.int8())),
        ("denoise", pa.bool_()),  # the target is the original, not the perturbed input
        ("words", pa.list_(pa.string())),  # null if there are none; older tables lack the column
    ],
)
