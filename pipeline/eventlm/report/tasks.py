"""The tasks that a report gives verdicts on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.questions import FILE_TASK
from eventlm.evaluation.settings import TUNING_SETS
from eventlm.report.runs import Reference

POOLED = "pooled"


@dataclass(frozen=True)
class Task:
    """A task on all the cloze sets that have it, or one task file."""

    name: str
    scope: str  # POOLED, or the task file's set
    sets: list[str]
    rules: list[str]
    title: str
    about: str
    unreadable: int  # items

    @property
    def pooled(self) -> list[str]:
        return sets_to_pool(self.sets)

    @property
    def is_held_out(self) -> bool:
        return self.pooled[0] not in TUNING_SETS

    def title_of(self, rule: str) -> str:
        return self.title if len(self.rules) == 1 else f"{self.title}, {rule_title(rule)}"


def sets_to_pool(names: Sequence[str]) -> list[str]:
    """The held-out ones, if there are any."""
    return [name for name in names if name not in TUNING_SETS] or list(names)


def is_pmi(rule: str) -> bool:
    return rule != task_of(rule)


def rule_title(rule: str) -> str:
    return "PMI" if is_pmi(rule) else "by likelihood"


def scope_of(rule: str, set_name: str) -> str:
    """Task files share a rule's name and nothing else, so they are never pooled."""
    return set_name if task_of(rule) == FILE_TASK else POOLED


def scored_tasks(accuracy: pd.DataFrame, reference: Reference) -> list[Task]:
    """Those that have results: the cloze tasks, then the task files."""
    found: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for set_name, rule in accuracy.loc[accuracy["set"] != POOLED, ["set", "rule"]].to_numpy():
        found.setdefault((task_of(rule), scope_of(rule, set_name)), []).append((set_name, rule))
    tasks = []
    for (name, scope), pairs in found.items():
        sets, rules = (list(dict.fromkeys(each)) for each in zip(*pairs, strict=True))
        # A study's later cells may have tasks that its first lacks.
        asked = (reference.items.get(each, {}) for each in sets_to_pool(sets))
        known = [own[name] for own in asked if name in own]
        title = known[0].title if known else name if scope == POOLED else scope
        about = known[0].about if known else ""
        unreadable = sum(not choice.is_readable for each in known for choice in each.choices)
        tasks.append(Task(name, scope, sets, sorted(rules), title, about, unreadable))
    uses = Counter(task.title for task in tasks)
    return [
        replace(task, title=f"{task.title} ({task.name if task.scope == POOLED else task.scope})")
        if uses[task.title] > 1
        else task
        for task in sorted(tasks, key=lambda task: task.scope != POOLED)
    ]
