"""The tables of accuracies: the overview, and each task's own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from eventlm.report.definitions import UNREADABLE, about_rule, about_task
from eventlm.report.model_tables import perplexity_values
from eventlm.report.results import Results
from eventlm.report.tables import SET_FACTS, Entry, Table, Value, best_of, mark_of, spread, wide
from eventlm.report.tasks import POOLED, Task
from eventlm.report.verdicts import noise_note
from eventlm.report.wording import listed, sentences


def overview(results: Results) -> Table:
    entries: list[Entry] = [
        ([row.system], "Test perplexity", replace(value, detail=spread(row.margin)))
        for row, value in perplexity_values(results)
        if (row.set, row.measure) == ("test", "perplexity")
    ]
    columns = {}
    for task in results.tasks:
        for rule in task.rules:
            title = task.title_of(rule)
            rows = columns[title] = results.headline(task, rule)
            tests = results.tests_of(task, rule).itertuples()
            marks = {t.system: mark_of(t) for t in tests if t.against in results.baselines}
            for name, value in _values(results, rows).items():
                shown = replace(value, detail=spread(rows["margin"][name]))
                entries.append(([name], title, replace(shown, mark=marks.get(name, ""))))
    pooled = dict.fromkeys(s for task in results.tasks if task.scope == POOLED for s in task.pooled)
    unread = [f"{t.unreadable:,} in {t.title}" for t in results.tasks if t.unreadable]
    note = sentences(
        "Accuracy in percent ± its 95% margin over items"
        + (" and seeds; for perplexity, over seeds." if results.has_many_seeds else "."),
        pooled and f"Sets behind the cloze tasks: {listed(pooled)}.",
        "Bold is the best in its column.",
        "▲ and ▼ mark a model that is above or below the best baseline beyond noise.",
        noise_note(results),
        unread and f"{UNREADABLE}: {listed(unread)}.",
    )
    cells = wide(["system"], [*entries, *_set_facts(columns)])
    return Table("overview", "Every system on every task", note, cells, results.baselines)


def task_tables(results: Results) -> Iterator[Table]:
    """Each cloze task by set. A task file is one set, so the overview has all of it."""
    table = results.accuracy
    for task in (each for each in results.tasks if each.scope == POOLED):
        for rule in task.rules:
            sets = dict(list(table[table["rule"] == rule].groupby("set", sort=False)))
            columns = {name: sets[name] for name in task.sets if name in sets}
            columns |= {POOLED: sets[POOLED]} if len(task.pooled) > 1 else {}
            yield _by_set(results, task, rule, columns)


def _by_set(results: Results, task: Task, rule: str, columns: Mapping[str, pd.DataFrame]) -> Table:
    entries: list[Entry] = [
        ([system], column, value)
        for column, rows in columns.items()
        for system, value in _values(results, rows).items()
    ]
    note = sentences(
        about_task(task),
        about_rule(rule),
        "Accuracy in percent [95% interval over items]"
        + (" ± standard deviation over seeds." if results.has_many_seeds else "."),
        "Bold is the best in its column.",
        results.others and f"Scored on other items, and so not compared: {listed(results.others)}.",
    )
    cells = wide(["system"], [*entries, *_set_facts(columns)])
    return Table(f"task-{rule}", task.title_of(rule), note, cells, results.baselines)


def _values(results: Results, rows: pd.DataFrame) -> dict[str, Value]:
    """By system, from rows of the accuracy table that compete with each other."""
    rivals = rows[~rows["system"].isin(results.others)]
    best = best_of(dict(zip(rivals["system"], rivals["accuracy"], strict=True)))
    return {
        row.system: Value(
            f"{row.accuracy:.1f}",
            sentences(f"[{row.low:.1f}, {row.high:.1f}]", spread(row.sd)),
            is_best=row.system in best,
        )
        for row in rows.itertuples()
    }


def _set_facts(columns: Mapping[str, pd.DataFrame]) -> Iterator[Entry]:
    for column, rows in columns.items():
        chance, count = rows.iloc[-1][["chance", "count"]]  # a baseline's, if there is one
        yield [SET_FACTS[0]], column, Value(f"{chance:.1f}")
        yield [SET_FACTS[1]], column, Value(f"{count:,}")
