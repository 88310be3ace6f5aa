"""The tables of what only trained models have: perplexities, schemas and perturbations."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.report import published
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
    columns = {column for _, column, _ in entries}
    cited: list[Entry] = [
        ([name], column, published.value(figure))
        for name, key in published.cited(results.systems).items()
        for measure, figures in {
            "perplexity": published.FIGURES[key][0],
            "reconstruction": published.RECONSTRUCTION.get(key, ()),
        }.items()
        for split, figure in zip(("dev", "test"), figures, strict=False)
        if (column := f"{split}, {measure}") in columns
    ]
    note = sentences(
        "How well each model predicts held-out sequences; lower is better.",
        results.has_many_seeds and _OVER_SEEDS,
        "Bold is the best in its column."
        if _perplexities_compare(results)
        else "The models differ in their vocabulary or data, so none is marked as best.",
        cited
        and f"{published.NOTE} Those are on other test data and another vocabulary too, so only "
        "their order compares with ours.",
    )
    by_set = sorted(entries + cited, key=lambda entry: entry[1].rpartition(", ")[0])
    cells = wide(["system"], entries + cited)[["system", *dict.fromkeys(e[1] for e in by_set)]]
    return Table("perplexity", "Perplexity", note, cells)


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
            f"Each pair shares {f'{fewest} to ' * (fewest < most)}{counted(most, 'seed')}.",
            "Accuracies are in points, and a lower perplexity is better.",
            f"A star marks a gap beyond noise: p < {SIGNIFICANCE} after Holm's correction within "
            "the column.",
            results.has_controls
            and "A control takes as many steps as its perturbation, on the originals alone.",
            fewest == 1 and ONE_SEED,
        )
        cells = wide(["system", "against"], entries)
        yield Table("comparisons", "What each perturbation changes", note, cells, labels=2)


def _gap(row: Any) -> Value:
    numbers = {"": row.gap, "margin": row.margin, "p_holm": row.p_holm}
    return Value(f"{row.gap:+.1f}", numbers, spread(row.margin), "*" * (row.p_holm < SIGNIFICANCE))


def _mean(mean: float, sd: float, is_best: bool = False) -> Value:
    return Value(f"{mean:.1f}", {"": mean, "sd": sd}, spread(sd), is_best=is_best)
