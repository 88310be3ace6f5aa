"""Each step's share of a situation's documents, group by group."""

from typing import Any

import numpy as np
from scipy import stats

from eventlm.evaluation.statistics import holm
from eventlm.scripts.finding import Found
from eventlm.scripts.quoting import documents_of
from eventlm.scripts.store import Store
from eventlm.scripts.subsets import column_named, groups_of

MIN_GROUP = 20  # documents. With fewer, a share's interval is over 40 points wide.
ALPHA = 0.05
Z = 1.96


def comparison_of(store: Store, found: Found, column: str) -> dict[str, Any]:
    """Each group that is large enough is tested against the others together."""
    documents = np.unique(store.passages["document"][found.outline.situation.passages])
    names, group = groups_of(column_named(store, column).take(documents))
    sizes = np.bincount(group, minlength=len(names))
    counts = np.zeros((len(found.rows), len(names)), int)
    for step, place in found.places.items():
        own = group[np.searchsorted(documents, documents_of(store, found.rows[step]))]
        counts[place] = np.bincount(own, minlength=len(names))
    # Retellings of one story are not independent, so a document is worth less than one trial.
    worth = found.outline.situation.stories.mean() if len(documents) else 1
    p_values = corrected_p_values(counts, sizes, worth)
    low, high = wilson_interval(counts * worth, sizes * worth)
    rest = (counts.sum(axis=1, keepdims=True) - counts) / (sizes.sum() - sizes).clip(min=1)
    side = np.where(counts / sizes > rest, "higher", "lower")
    return {
        "column": column,
        "groups": [
            {"value": name, "documents": int(size), "is_small": bool(size < MIN_GROUP)}
            for name, size in zip(names, sizes, strict=True)
        ],
        "steps": [
            [
                {
                    "documents": int(counts[s, g]),
                    "share": round(counts[s, g] / sizes[g], 4),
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


def corrected_p_values(counts: np.ndarray, sizes: np.ndarray, worth: float = 1) -> np.ndarray:
    """Fisher's exact test for each (step, group), with Holm's correction. NaN if not made."""
    corrected = np.full(counts.shape, np.nan)
    tested = np.flatnonzero((sizes >= MIN_GROUP) & (sizes.sum() - sizes >= MIN_GROUP))
    if len(sizes) == 2:  # both groups have the same test
        tested = tested[:1]
    if len(tested):
        counts, sizes = np.round(counts * worth), np.round(sizes * worth)
        own, drawn = counts[:, tested], (sizes.sum(), counts.sum(axis=1)[:, None], sizes[tested])
        p = 2 * np.minimum(stats.hypergeom.cdf(own, *drawn), stats.hypergeom.sf(own - 1, *drawn))
        columns = slice(None) if len(sizes) == 2 else tested
        corrected[:, columns] = holm(p.ravel()).reshape(p.shape)
    return corrected


def wilson_interval(counts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = (counts + Z**2 / 2) / (sizes + Z**2)
    radius = Z * np.sqrt(counts * (sizes - counts) / sizes + Z**2 / 4) / (sizes + Z**2)
    return (centre - radius).clip(min=0), (centre + radius).clip(max=1)
