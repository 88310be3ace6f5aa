"""Intervals and tests over items' credits, which are 0, 1 or a tie's fraction."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

# If two systems differ on fewer items, an exact test backs up the t test. A round figure.
FEW_ITEMS = 100
CREDIT_UNITS = 60  # divisible by 1 to 6, so the credit for a tie of up to six becomes an integer


def interval(credits: np.ndarray) -> tuple[float, float]:
    """A 95% Jeffreys interval in percent: it allows fractional credit, and stays in 0 to 100."""
    right, wrong = credits.sum(), len(credits) - credits.sum()
    low, high = stats.beta(right + 0.5, wrong + 0.5).interval(0.95)
    return 100 * float(low) if right else 0.0, 100 * float(high) if wrong else 100.0


def t_test(values: np.ndarray) -> tuple[float, float]:
    """For the mean of (seeds, items): its 95% margin, and the p-value of its being zero.

    Items and seeds are both samples, so their variances add (Welch and Satterthwaite). Their
    interaction is counted twice, which errs towards "within noise".
    """
    means = [each for each in (values.mean(axis=0), values.mean(axis=1)) if len(each) > 1]
    if not means:
        return np.nan, np.nan
    variances = np.array([each.var(ddof=1) / len(each) for each in means])
    if not (variance := float(variances.sum())):
        return 0.0, 0.0 if values.mean() else 1.0
    freedom = variance**2 / (variances**2 / [len(each) - 1 for each in means]).sum()
    spread = stats.t(freedom, scale=variance**0.5)
    return float(spread.ppf(0.975)), 2 * float(spread.sf(abs(values.mean())))


def paired_test(credits: np.ndarray, reference: np.ndarray) -> tuple[float, float, float]:
    """The gap in points, its 95% margin and its p-value, from two (seeds, items) arrays."""
    gaps = credits - reference
    margin, p = t_test(gaps)
    if len(items := gaps.mean(axis=0)) > 1 and np.count_nonzero(items) < FEW_ITEMS:
        # With so few differences the variance is unreliable, so add a pseudo-win and a pseudo-loss.
        steadied = np.append(items, [1, -1])
        margin = max(margin, 1.96 * float(steadied.std()) / len(steadied) ** 0.5)
        p = max(p, sign_flip_p(items))
    return 100 * float(gaps.mean()), 100 * margin, p


def sign_flip_p(gaps: np.ndarray) -> float:
    """The exact two-sided p-value of a paired permutation test, over all flips of the signs."""
    units = np.rint(gaps * CREDIT_UNITS).astype(int)
    chances = np.ones(1)  # of each sum of the gaps that are positive
    for size in abs(units[units != 0]):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    return min(
        1.0, 2 * float(chances[: min(units[units > 0].sum(), -units[units < 0].sum()) + 1].sum())
    )


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's correction, which bounds the chance of any false finding in the family."""
    order = np.argsort(p_values)
    stepped = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(stepped).clip(max=1)[order.argsort()]
