"""The tables of what only a trained model has: a perplexity, and schemas."""

from collections.abc import Iterator

import pandas as pd

from eventlm.report import published
from eventlm.report.definitions import PERPLEXITY, set_terms, system_terms
from eventlm.report.results import Results
from eventlm.report.tables import Table, Value, best_of, spread, wide
from eventlm.report.wording import counted, sentences

_UNKNOWN = "% unknown"
_OVER_SEEDS = "Mean ± standard deviation over training seeds."
_PERPLEXITY_TERMS = {
    "perplexity": PERPLEXITY,
    "reconstruction": "An autoencoder's perplexity without the cost of its latents, as Weber et "
    "al. report it. It flatters a model whose latents hold more.",
    _UNKNOWN: "The percentage of tokens that are outside the vocabulary.",
}
_SCHEMA_TERMS = {
    "order_overlap": 'The percentage of events shared by the schemas after "topic, branch" and '
    '"branch, topic". High means that their order is ignored.',
    "order_perplexity_gap": "How far a schema's perplexity moves when its opening is reversed.",
    "first_event_overlap": 'The percentage of events shared by the schemas after "branch, topic" '
    "for the two branches. High means that the first event is ignored.",
    "branch_overlap": 'The percentage of events shared by the schemas after "topic, branch" for '
    "the two branches. High means that the branch is ignored.",
}


def perplexities(results: Results) -> Table:
    table = results.perplexity.assign(
        measure=results.perplexity["measure"]
        .str.removesuffix("_perplexity")
        .replace("oov_rate", _UNKNOWN)
    )
    # A smaller vocabulary is easier to predict, and shows in the share of tokens outside it.
    unknown = table[table["measure"] == _UNKNOWN].groupby("set")["mean"].nunique()
    is_fair = unknown.le(1).all() and not results.others
    best = {
        key: best_of(dict(zip(rows["system"], rows["mean"], strict=True)), lowest=True)
        for key, rows in table.groupby(["set", "measure"])
        if is_fair and key[1] != _UNKNOWN
    }
    entries = [
        (
            [row.system],
            f"{row.set} {row.measure}",
            _mean(row.mean, row.sd, 1, row.system in best.get((row.set, row.measure), ())),
        )
        for row in table.itertuples()
    ]
    columns = {column for _, column, _ in entries}
    cited = [
        ([name], f"{split} {measure}", published.value(figure))
        for name, key in published.cited(results.systems).items()
        for measure, figures in {
            "perplexity": published.FIGURES[key][0],
            "reconstruction": published.RECONSTRUCTION.get(key, ()),
        }.items()
        for split, figure in zip(("dev", "test"), figures, strict=False)
        if f"{split} {measure}" in columns
    ]
    note = sentences(
        "How well each model predicts held-out sequences; lower is better.",
        results.has_many_seeds and _OVER_SEEDS,
        any(best.values()) and "Bold is the best in its column.",
        not is_fair and "The models differ in their vocabulary or data, so none is marked as best.",
        cited
        and f"{published.NOTE} Those are on other test data and another vocabulary too, so only "
        "their order compares with ours.",
    )
    terms = {name: _PERPLEXITY_TERMS[name] for name in table["measure"].unique()}
    terms |= set_terms(table["set"]) | system_terms(results, table["system"])
    return Table("perplexity", "Perplexity", note, wide(["system"], entries + cited), terms=terms)


def schema_measures(results: Results) -> Iterator[Table]:
    entries = [
        ([system.name], str(name), _mean(seeds.mean(), seeds.std(), 2 if "gap" in name else 1))
        for system in results.systems
        for name, seeds in pd.DataFrame([run.schema_measures for run in system.runs]).items()
    ]
    if entries:
        cells = wide(["system"], entries)
        note = sentences(
            "How a generated schema depends on the events that it starts from.",
            f"Each figure is a mean over {counted(results.reference.seed_pairs, 'opening')}, "
            "each a topic event and two events that branch from it.",
            "So small a sample has no significance test, and no value is marked as best.",
            results.has_many_seeds and "± is the standard deviation over training seeds.",
        )
        terms = {name: _SCHEMA_TERMS[name] for name in cells if name in _SCHEMA_TERMS}
        terms |= system_terms(results, cells["system"])
        yield Table("schema_measures", "Schema measures", note, cells, terms=terms)


def _mean(mean: float, sd: float, digits: int, is_best: bool = False) -> Value:
    return Value(f"{mean:.{digits}f}", {"": mean, "sd": sd}, spread(sd, digits), is_best=is_best)
