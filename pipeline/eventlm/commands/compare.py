"""`eventlm compare`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eventlm.commands.options import AsJson
from eventlm.project import paths

if TYPE_CHECKING:
    import pandas as pd

RunName = Annotated[
    str, typer.Argument(help="An experiment's name, a git revision, or `workspace`.")
]
METHOD = (
    "Intervals are 95%, over the paired items. Beyond noise means p < 0.05 after Holm's correction "
    "over all these tests, so an interval can miss zero and its gap still be within noise."
)
ONE_SEED = (
    "Each run is one seed, and one seed cannot show the luck of training: another train.seed alone "
    "can give a gap beyond this noise. `eventlm study` compares over several."
)


def compare(a: RunName, b: RunName, as_json: AsJson = False) -> None:
    """Say how run B differs from run A on the same items, and which gaps are beyond noise."""
    from eventlm.evaluation.comparison import paired_gaps
    from eventlm.project.lock import recorded_run
    from eventlm.project.runs import credits_of, steps_of

    paths.enter_project()
    with recorded_run(a) as run_a, recorded_run(b) as run_b:
        first, second, notes = _on_shared_models(credits_of(run_a), credits_of(run_b), a, b)
        steps_a, steps_b = steps_of(run_a), steps_of(run_b)
    notes += [
        f"{model} took {steps:,} training steps in {a} and {steps_b[model]:,} in {b}, so a gap may "
        "come from the length of training."
        for model, steps in steps_a.items()
        if steps_b.get(model, steps) != steps
    ]
    gaps = paired_gaps(first, second)
    notes += _unpaired(gaps, a, b)
    gaps = gaps[gaps["items"] > 0]
    findings = _findings(gaps, a, b)
    notes += [METHOD, ONE_SEED]
    if as_json:
        rows = json.loads(gaps.to_json(orient="records", double_precision=6))
        print(json.dumps({"a": a, "b": b, "gaps": rows, "findings": findings, "notes": notes}))
        return
    if len(gaps):
        print(f"Accuracy in percent. A is {a}, and B is {b}.\n\n{_table(gaps)}\n")
    print(*findings, "", *notes, sep="\n")


def _on_shared_models(
    first: pd.DataFrame, second: pd.DataFrame, a: str, b: str
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Models pair by name. If the runs share none, every model of A pairs with each of B's."""
    import pandas as pd

    ours, theirs = (list(table["model"].unique()) for table in (first, second))
    shared = [(model, model) for model in ours if model in theirs]
    pairs = shared or [(one, other) for one in ours for other in theirs]
    notes = [
        f"Only {run} has {model}, so it is not compared."
        for run, own, others in ((a, ours, theirs), (b, theirs, ours))
        for model in own
        if shared and model not in others
    ]
    first, second = (
        pd.concat(
            table[table["model"] == pair[side]].assign(model=" -> ".join(dict.fromkeys(pair)))
            for pair in pairs
        )
        for side, table in enumerate((first, second))
    )
    return first, second, notes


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


def _findings(gaps: pd.DataFrame, a: str, b: str) -> list[str]:
    if not len(gaps):
        return ["The runs have no item in common, so nothing can be compared."]
    found = [
        f"{row['model']} is {'better' if row['difference'] > 0 else 'worse'} in {b} than in {a} at "
        f"{row['rule']} on {row['set']}, by {abs(row['difference']):.1f} points: beyond noise."
        for row in gaps[gaps["beyond_noise"]].to_dict("records")
    ]
    if not found:
        return [f"None of the {len(gaps)} gaps is beyond noise."]
    rest = len(gaps) - len(found)
    return found + [f"Within noise: the other {rest} of {len(gaps)}."] * bool(rest)


def _table(gaps: pd.DataFrame) -> str:
    from tabulate import tabulate

    def cells(row: dict[Any, Any]) -> list[str]:
        return [
            *(row["model"], row["set"], row["rule"], f"{row['items']:,}"),
            *(f"{row['a']:.1f}", f"{row['b']:.1f}", f"{row['difference']:+.1f}"),
            f"{row['low']:+.1f} to {row['high']:+.1f}" if row["items"] > 1 else "",
            "beyond noise" if row["beyond_noise"] else "within noise",
        ]

    header = "model", "set", "task", "items", "A", "B", "B - A", "interval", "verdict"
    sides = ["left"] * 3 + ["right"] * 5 + ["left"]
    rows = map(cells, gaps.to_dict("records"))
    return tabulate(rows, header, disable_numparse=True, colalign=sides)
