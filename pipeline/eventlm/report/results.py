"""Every number of a report, worked out once for its verdicts, tables and plots."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.evaluation.statistics import holm, paired_test
from eventlm.report.runs import CONTROL, Reference, Run, System, systems_of
from eventlm.report.summary import accuracy_table, comparison_table, perplexity_table
from eventlm.report.tasks import Task, scope_of, scored_tasks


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
        rows = (table["rule"] == rule) & (table["set"] == task.scope) & (table["items"] == "all")
        return table[rows].set_index("system", drop=False)

    @cached_property
    def against_baselines(self) -> pd.DataFrame:
        """Each model against each task's best baseline. Holm's correction is over all of them."""
        rows = []
        for task in self.tasks:
            plain = self.headline(task, task.name)
            if not (scored := [name for name in self.baselines if name in plain.index]):
                continue
            best = plain.loc[scored, "accuracy"].idxmax()
            table = self.baselines[best]
            theirs = table["credit"][(table["rule"] == task.name) & table["set"].isin(task.sets)]
            for rule in task.rules:
                for system in self.comparable:
                    if (ours := system.credits(rule, task.sets)).size:
                        test = paired_test(ours, np.array([theirs]))
                        rows.append((system.name, best, len(ours), rule, task.scope, *test))
        table = pd.DataFrame(rows, columns=self.comparisons.columns.drop("p_holm"))
        corrected = holm(table["p"].astype(float).fillna(1))
        return table.assign(p_holm=corrected, beyond_noise=corrected < SIGNIFICANCE)

    def gaps(self, task: Task, rules: Sequence[str]) -> pd.DataFrame:
        """Those rows of `against_baselines`."""
        table = self.against_baselines
        return table[table["measure"].isin(rules) & (table["set"] == task.scope)]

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
