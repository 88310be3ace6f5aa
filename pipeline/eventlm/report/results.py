"""Every number of a report, worked out once for its verdicts, tables and plots."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import cycle, pairwise

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.comparison import corrected
from eventlm.evaluation.statistics import paired_test
from eventlm.report.runs import CONTROL, Reference, Run, System, credits_in, systems_of
from eventlm.report.summary import TEST_COLUMNS, accuracy_table, comparison_table, perplexity_table
from eventlm.report.tasks import Task, scope_of, scored_tasks

BASELINE_GREY = "#6e7781"
# The first six stay apart under the common kinds of colour blindness. None is grey.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#5e3c99", "#8c510a", "#b2182b", "#7fa800", "#00494d", "#f0369a"),
)


class Results:
    def __init__(self, runs: Sequence[Run], reference: Reference) -> None:
        """`reference` belongs to the first run."""
        self.runs, self.reference, self.systems = runs, reference, systems_of(runs)
        self.baselines = {
            str(name): rows for name, rows in reference.baselines.groupby("system", sort=False)
        }
        # Only these are tested against the baselines, and can be marked as the best.
        self.comparable = [each for each in self.systems if self._met_the_baselines_items(each)]
        self.accuracy = accuracy_table(
            {system.name: [run.predictions for run in system.runs] for system in self.systems}
            | {name: [self._under_both_rules(rows)] for name, rows in self.baselines.items()}
        )
        self.tasks = scored_tasks(self.accuracy, reference)
        self.perplexity = perplexity_table(self.systems)
        self.comparisons = comparison_table(self.systems)

    @property
    def has_many_seeds(self) -> bool:
        return any(len(system.runs) > 1 for system in self.systems)

    @property
    def has_controls(self) -> bool:
        return any(system.settings.get(CONTROL) for system in self.systems)

    @property
    def others(self) -> list[str]:
        """The systems that were scored on other items than the baselines were."""
        same = {system.name for system in self.comparable}
        return [system.name for system in self.systems if system.name not in same]

    def headline(self, task: Task, rule: str) -> pd.DataFrame:
        """Each system's accuracy on the whole task, by its name."""
        table = self.accuracy
        rows = (table["rule"] == rule) & (table["set"] == task.scope)
        return table[rows].set_index("system", drop=False)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Every test behind the verdicts, under one correction."""
        held_out = [(task, rule) for task in self.tasks if task.is_held_out for rule in task.rules]
        rows = [row for task, rule in held_out for row in self._tests(task, rule)]
        return corrected(pd.DataFrame(rows, columns=TEST_COLUMNS))

    def tests_of(self, task: Task, rule: str) -> pd.DataFrame:
        return self.tests[(self.tests["measure"] == rule) & (self.tests["set"] == task.scope)]

    def _tests(self, task: Task, rule: str) -> Iterator[tuple]:
        """Each model against the best baseline, the best first; then the best against the next."""
        ranked = self.headline(task, rule).sort_values("accuracy", ascending=False, kind="stable")
        systems = {system.name: system for system in self.comparable}
        models = [name for name in ranked.index if name in systems]
        if not (best := next((name for name in ranked.index if name in self.baselines), None)):
            return
        credits = {model: systems[model].credits(rule, task.pooled) for model in models}
        credits[best] = np.array([credits_in(self.baselines[best], task.name, task.pooled)])
        for one, other in [*((model, best) for model in models), *pairwise(models[:2])]:
            ours, theirs = credits[one], credits[other]
            if len(ours) != len(theirs):  # seeds that do not pair
                theirs = theirs.mean(axis=0, keepdims=True)
            yield one, other, len(ours), rule, task.scope, *paired_test(ours, theirs)

    @cached_property
    def colours(self) -> dict[str, str]:
        """Systems that differ only in their training size share one: a plot joins them."""
        lines = dict.fromkeys(system.name_at_any_size for system in self.systems)
        by_line = dict(zip(lines, cycle(PALETTE)))
        colours = {system.name: by_line[system.name_at_any_size] for system in self.systems}
        return colours | dict.fromkeys(self.baselines, BASELINE_GREY)

    def _under_both_rules(self, baseline: pd.DataFrame) -> pd.DataFrame:
        """A baseline has one score, so it stands beside either rule."""
        with_pmi = [
            (set_name, name)
            for set_name, tasks in self.reference.items.items()
            for name, questions in tasks.items()
            if questions.pmi
        ]
        again = baseline[pd.MultiIndex.from_frame(baseline[["set", "rule"]]).isin(with_pmi)]
        return pd.concat([baseline, again.assign(rule=again["rule"] + "_pmi")])

    def _met_the_baselines_items(self, system: System) -> bool:
        theirs = _sizes(next(iter(self.baselines.values())))
        return all(
            run.data == self.runs[0].data
            and all(
                theirs.get((task_of(rule), scope)) == sizes
                for (rule, scope), sizes in _sizes(run.predictions).items()
            )
            for run in system.runs
        )


def _sizes(predictions: pd.DataFrame) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """For each rule and scope, its sets in order, with their numbers of items."""
    sizes: dict[tuple[str, str], list[tuple[str, int]]] = {}
    for (rule, name), count in predictions.groupby(["rule", "set"], sort=False).size().items():
        sizes.setdefault((rule, scope_of(rule, name)), []).append((name, count))
    return sizes
