"""Each step's share of a situation's documents, group by group."""

from typing import Any

import numpy as np

from eventlm.errors import UserError
from eventlm.scripts.documents.stories import story_weights
from eventlm.scripts.documents.subsets import column_in, groups_of
from eventlm.scripts.finding import Found
from eventlm.scripts.index.store import Store
from eventlm.scripts.shares import ALPHA, wilson_interval
from eventlm.scripts.show.display import printable

BY_STEP = "step:"
MIN_GROUP = 20  # documents. With fewer, a share's interval is over 40 points wide.


def comparison_of(store: Store, found: Found, by: str) -> dict[str, Any]:
    """Each group that is large enough is tested against the others together."""
    tells = np.zeros((len(found.steps), len(found.documents)), bool)
    tells[found.told.step, np.searchsorted(found.documents, found.told.document)] = True
    is_tested = np.ones(len(tells), bool)
    if by.startswith(BY_STEP) and by not in store.documents.column_names:
        step = _step_named(found, by.removeprefix(BY_STEP))
        names, group = (
            [f"{side} {found.steps[step].name}" for side in ("with", "without")],
            1 - tells[step],
        )
        is_tested[step] = False
    else:
        names, group = groups_of(column_in(store.documents, by).take(found.documents))
    sizes = np.bincount(group, minlength=len(names))
    counts = np.array([np.bincount(group[own], minlength=len(names)) for own in tells], int)
    counts = counts.reshape(len(tells), len(names))
    # Kish's effective size, as a share of the real one: retellings of a story are not independent.
    worth = np.ones(len(names))
    for each in np.flatnonzero(sizes > 1):
        worth[each] = 1 / np.mean(
            1 / story_weights(store, found.documents[group == each], copies=True)
        )
    p_values = np.full(counts.shape, np.nan)
    p_values[is_tested] = corrected_p_values(counts[is_tested], sizes, worth)
    whole = sizes.clip(min=1)
    low, high = wilson_interval(counts * worth, whole * worth)
    rest = (counts.sum(axis=1, keepdims=True) - counts) / (sizes.sum() - sizes).clip(min=1)
    side = np.where(counts / whole > rest, "higher", "lower")
    return {
        "column": by,
        "groups": [
            {"value": name, "documents": int(size), "is_small": bool(size < MIN_GROUP)}
            for name, size in zip(names, sizes, strict=True)
        ],
        "steps": [
            [
                {
                    "documents": int(counts[s, g]),
                    "share": round(counts[s, g] / whole[g], 4),
                    "low": round(low[s, g], 4),
                    "high": round(high[s, g], 4),
                    "p": None if np.isnan(p_values[s, g]) else float(f"{p_values[s, g]:.3g}"),
                    "differs": str(side[s, g]) if p_values[s, g] < ALPHA else None,
                }
                for g in range(len(names))
            ]
            for s in range(len(counts))
        ],
    }


def corrected_p_values(counts: np.ndarray, sizes: np.ndarray, worth: Any = 1) -> np.ndarray:
    """Fisher's exact test for each (step, group), with Holm's correction. NaN if not made."""
    from scipy.stats import hypergeom  # slow to import, and most queries compare nothing

    from eventlm.evaluation.statistics import holm

    corrected = np.full(counts.shape, np.nan)
    tested = np.flatnonzero((sizes >= MIN_GROUP) & (sizes.sum() - sizes >= MIN_GROUP))
    if len(sizes) == 2:  # both groups have the same test
        tested = tested[:1]
    if len(tested) and len(counts):
        counts, sizes = np.round(counts * worth), np.round(sizes * worth)
        own, drawn = counts[:, tested], (sizes.sum(), counts.sum(axis=1)[:, None], sizes[tested])
        p = 2 * np.minimum(hypergeom.cdf(own, *drawn), hypergeom.sf(own - 1, *drawn))
        columns = slice(None) if len(sizes) == 2 else tested
        corrected[:, columns] = holm(p.ravel()).reshape(p.shape)
    return corrected


def _step_named(found: Found, name: str) -> int:
    names = [step.name for step in found.steps]
    alike = [each for each in names if each.casefold() == name.strip().casefold()]
    if name not in names and len(alike) != 1:
        raise UserError(
            printable(f'The script has no step "{name}". Its steps are: {", ".join(names)}.')
        )
    return names.index(name if name in names else alike[0])
