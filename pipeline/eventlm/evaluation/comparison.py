"""Two runs' credits, paired item by item."""

import pandas as pd

from eventlm.evaluation.statistics import holm, paired_test

SIGNIFICANCE = 0.05
GROUP = ["model", "set", "rule"]


def paired_gaps(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The second less the first, from tables of GROUP, `key` and `credit`; a row for each group.

    Items pair by content, whatever their numbers. A group with no pair has no figures.
    """
    numbered = (
        table.assign(repeat=table.groupby([*GROUP, "key"]).cumcount()) for table in (first, second)
    )
    both = pd.merge(*numbered, on=[*GROUP, "key", "repeat"], how="outer", suffixes=("_a", "_b"))
    groups, rows = both.groupby(GROUP), []
    for group in pd.concat([first, second])[GROUP].drop_duplicates().itertuples(index=False):
        a, b = (groups.get_group(tuple(group))[f"credit_{run}"] for run in "ab")
        is_paired = a.notna() & b.notna()
        row = dict(zip(GROUP, group, strict=True), items=is_paired.sum())
        row |= {"only_a": b.isna().sum(), "only_b": a.isna().sum()}
        if is_paired.any():
            a, b = a[is_paired], b[is_paired]
            gap, margin, p = paired_test(b.to_numpy()[None], a.to_numpy()[None])
            row |= {"a": 100 * a.mean(), "b": 100 * b.mean(), "difference": gap}
            row |= {"low": gap - margin, "high": gap + margin, "p": p}
        rows.append(row)
    figures = ["items", "only_a", "only_b", "a", "b", "difference", "low", "high", "p"]
    return pd.DataFrame(rows, columns=[*GROUP, *figures])


def corrected(tests: pd.DataFrame) -> pd.DataFrame:
    """With Holm's correction of the column `p` over all the rows, and what is beyond noise."""
    p_holm = holm(tests["p"].astype(float).fillna(1))
    return tests.assign(p_holm=p_holm, beyond_noise=p_holm < SIGNIFICANCE)
