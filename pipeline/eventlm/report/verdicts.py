"""In words, for each task and scoring rule: does any model beat the best baseline?"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

from eventlm.report.definitions import BEYOND_NOISE, ONE_SEED
from eventlm.report.results import Results
from eventlm.report.tasks import Task, is_pmi
from eventlm.report.wording import counted, listed, sentences

Outcome = Literal["ahead", "level", "behind", "untested"]
BY_LIKELIHOOD, UNDER_PMI = "By likelihood, the papers' rule", "Under PMI"


class Verdict(NamedTuple):
    task: Task
    rule: str  # in words
    outcome: Outcome
    answer: str
    evidence: str = ""


def verdicts_of(results: Results) -> list[Verdict]:
    return [_verdict(results, task, rule) for task in results.tasks for rule in task.rules]


def headline_of(verdicts: Sequence[Verdict]) -> str:
    """The answer over all the tasks."""
    parts = []
    for rule in (BY_LIKELIHOOD, UNDER_PMI):
        tested = [each for each in verdicts if each.rule == rule and each.outcome != "untested"]
        if won := [each.task.title for each in tested if each.outcome == "ahead"]:
            where = f"{len(won)} of {counted(len(tested), 'task')}: {listed(won)}"
            parts.append(f"{rule}, a model beats the best baseline on {where}.")
        elif tested:
            parts.append(f"{rule}, no model clearly beats the best baseline on any task.")
    return sentences(*parts) or "No model could be tested against the baselines."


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
    lines, task = [textwrap.fill(headline_of(verdicts), 100)], None
    for each in verdicts:
        lines += [] if each.task is task else [f"\n{each.task.title}:"]
        task, text = each.task, f"{each.rule}: {each.answer} {each.evidence}"
        lines.append(textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="    "))
    return "\n".join([*lines, "", textwrap.fill(note, 100)])


def _verdict(results: Results, task: Task, rule: str) -> Verdict:
    named, tests = UNDER_PMI if is_pmi(rule) else BY_LIKELIHOOD, results.tests_of(task, rule)
    if not task.is_held_out:
        return Verdict(task, named, "untested", "no verdict, as these items choose settings.")
    if tests.empty:
        return Verdict(task, named, "untested", "no model met the same items as the baselines.")
    is_lead = ~tests["against"].isin(results.baselines)
    gaps, scores = tests[~is_lead], results.headline(task, rule)
    best, ours = next(gaps.itertuples()), scores.loc[gaps["system"]]
    evidence = sentences(
        f"The best model ({best.system})" if len(gaps) > 1 else best.system,
        f"scores {ours['accuracy'].iloc[0]:.1f}% against {scores['accuracy'][best.against]:.1f}% "
        f"for the best baseline, {best.against}: {_gap_text(best)}.",
        *(
            f"Its lead over the next model ({lead.against}) is {_gap_text(lead)}."
            for lead in tests[is_lead].itertuples()
        ),
        f"Chance is {ours['chance'].iloc[0]:.1f}%, on {counted(ours['count'].iloc[0], 'item')}"
        + (f", of which {task.unreadable:,} could not be read." if task.unreadable else "."),
        (ours["low"] <= ours["chance"]).all() and "No model is clearly above chance.",
    )
    return Verdict(task, named, *_answer(gaps), evidence)


def _gap_text(test: Any) -> str:
    margin = "" if pd.isna(test.margin) else f" ± {test.margin:.1f}"
    return (
        f"{test.gap:+z.1f}{margin} points, {'beyond' if test.beyond_noise else 'within'} noise"
        + " after the correction" * bool(abs(test.gap) > test.margin and not test.beyond_noise)
    )


def _answer(gaps: pd.DataFrame) -> tuple[Outcome, str]:
    clear = gaps[gaps["beyond_noise"]]
    leaders = list(clear["system"][clear["gap"] > 0])
    if len(leaders) == 1:
        return "ahead", f"{leaders[0]} beats the best baseline."
    if len(leaders) == len(gaps):
        return "ahead", "every model beats the best baseline."
    if leaders:
        who = listed(leaders) if len(leaders) <= 3 else f"{len(leaders)} of {len(gaps)} models"
        return "ahead", f"{who} beat the best baseline."
    if len(clear) == len(gaps):
        return "behind", "the best baseline beats every model."
    return "level", "no model clearly beats the best baseline."
