"""From candidates' scores to accuracy, and the record of each item."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.evaluation.statistics import interval
from eventlm.evaluation.tasks import shares_word
from eventlm.files import write_text
from eventlm.prepare.cloze import ClozeItem
from eventlm.tables import PREDICTIONS, write_table

TIE_TOLERANCE = 1e-4  # equal candidates can differ by this much through rounding in a batch
KEY = ["system", "set", "rule", "items"]

Scores = Mapping[str, np.ndarray]  # by scoring rule: (items, candidates), the gold first


def credits(scores: np.ndarray) -> np.ndarray:
    """1 for a win, 1/k for a k-way tie. A plain argmax would give every tie to the gold."""
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE_TOLERANCE
    return is_best[:, 0] / is_best.sum(axis=1)


def accuracies(scores: Scores) -> dict[str, float]:
    """The headline rules' percentages."""
    found = (rule for rule in ("inc", "inc_pmi") if rule in scores)
    return {rule: round(100 * float(credits(scores[rule]).mean()), 2) for rule in found}


def predictions(set_name: str, items: Sequence[ClozeItem], scores: Scores) -> pd.DataFrame:
    """A row for each item and scoring rule."""
    seeds, sharing = [str(item.seed) for item in items], list(map(shares_word, items))
    frames = [
        pd.DataFrame(
            {
                "set": set_name,
                "item": np.arange(len(items), dtype=np.int32),
                "seed": seeds,
                "shares_word": sharing,
                "rule": rule,
                "credit": credits(each),
                "scores": list(each.astype(np.float64)),
            }
        )
        for rule, each in scores.items()
    ]
    return pd.concat(frames, ignore_index=True)


def write_predictions(
    path: Path, details: Path, systems: Mapping[str, Sequence[pd.DataFrame]]
) -> None:
    """Every item's result in `path`; every accuracy, with its interval, in `details`."""
    table = pd.concat(
        each.assign(system=name) for name, frames in systems.items() for each in frames
    )
    write_table(
        path, pa.Table.from_pandas(table, PREDICTIONS).replace_schema_metadata(PREDICTIONS.metadata)
    )
    rows = [
        (*key, len(credit), 100 * credit.mean(), *interval(credit.to_numpy()))
        for key, credit in with_subsets(table).groupby(KEY, sort=False)["credit"]
    ]
    summary = pd.DataFrame(rows, columns=[*KEY, "count", "accuracy", "low", "high"])
    write_text(details, summary.round(2).to_csv(index=False, lineterminator="\n"))


def with_subsets(table: pd.DataFrame) -> pd.DataFrame:
    """Predictions under `items` "all", then INC's again by whether word overlap could help."""
    inc = table[table["rule"].str.startswith("inc")]
    subsets = np.where(inc["shares_word"], "shared word", "no shared word")
    return pd.concat([table.assign(items="all"), inc.assign(items=subsets)])
