"""From votes to arrows, and the steps that are alternatives."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import erfc

from eventlm.scripts.order.votes import MAJORITY
from eventlm.scripts.shares import ALPHA, wilson_interval

Pair = tuple[int, int]


def arrows_of(
    votes: pd.DataFrame, stories: pd.Series, count: int, branches: list[Pair]
) -> list[Pair]:
    """The best-attested orders that agree with each other, less those that others imply.

    An arrow needs a majority that is beyond noise when retellings count as one.
    """
    mass = np.zeros((count, count))
    np.add.at(mass, (votes.before, votes.after), stories[votes.document].to_numpy())
    total = (mass + mass.T).clip(min=1e-9)
    least, _ = wilson_interval(mass, total)
    is_settled = _are_significant(mass, total) & (mass >= MAJORITY * total)
    # A path of arrows must not imply an order that the documents lean against.
    is_barred = (MAJORITY * total <= mass.T) & (mass.T > 1) | np.eye(count, dtype=bool)
    for pair in branches:
        is_barred[pair] = is_barred[pair[::-1]] = True
    precedes, kept = np.eye(count, dtype=bool), []
    for before, after in sorted(np.argwhere(is_settled).tolist(), key=lambda pair: -least[*pair]):
        implied = np.outer(precedes[:, before], precedes[after])
        if not (implied & is_barred).any():
            precedes |= implied
            kept.append((before, after))
    return [(a, b) for a, b in kept if (precedes[a] & precedes[:, b]).sum() == 2]


def _are_significant(mass: np.ndarray, total: np.ndarray) -> np.ndarray:
    """By a sign test of each pair that has votes, with Benjamini and Hochberg's correction."""
    p_values = erfc(abs(mass - mass.T) / np.sqrt(2 * total))
    tested = np.sort(p_values[np.triu(mass + mass.T > 0)])
    passing = tested[tested <= ALPHA * np.arange(1, len(tested) + 1) / max(len(tested), 1)]
    return p_values <= passing.max(initial=0)


def in_order(votes: pd.DataFrame, arrows: list[Pair], count: int) -> list[int]:
    """The steps that have an arrow, each time the one that leans earliest, and then the rest."""
    lead = np.zeros((count, count))
    np.add.at(lead, (votes.before, votes.after), 1)
    lead = (lead - lead.T) / (lead + lead.T + 1)
    left, shown = sorted({step for arrow in arrows for step in arrow}), []
    while left:
        ready = [step for step in left if not any((other, step) in arrows for other in left)]
        shown.append(max(ready, key=lambda step: lead[step, left].sum()))
        left.remove(shown[-1])
    return [*shown, *(step for step in range(count) if step not in shown)]


def branches_of(told: pd.DataFrame, cast: pd.DataFrame, documents: int, count: int) -> list[Pair]:
    """Two outcomes: steps of one role that share under a quarter of the documents expected."""
    tellers = [set(told.document[told.step == step]) for step in range(count)]
    roles = [
        cast.role[(cast.step == step) & (cast.role >= 0)].mode().tolist() for step in range(count)
    ]
    branches = []
    for one, other in combinations(range(count), 2):
        if set(roles[one]) & set(roles[other]):
            smaller, larger = sorted((tellers[one], tellers[other]), key=len)
            _, most = wilson_interval(np.array(len(smaller & larger)), np.array(len(smaller)))
            by_chance = len(larger) / documents
            if most < by_chance and len(smaller & larger) < len(smaller) * by_chance / 4:
                branches.append((one, other))
    return branches
