"""From candidates' scores to accuracy."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from eventlm.errors import NAN_SCORE, UserError
from eventlm.evaluation.questions import Choice

TIE_TOLERANCE = 1e-4  # equal candidates can differ by this much through rounding in a batch

Scores = Mapping[str, np.ndarray]  # by scoring rule: (items, candidates), the gold first
Rows = Iterable[Sequence[float] | np.ndarray]  # each item's scores


def padded(rows: Rows) -> np.ndarray:
    """(items, candidates), with -inf where an item has fewer candidates than another."""
    rows = list(rows)
    scores = np.full((len(rows), max(map(len, rows))), -np.inf)
    for target, row in zip(scores, rows, strict=True):
        target[: len(row)] = row
    return scores


def scores_of(choices: Sequence[Choice], score: Callable[[Sequence[Choice]], Rows]) -> np.ndarray:
    """`score` sees the readable items. In the others all candidates tie, which earns chance."""
    rows = iter(score([choice for choice in choices if choice.is_readable]))
    return padded(next(rows) if c.is_readable else [0] * len(c.candidates) for c in choices)


def credits(scores: np.ndarray) -> np.ndarray:
    """1 for a win, 1/k for a k-way tie. A plain argmax would give every tie to the gold."""
    if np.isnan(scores).any():
        raise UserError(NAN_SCORE)
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE_TOLERANCE
    return is_best[:, 0] / is_best.sum(axis=1)


def task_of(rule: str) -> str:
    return rule.removesuffix("_pmi")


def accuracies(scores: Scores) -> dict[str, float]:
    """In percent, by scoring rule."""
    return {rule: round(100 * float(credits(each).mean()), 2) for rule, each in scores.items()}
