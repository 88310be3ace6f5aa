"""Per-item predictions: stored for each evaluation set, then gathered into one table."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.errors import UserError
from eventlm.evaluation.accuracy import Scores, credits, task_of
from eventlm.evaluation.questions import Choice, Questions
from eventlm.evaluation.statistics import interval
from eventlm.files import write_text
from eventlm.tables import open_table, table_schema, write_table

KEY = ["system", "set", "rule"]
PREDICTIONS = table_schema(
    "predictions",
    [
        ("system", pa.string()),
        ("set", pa.string()),
        ("item", pa.int32()),
        ("seed", pa.string()),
        ("rule", pa.string()),
        ("credit", pa.float64()),
        ("scores", pa.list_(pa.float64())),
    ],
)
_FIGURES_KEY, _ORIGIN_KEY = b"eventlm.figures", b"eventlm.origin"

Figures = dict[str, dict[str, Any]]  # by system


def set_table(
    set_name: str,
    tasks: Mapping[str, Questions],
    scores: Mapping[str, Scores],
    figures: Figures,
    origin: str = "",
) -> pa.Table:
    """A row for each system, scoring rule and item, with the set's metrics as metadata."""
    frames = (
        _rows(tasks[task_of(rule)].choices, each).assign(system=system, set=set_name, rule=rule)
        for system, by_rule in scores.items()
        for rule, each in by_rule.items()
    )
    parts = [PREDICTIONS.empty_table(), *(pa.Table.from_pandas(f, PREDICTIONS) for f in frames)]
    metadata = {**PREDICTIONS.metadata, _FIGURES_KEY: json.dumps(figures), _ORIGIN_KEY: origin}
    return pa.concat_tables(parts).replace_schema_metadata(metadata)


def origin_of(path: Path) -> str | None:
    """The hash of the inputs behind a set's stored scores; None if the file cannot be read."""
    try:
        return open_table(path, PREDICTIONS).schema_arrow.metadata.get(_ORIGIN_KEY, b"").decode()
    except UserError:
        return None


def gather_sets(tables: Mapping[str, pa.Table], predictions: Path, details: Path) -> Figures:
    """Write every item's result, and every accuracy with its interval. Return the metrics."""
    metrics: Figures = {}
    for name, table in tables.items():
        for system, figures in json.loads(table.schema.metadata[_FIGURES_KEY]).items():
            metrics.setdefault(system, {})[name] = figures
    whole = pa.concat_tables(tables.values()).replace_schema_metadata(PREDICTIONS.metadata)
    write_table(predictions, whole)
    rows = [
        (*key, len(credit), 100 * credit.mean(), *interval(credit.to_numpy()))
        for key, credit in whole.to_pandas().groupby(KEY, sort=False)["credit"]
    ]
    summary = pd.DataFrame(rows, columns=[*KEY, "count", "accuracy", "low", "high"])
    write_text(details, summary.round(2).to_csv(index=False, lineterminator="\n"))
    return metrics


def _rows(choices: Sequence[Choice], scores: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "item": np.arange(len(choices), dtype=np.int32),
            "seed": [str(choice.prefix[0]) if choice.prefix else "" for choice in choices],
            "credit": credits(scores),
            "scores": [row[: len(c.candidates)] for row, c in zip(scores, choices, strict=True)],
        }
    )
