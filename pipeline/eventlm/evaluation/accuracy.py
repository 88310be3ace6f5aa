"""From candidates' scores to accuracy."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from eventlm.errors import NAN_SCORE, UserError
from eventlm.evaluation.tasks import TASKS

TIE_TOLERANCE = 1e-4  # equal candidates can differ by this much through rounding in a batch

Scores = Mapping[str, np.ndarray]  # by scoring rule: (items, candidates), the gold first


def padded(rows: Iterable[Sequence[float] | np.ndarray]) -> np.ndarray:
    """(items, candidates), with -inf where an item has fewer candidates than another."""
    rows = list(rows)
    scores = np.full((len(rows), max(map(len, rows))), -np.inf)
    for target, row in zip(scores, rows, strict=True):
        target[: len(row)] = row
    return scores


def credits(scores: np.ndarray) -> np.ndarray:
    """1 for a win, 1/k for a k-way tie. A plain argmax would give every tie to the gold."""
    if np.isnan(scores).any():
        raise UserError(NAN_SCORE)
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE_TOLERANCE
    return is_best[:, 0] / is_best.sum(axis=1)


def task_of(rule: str) -> str:
    return rule.removesuffix("_pmi")


def accuracies(scores: Scores) -> dict[str, float]:
    """The percentages of the rules that go in metrics."""
    shown = (rule for rule in scores if TASKS[task_of(rule)].in_metrics)
    return {rule: round(100 * float(credits(scores[rule]).mean()), 2) for rule in shown}
