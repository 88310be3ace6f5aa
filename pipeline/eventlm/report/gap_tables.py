"""The tables of paired gaps: against the best baseline, and between perturbations."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.report.definitions import (
    ONE_SEED,
    PERPLEXITY,
    about_rule,
    rule_terms,
    system_terms,
    task_terms,
)
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL
from eventlm.report.tables import AHEAD, BEHIND, Entry, Table, Value, wide
from eventlm.report.tasks import scope_of
from eventlm.report.verdicts import gap_text, noise_note, noise_text
from eventlm.report.wording import sentences


def against_baselines(results: Results) -> Iterator[Table]:
    entries: list[Entry] = [
        (
            [task.title_of(row.measure), row.against],
            row.system,
            replace(_gap(row), detail=noise_text(row.beyond_noise), mark=mark_of(row)),
        )
        for task in results.tasks
        for row in results.gaps(task, task.rules).itertuples()
    ]
    if entries:
        gaps = results.against_baselines
        note = sentences(
            "The model's accuracy less the baseline's, in points ± its 95% margin.",
            f"{AHEAD} is above the baseline beyond noise, and {BEHIND} below it.",
            "A margin is not corrected, so a gap can exceed it and still be within noise.",
            noise_note(results),
        )
        terms = task_terms(results.tasks) | rule_terms(results.tasks)
        yield Table(
            "against_baselines",
            "Each model against the best baseline",
            note,
            wide(["task", "best baseline"], entries),
            terms=terms | system_terms(results, [*gaps["system"], *gaps["against"]]),
            labels=2,
        )


def perturbation_changes(results: Results) -> Iterator[Table]:
    titles = {(rule, t.scope): t.title_of(rule) for t in results.tasks for rule in t.rules}

    def column(rule: str, scope: str) -> str:
        return titles.get((rule, scope), rule)

    gaps = results.comparisons
    entries: list[Entry] = []
    for row in gaps.itertuples():
        scope = scope_of(row.measure, row.set)
        if row.set == scope or row.measure == "perplexity":
            value = replace(_gap(row), mark="*" if row.p_holm < SIGNIFICANCE else "")
            key = [row.system, row.against, str(row.seeds)]
            entries.append((key, column(row.measure, scope), value))
    if not entries:
        return
    cells = wide(["system", "against", "seeds"], entries)
    names = {*gaps["system"], *gaps["against"]}
    note = sentences(
        "Paired gap ± its 95% margin, over items"
        + (" and seeds." if gaps["seeds"].max() > 1 else "."),
        "Accuracies are in points, with the cloze sets pooled. Perplexity is on test, and lower is "
        "better.",
        f"A star marks a gap beyond noise: p < {SIGNIFICANCE} after Holm's correction within the "
        "column.",
        any(system.settings.get(CONTROL) for system in results.systems if system.name in names)
        and "A control takes as many steps as its perturbation, on the original sequences alone.",
        gaps["seeds"].min() == 1 and ONE_SEED,
    )
    terms = {
        column(rule, task.scope): sentences(task.about, about_rule(rule))
        for task in results.tasks
        for rule in task.rules
        if column(rule, task.scope) in cells
    }
    terms |= {"perplexity": PERPLEXITY} | system_terms(results, names)
    yield Table("comparisons", "What each perturbation changes", note, cells, terms=terms, labels=3)


def mark_of(gap: Any) -> str:
    return (AHEAD if gap.gap > 0 else BEHIND) if gap.beyond_noise else ""


def _gap(row: Any) -> Value:
    numbers = {"": row.gap, "margin": row.margin, "p_holm": row.p_holm}
    return Value(gap_text(row.gap, row.margin), numbers)
