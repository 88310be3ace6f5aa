"""The tables of accuracies: the overview, and each task's own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from eventlm.report import published
from eventlm.report.definitions import UNREADABLE, about_rule, about_task
from eventlm.report.model_tables import perplexity_values
from eventlm.report.results import Results
from eventlm.report.tables import SET_FACTS, Entry, Table, Value, best_of, mark_of, spread, wide
from eventlm.report.tasks import POOLED, Task, rule_title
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
        pooled and f"Cloze tasks use the items of {listed(pooled)}.",
        "Bold is the best in its column.",
        "▲ and ▼ mark a model that is above or below the best baseline beyond noise.",
        noise_note(results),
        unread and f"{UNREADABLE}: {listed(unread)}.",
    )
    cells = wide(["system"], [*entries, *_set_facts(columns)])
    return Table("overview", "Every system on every task", note, cells, results.baselines)


def task_tables(results: Results) -> Iterator[Table]:
    for task in results.tasks:
        if task.scope == POOLED:
            yield from (_by_set(results, task, rule) for rule in task.rules)
            yield from _by_word_overlap(results, task)
            continue
        columns = {rule_title(rule): results.headline(task, rule) for rule in task.rules}
        unread = task.unreadable and f"{UNREADABLE}: {task.unreadable:,}."
        about = sentences(about_task(task), unread)
        yield _by_system(results, f"set-{task.scope}", task.title, about, columns, [])


def _by_set(results: Results, task: Task, rule: str) -> Table:
    table = results.accuracy
    rows = table[(table["rule"] == rule) & (table["items"] == "all")]
    names = task.sets + [POOLED] * (len(task.pooled) > 1)
    cited: list[Entry] = [
        ([name], set_name, published.value(figure))
        for name, key in published.cited(results.systems).items()
        for set_name, figure in published.inc_by_set(key).items()
        if rule == published.RULE and set_name in task.sets
    ]
    about = sentences(about_task(task), about_rule(rule))
    columns = {name: rows[rows["set"] == name] for name in names}
    return _by_system(results, f"task-{rule}", task.title_of(rule), about, columns, cited)


def _by_word_overlap(results: Results, task: Task) -> Iterator[Table]:
    table = results.accuracy
    rows = table[table["rule"].isin(task.rules) & (table["set"] == POOLED)].query("items != 'all'")
    if len(rows):
        parts = rows.groupby(["items", "rule"])
        columns = {f"{part}, {rule_title(rule)}": each for (part, rule), each in parts}
        about = f"The items of {listed(task.pooled)}, by whether a candidate has a seed's word."
        title = f"{task.title} by word overlap"
        yield _by_system(results, "word_overlap", title, about, columns, [])


def _by_system(
    results: Results,
    name: str,
    title: str,
    about: str,
    columns: Mapping[str, pd.DataFrame],
    cited: list[Entry],
) -> Table:
    """A row for each system, from each column's rows of the accuracy table."""
    columns = {column: rows for column, rows in columns.items() if len(rows)}
    entries: list[Entry] = [
        ([system], column, value)
        for column, rows in columns.items()
        for system, value in _values(results, rows).items()
    ]
    note = sentences(
        about,
        "Accuracy in percent [95% interval over items]"
        + (" ± standard deviation over seeds." if results.has_many_seeds else "."),
        "Bold is the best in its column.",
        results.others and f"Scored on other items, and so not compared: {listed(results.others)}.",
        cited and published.NOTE,
    )
    cells = wide(["system"], [*entries, *cited, *_set_facts(columns)])
    return Table(name, title, note, cells, results.baselines)


def _values(results: Results, rows: pd.DataFrame) -> dict[str, Value]:
    """By system, from rows of the accuracy table that compete with each other."""
    rivals = rows[~rows["system"].isin(results.others)]
    best = best_of(dict(zip(rivals["system"], rivals["accuracy"], strict=True)))
    return {
        row.system: Value(
            f"{row.accuracy:.1f}",
            {"": row.accuracy, "low": row.low, "high": row.high, "sd": row.sd},
            sentences(f"[{row.low:.1f}, {row.high:.1f}]", spread(row.sd)),
            is_best=row.system in best,
        )
        for row in rows.itertuples()
    }


def _set_facts(columns: Mapping[str, pd.DataFrame]) -> Iterator[Entry]:
    for column, rows in columns.items():
        chance, count = rows.iloc[-1][["chance", "count"]]  # a baseline's, if there is one
        yield [SET_FACTS[0]], column, Value(f"{chance:.1f}", {"": chance})
        yield [SET_FACTS[1]], column, Value(f"{count:,}", {"": count})
