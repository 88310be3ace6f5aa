"""`eventlm compare`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eventlm.commands.options import AsJson
from eventlm.project import paths

if TYPE_CHECKING:
    import pandas as pd

    from eventlm.project.runs import Figures

Pairs = dict[str, tuple[str, str]]  # A's model and B's, by the name that is shown
METHOD = (
    "Intervals are 95%, over the paired items. Beyond noise means p < 0.05 after Holm's correction "
    "over all these tests, so an interval can miss zero and its gap still be within noise. "
    "Perplexity, where lower is better, has no test."
)
ONE_SEED = (
    "Each run is one seed, and one seed cannot show the luck of training: another train.seed alone "
    "can give a gap beyond this noise. `eventlm study` compares over several."
)


def compare(
    first: Annotated[
        str, typer.Argument(metavar="A", help="An experiment, a git revision, or `workspace`.")
    ],
    others: Annotated[list[str], typer.Argument(metavar="B...", help="Runs to compare with A.")],
    as_json: AsJson = False,
) -> None:
    """Say how each run B differs from run A on the same items, and which gaps are beyond noise."""
    import pandas as pd

    from eventlm.evaluation.comparison import corrected, paired_gaps
    from eventlm.project.lock import recorded_run
    from eventlm.project.runs import credits_of, figures_of

    paths.enter_project()
    credits, figures = {}, {}
    for name in dict.fromkeys([first, *others]):
        with recorded_run(name) as run:
            credits[name], figures[name] = credits_of(run), figures_of(run)
    tables, notes = [], []
    perplexities: list[dict[str, Any]] = []
    for other in dict.fromkeys(others):
        runs = first, other
        pairs = _model_pairs(list(figures[first]), list(figures[other]))
        gaps = paired_gaps(*(_renamed(credits[runs[side]], pairs, side) for side in (0, 1)))
        tables.append(gaps[gaps["items"] > 0].assign(run=other))
        perplexities += _perplexities(figures[first], figures[other], pairs, other)
        notes += [*_unlike_models(figures, pairs, *runs), *_unpaired(gaps, *runs)]
    gaps = corrected(pd.concat(tables))
    findings, notes = _findings(gaps, first), [*dict.fromkeys(notes), METHOD, ONE_SEED]
    rows = json.loads(gaps.to_json(orient="records", double_precision=6))
    if as_json:
        found = {"gaps": rows, "perplexities": perplexities, "findings": findings, "notes": notes}
        print(json.dumps({"a": first, "b": others[0], **found}))
        return
    for other in dict.fromkeys(others):
        own = [row for row in (*perplexities, *rows) if row["run"] == other]
        print(f"A is {first}, and B is {other}. Accuracy is in percent.\n\n{_table(own)}\n")
    print(*findings, "", *notes, sep="\n")


def _model_pairs(ours: list[str], theirs: list[str]) -> Pairs:
    """Models pair by name. If the runs share none, every model of A pairs with each of B's."""
    pairs = [(model, model) for model in ours if model in theirs] or product(ours, theirs)
    return {" -> ".join(dict.fromkeys(pair)): pair for pair in pairs}


def _renamed(credits: pd.DataFrame, pairs: Pairs, side: int) -> pd.DataFrame:
    import pandas as pd

    return pd.concat(
        credits[credits["model"] == pair[side]].assign(model=name) for name, pair in pairs.items()
    )


def _perplexities(
    ours: dict[str, Figures], theirs: dict[str, Figures], pairs: Pairs, run: str
) -> Iterator[dict[str, Any]]:
    for name, (one, other) in pairs.items():
        for set_name, first in ours[one].metrics.items():
            second = theirs[other].metrics.get(set_name, {})
            if "perplexity" in first and "perplexity" in second:
                a, b = first["perplexity"], second["perplexity"]
                row = {"run": run, "model": name, "set": set_name, "a": a, "b": b}
                # A share of unknown words that differs means other text, or another vocabulary.
                is_comparable = first["oov_rate"] == second["oov_rate"]
                yield row | {"difference": round(b - a, 2), "comparable": is_comparable}


def _unlike_models(
    figures: dict[str, dict[str, Figures]], pairs: Pairs, a: str, b: str
) -> Iterator[str]:
    for side, run in enumerate((a, b)):
        for model in sorted(figures[run].keys() - {pair[side] for pair in pairs.values()}):
            yield f"Only {run} has {model}, so it is not compared."
    for name, (one, other) in pairs.items():
        if (steps := figures[a][one].steps) != (other_steps := figures[b][other].steps):
            yield (
                f"{name} took {steps:,} training steps in {a} and {other_steps:,} in {b}, so a gap "
                "may come from the length of training."
            )


def _unpaired(gaps: pd.DataFrame, a: str, b: str) -> list[str]:
    """A note for each set and task whose items differ. Models and rules share their items."""
    from eventlm.evaluation.accuracy import task_of

    notes = []
    for row in gaps[(gaps["only_a"] > 0) | (gaps["only_b"] > 0)].to_dict("records"):
        place, paired = f"{task_of(row['rule'])} on {row['set']}", row["items"]
        in_a, in_b = paired + row["only_a"], paired + row["only_b"]
        if in_a and in_b:
            ending = f"only the {paired:,} in both are" if paired else "none is in both, or is"
            notes.append(
                f"The runs' items differ for {place}: {a} has {in_a:,} and {b} has {in_b:,}, and "
                f"{ending} compared."
            )
        else:
            notes.append(f"Only {a if in_a else b} has {place}, so it is not compared.")
    return list(dict.fromkeys(notes))


def _findings(gaps: pd.DataFrame, a: str) -> list[str]:
    if not len(gaps):
        return ["The runs have no item in common, so nothing can be compared."]
    found = [
        f"{row['model']} is {'better' if row['difference'] > 0 else 'worse'} in {row['run']} "
        f"than in {a} at {row['rule']} on {row['set']}, by {abs(row['difference']):.1f} points: "
        "beyond noise."
        for row in gaps[gaps["beyond_noise"]].to_dict("records")
    ]
    if not found:
        return [f"None of the {len(gaps)} gaps is beyond noise."]
    rest = len(gaps) - len(found)
    return found + [f"Within noise: the other {rest} of {len(gaps)}."] * bool(rest)


def _table(rows: list[dict[str, Any]]) -> str:
    from tabulate import tabulate

    def cells(row: dict[str, Any]) -> list[str]:
        figures = f"{row['a']:.1f}", f"{row['b']:.1f}", f"{row['difference']:+.1f}"
        if "comparable" in row:
            verdict = "" if row["comparable"] else "other vocabulary or text"
            return [row["model"], row["set"], "perplexity", "", *figures, "", verdict]
        return [
            *(row["model"], row["set"], row["rule"], f"{row['items']:,}", *figures),
            f"{row['low']:+.1f} to {row['high']:+.1f}" if row["items"] > 1 else "",
            "beyond noise" if row["beyond_noise"] else "within noise",
        ]

    header = "model", "set", "measure", "items", "A", "B", "B - A", "interval", "verdict"
    sides = ["left"] * 3 + ["right"] * 5 + ["left"]
    return tabulate(map(cells, rows), header, disable_numparse=True, colalign=sides if rows else ())
