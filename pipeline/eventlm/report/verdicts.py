"""For each task, in words: does any model beat the best baseline?"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import pandas as pd

from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.evaluation.statistics import paired_test
from eventlm.report.definitions import BEYOND_NOISE, ONE_SEED
from eventlm.report.results import Results
from eventlm.report.tasks import Task, is_pmi
from eventlm.report.wording import counted, listed, sentences

Outcome = Literal["ahead", "level", "behind"]


class Verdict(NamedTuple):
    task: Task
    outcome: Outcome
    headline: str
    evidence: str


def verdicts_of(results: Results) -> list[Verdict]:
    return [_verdict(results, task) for task in results.tasks]


def noise_note(results: Results) -> str:
    single = [system.name for system in results.comparable if len(system.runs) == 1]
    return sentences(
        BEYOND_NOISE,
        results.has_many_seeds and "It allows for the spread over items and over seeds.",
        results.has_many_seeds and single and f"There is only one seed of {listed(single)}.",
        single and ONE_SEED,
        *_unequal_steps(results),
        results.others and f"Scored on other items, and so not compared: {listed(results.others)}.",
    )


def _unequal_steps(results: Results) -> Iterator[str]:
    for model in dict.fromkeys(run.model for run in results.runs):
        steps = [run.curve["step"].max() for run in results.runs if run.model == model]
        if min(steps) != max(steps):
            yield (
                f"The runs of {model} took from {min(steps):,} to {max(steps):,} training steps, "
                "so a gap between two may come from the length of training."
            )


def verdicts_text(verdicts: Sequence[Verdict], note: str) -> str:
    """For a terminal."""
    paragraphs = [
        textwrap.fill(f"{each.task.title}: {each.headline}", 100)
        + "\n"
        + textwrap.fill(each.evidence, 100, initial_indent="  ", subsequent_indent="  ")
        for each in verdicts
    ]
    return "\n".join([*paragraphs, "", textwrap.fill(note, 100)])


def gap_text(gap: float, margin: float) -> str:
    return f"{gap:+.1f}" + ("" if pd.isna(margin) else f" ± {margin:.1f}")


def noise_text(beyond_noise: bool) -> str:
    return "beyond noise" if beyond_noise else "within noise"


def _verdict(results: Results, task: Task) -> Verdict:
    gaps = results.gaps(task, task.rules)
    if gaps.empty:
        evidence = "No model was scored on the same items of this task as the baselines were."
        return Verdict(task, "level", "There is nothing to compare.", evidence)
    tables = {rule: results.headline(task, rule) for rule in task.rules}
    scores = [tables[row.measure].loc[row.system] for row in gaps.itertuples()]
    place = int(gaps["gap"].argmax())
    best, ours = gaps.iloc[place], scores[place]
    theirs = tables[task.name].loc[best["against"]]
    rule = " under PMI" if is_pmi(best["measure"]) else " by likelihood" * (len(task.rules) > 1)
    who = f"The best model, {best['system']}{rule},"
    if gaps["system"].nunique() == 1:
        who = f"{best['system']}{rule}"
    after_correction = ""
    if not best["beyond_noise"] and abs(best["gap"]) > best["margin"]:
        after_correction = f" after correcting for {len(results.against_baselines):,} tests"
    evidence = sentences(
        f"{who} scores {ours['accuracy']:.1f}% against {theirs['accuracy']:.1f}% for "
        f"the best baseline, {best['against']}.",
        f"The gap, {gap_text(best['gap'], best['margin'])} points, is "
        f"{noise_text(best['beyond_noise'])}{after_correction}.",
        _against_the_next(results, task, gaps),
        f"Chance is {ours['chance']:.1f}%, on {counted(ours['count'], 'item')}"
        + (f", of which {task.unreadable:,} could not be read." if task.unreadable else "."),
        all(each["low"] <= each["chance"] for each in scores)
        and "No model is clearly above chance.",
    )
    outcome, headline = _headline(gaps)
    wins = gaps[gaps["beyond_noise"] & (gaps["gap"] > 0)]
    by_likelihood = wins["system"][~wins["measure"].map(is_pmi).astype(bool)]
    if only_pmi := sorted(set(wins["system"]) - set(by_likelihood)):
        who = "" if by_likelihood.empty else f" for {listed(only_pmi)}"
        headline = f"{headline.removesuffix('.')}, but{who} only under PMI."
    return Verdict(task, outcome, headline, evidence)


def _against_the_next(results: Results, task: Task, gaps: pd.DataFrame) -> str:
    """Each model under its better rule."""
    ranked = gaps.sort_values("gap", ascending=False, kind="stable").drop_duplicates("system")
    if len(ranked) < 2:
        return ""
    systems = {system.name: system for system in results.comparable}
    first, second = (
        systems[row["system"]].credits(row["measure"], task.sets)
        for row in ranked[:2].to_dict("records")
    )
    if len(first) != len(second):
        first, second = (each.mean(axis=0, keepdims=True) for each in (first, second))
    (gap, margin, p), tasks = paired_test(first, second), len(results.tasks)
    return (
        f"Its lead over the next model, {ranked['system'].iloc[1]}, is {gap_text(gap, margin)} "
        f"points: {noise_text(p * tasks < SIGNIFICANCE)}"
        + (f" after correcting for {tasks} tasks." if p < SIGNIFICANCE <= p * tasks else ".")
    )


def _headline(gaps: pd.DataFrame) -> tuple[Outcome, str]:
    clear, models = gaps[gaps["beyond_noise"]], gaps["system"].nunique()
    leaders = list(clear[clear["gap"] > 0].sort_values("gap", ascending=False)["system"].unique())
    if len(leaders) == 1:
        return "ahead", f"{leaders[0]} beats the best baseline."
    if len(leaders) == models:
        return "ahead", "Every model beats the best baseline."
    if leaders:
        who = listed(leaders) if len(leaders) <= 3 else f"{len(leaders)} of {models} models"
        return "ahead", f"{who} beat the best baseline."
    if len(clear) == len(gaps):
        return "behind", "The best baseline beats every model."
    return "level", "No model clearly beats the best baseline."
