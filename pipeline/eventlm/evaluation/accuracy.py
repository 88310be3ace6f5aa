"""From candidates' scores to accuracy, and the record of each item."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.prepare.cloze import ClozeItem
from eventlm.tables import PREDICTIONS, write_table

TIE_TOLERANCE = 1e-4  # equal candidates can differ by this much through rounding in a batch

Scores = Mapping[str, np.ndarray]  # by scoring rule: (items, candidates), the gold first


def credits(scores: np.ndarray) -> np.ndarray:
    """1 for a win, 1/k for a k-way tie. A plain argmax would give every tie to the gold."""
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE_TOLERANCE
    return is_best[:, 0] / is_best.sum(axis=1)


def accuracies(scores: Scores) -> dict[str, float]:
    return {rule: round(100 * float(credits(each).mean()), 2) for rule, each in scores.items()}


def predictions(set_name: str, items: Sequence[ClozeItem], scores: Scores) -> pd.DataFrame:
    """A row for each item and scoring rule."""
    seeds = [str(item.seed) for item in items]
    frames = [
        pd.DataFrame(
            {
                "set": set_name,
                "item": np.arange(len(items), dtype=np.int32),
                "seed": seeds,
                "rule": rule,
                "credit": credits(each),
                "scores": list(each.astype(np.float64)),
            }
        )
        for rule, each in scores.items()
    ]
    return pd.concat(frames, ignore_index=True)


def write_predictions(path: Path, systems: Mapping[str, Sequence[pd.DataFrame]]) -> None:
    table = pd.concat(
        each.assign(system=name) for name, frames in systems.items() for each in frames
    )
    write_table(
        path, pa.Table.from_pandas(table, PREDICTIONS).replace_schema_metadata(PREDICTIONS.metadata)
    )
