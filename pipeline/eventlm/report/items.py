"""What the item browser shows: each item's text, and the candidates that each system chose."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import TIE_TOLERANCE, padded, task_of
from eventlm.evaluation.questions import Events
from eventlm.report.definitions import about_rule, about_task, system_terms
from eventlm.report.results import Results
from eventlm.report.wording import sentences

MAX_BYTES = 3_000_000

Pick = int | list[int]  # the candidate that won, or those that tied
Picks = dict[tuple[str, str], dict[str, list[list[Pick]]]]  # by set and rule, system, seed, item


def browser_data(results: Results) -> dict[str, Any]:
    """The first items of each task on each set: as many as keep the page small."""
    sizes = (
        len(own.choices) for tasks in results.reference.items.values() for own in tasks.values()
    )
    picks, limit = _picks(results), max(sizes)
    while True:
        data = _data(results, picks, limit)
        size = len(json.dumps(data, separators=(",", ":")))
        if size <= MAX_BYTES or limit == 1:
            return data
        limit = max(1, int(0.95 * limit * MAX_BYTES / size))


def _picks(results: Results) -> Picks:
    tables = [(s.name, run.predictions) for s in results.comparable for run in s.runs]
    picks: Picks = defaultdict(lambda: defaultdict(list))
    for system, table in [*tables, *results.baselines.items()]:
        for (set_name, rule), rows in table.groupby(["set", "rule"], sort=False):
            questions = results.reference.items.get(set_name, {}).get(task_of(rule))
            # They differ when params.yaml has changed since the run.
            if questions and len(questions.choices) == len(rows):
                picks[set_name, rule][system].append(_winners(rows["scores"]))
    return picks


def _winners(rows: pd.Series) -> list[Pick]:
    scores = padded(rows)
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE_TOLERANCE
    winners = (np.flatnonzero(row).tolist() for row in is_best)
    return [each[0] if len(each) == 1 else each for each in winners]


def _data(results: Results, picks: Picks, limit: int) -> dict[str, Any]:
    phrases: dict[str, int] = {}  # tasks share most of their events, so each is written once
    about, colours = system_terms(results), results.colours
    names = [system.name for system in results.comparable] + list(results.baselines)

    def numbered(events: Events) -> list[int]:
        return [phrases.setdefault(str(event), len(phrases)) for event in events]

    def chosen(set_name: str, rule: str, system: str) -> list[list[Pick]]:
        key = set_name, task_of(rule) if system in results.baselines else rule
        return [seed[:limit] for seed in picks.get(key, {}).get(system, [])]

    sets: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for task in results.tasks:
        for set_name in task.sets:
            if (set_name, task.name) not in picks:
                continue
            choices = results.reference.items[set_name][task.name].choices
            rules = [
                {
                    "name": rule,
                    "title": task.title_of(rule),
                    "about": sentences(about_task(task), about_rule(rule)),
                    "picks": [chosen(set_name, rule, name) for name in names],
                }
                for rule in task.rules
            ]
            items = [list(map(numbered, (c.prefix, *c.candidates))) for c in choices[:limit]]
            sets[set_name].append({"total": len(choices), "items": items, "rules": rules})
    return {
        "systems": [
            {
                "name": name,
                "about": about[name],
                "colour": colours[name],
                "isBaseline": name in results.baselines,
            }
            for name in names
        ],
        "sets": [{"name": name, "tasks": tasks} for name, tasks in sets.items()],
        "phrases": list(phrases),
    }
