"""The tables of what only trained models have: perplexities, schemas and perturbations."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.report.definitions import MEASURES, ONE_SEED
from eventlm.report.results import Results
from eventlm.report.tables import Entry, Table, Value, best_of, spread, wide
from eventlm.report.wording import counted, sentences

_OVER_SEEDS = "Mean ± standard deviation over training seeds."


def perplexity_values(results: Results) -> Iterator[tuple[Any, Value]]:
    """Each row of the perplexity table, with its cell."""
    table, is_fair = results.perplexity, _perplexities_compare(results)
    for row in table.itertuples():
        rivals = table[(table["set"] == row.set) & (table["measure"] == row.measure)]
        best = best_of(dict(zip(rivals["system"], rivals["mean"], strict=True)), lowest=True)
        yield row, _mean(row.mean, row.sd, is_fair and row.system in best)


def _perplexities_compare(results: Results) -> bool:
    """A smaller vocabulary is easier to predict, and shows in the share of tokens outside it."""
    unknown = results.perplexity.query("measure == 'oov_rate'").groupby("set")["mean"].nunique()
    return bool(unknown.le(1).all()) and not results.others


def perplexities(results: Results) -> Table:
    entries: list[Entry] = [
        ([row.system], f"{row.set}, {MEASURES[row.measure].name}", value)
        for row, value in perplexity_values(results)
    ]
    note = sentences(
        "How well each model predicts held-out sequences; lower is better.",
        results.has_many_seeds and _OVER_SEEDS,
        "Bold is the best in its column."
        if _perplexities_compare(results)
        else "The models differ in their vocabulary or data, so none is marked as best.",
    )
    cells = wide(["system"], entries)
    by_set = sorted(cells.columns[1:], key=lambda column: column.partition(", ")[0])
    return Table("perplexity", "Perplexity", note, cells[["system", *by_set]])


def schema_measures(results: Results) -> Iterator[Table]:
    entries: list[Entry] = [
        ([system.name], MEASURES[str(name)].name, _mean(seeds.mean(), seeds.std()))
        for system in results.systems
        for name, seeds in pd.DataFrame([run.schema_measures for run in system.runs]).items()
    ]
    if entries:
        note = sentences(
            "How a generated schema depends on the events that it starts from.",
            f"Each figure is a mean over {counted(results.reference.seed_pairs, 'opening')}, "
            "each a topic event and two events that branch from it.",
            results.has_many_seeds and _OVER_SEEDS,
        )
        yield Table("schema_measures", "Schema measures", note, wide(["system"], entries))


def perturbation_changes(results: Results) -> Iterator[Table]:
    titles = {("perplexity", "test"): "Test perplexity"}
    titles |= {(rule, t.scope): t.title_of(rule) for t in results.tasks for rule in t.rules}
    gaps = results.comparisons
    entries: list[Entry] = [
        ([row.system, row.against], title, _gap(row))
        for (measure, scope), title in titles.items()
        for row in gaps[(gaps["measure"] == measure) & (gaps["set"] == scope)].itertuples()
    ]
    if entries:
        fewest, most = int(gaps["seeds"].min()), int(gaps["seeds"].max())
        note = sentences(
            "The first system's figure less the second's, ± its 95% margin over items"
            + (" and seeds; for perplexity, over seeds." if most > 1 else "."),
            f"Each pair has {f'{fewest} to ' * (fewest < most)}{counted(most, 'seed')}.",
            "Accuracies are in points, and a lower perplexity is better.",
            f"A star marks a gap beyond noise: p < {SIGNIFICANCE} after Holm's correction within "
            "the column, so a gap may exceed its margin and have none.",
            results.has_controls
            and "A control takes as many steps as its perturbation, on the originals alone.",
            fewest == 1 and ONE_SEED,
        )
        cells = wide(["system", "against"], entries)
        yield Table("comparisons", "What each perturbation changes", note, cells, labels=2)


def _gap(row: Any) -> Value:
    return Value(f"{row.gap:+z.1f}", spread(row.margin), "*" * (row.p_holm < SIGNIFICANCE))


def _mean(mean: float, sd: float, is_best: bool = False) -> Value:
    return Value(f"{mean:.1f}", spread(sd), is_best=is_best)
