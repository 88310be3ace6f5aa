"""The tables of accuracies: the overview, and each task's own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from eventlm.report import published
from eventlm.report.definitions import (
    ACCURACY,
    UNREADABLE,
    about_rule,
    about_task,
    rule_terms,
    set_terms,
    system_terms,
    task_terms,
)
from eventlm.report.gap_tables import mark_of
from eventlm.report.results import Results
from eventlm.report.tables import AHEAD, BEHIND, Entry, Table, Value, best_of, spread, wide
from eventlm.report.tasks import POOLED, Task, is_pmi, rule_title
from eventlm.report.verdicts import noise_note
from eventlm.report.wording import counted, listed, sentences


def overview(results: Results) -> Table:
    entries: list[Entry] = []
    sizes: dict[str, int] = {}
    for task in results.tasks:
        for rule in task.rules:
            rows, key = results.headline(task, rule), [task.title_of(rule)]
            marks = {row.system: mark_of(row) for row in results.gaps(task, [rule]).itertuples()}
            values = _values(results, rows.assign(sd=float("nan")))
            for name in system_terms(results):
                value = values.get(name)
                entries.append((key, name, _compact(value, marks.get(name, "")) if value else ""))
            count, chance = rows.iloc[-1][["count", "chance"]]  # a baseline's, if there is one
            sizes[task.title] = count
            entries.append((key, "chance", Value(f"{chance:.1f}", {"": chance})))
            entries.append((key, "items", Value(f"{count:,}", {"": count})))
    pooled = dict.fromkeys(s for task in results.tasks if task.scope == POOLED for s in task.sets)
    unread = [
        f"{t.unreadable:,} of {sizes[t.title]:,} ({t.title})" for t in results.tasks if t.unreadable
    ]
    note = sentences(
        "Accuracy in percent [95% interval over items]"
        + (", as the mean over seeds." if results.has_many_seeds else "."),
        len(pooled) > 1 and f"Tasks made from cloze sets pool the items of {listed(pooled)}.",
        "Bold is the best in its row.",
        "Names in italics are baselines, which have one score for either rule.",
        f"{AHEAD} and {BEHIND} mark a model that is above or below the row's best baseline by a "
        "gap beyond noise.",
        noise_note(results),
        unread and f"{UNREADABLE}: {listed(unread)}.",
    )
    terms = {"accuracy": f"{ACCURACY.capitalize()}."} | task_terms(results.tasks)
    terms |= rule_terms(results.tasks) | system_terms(results)
    cells = wide(["task"], entries)
    return Table("overview", "Every system on every task", note, cells, results.baselines, terms)


def task_tables(results: Results) -> Iterator[Table]:
    for task in results.tasks:
        if task.scope == POOLED:
            yield from (_by_set(results, task, rule) for rule in task.rules)
            yield from _by_word_overlap(results, task)
        else:
            yield _by_rule(results, task)


def _by_set(results: Results, task: Task, rule: str) -> Table:
    table = results.accuracy
    rows = table[(table["rule"] == rule) & (table["items"] == "all")]
    columns = {name: rows[rows["set"] == name] for name in [*task.sets, POOLED]}
    cited: list[Entry] = [
        ([name], set_name, published.value(figure))
        for name, key in published.cited(results.systems).items()
        for set_name, figure in published.inc_by_set(key).items()
        if rule == published.RULE and set_name in task.sets
    ]
    chance = results.headline(task, rule)["chance"].iloc[-1]
    about = sentences(about_task(task), about_rule(rule), f"Chance is {chance:.3g}.")
    title, terms = task.title_of(rule), set_terms(columns)
    return _by_system(results, f"task-{rule}", title, about, columns, terms, cited)


def _by_word_overlap(results: Results, task: Task) -> Iterator[Table]:
    table = results.accuracy
    rows = table[table["rule"].isin(task.rules) & (table["set"] == POOLED)].query("items != 'all'")
    if len(rows):
        columns = {
            f"{rule}, {part}": each for (rule, part), each in rows.groupby(["rule", "items"])
        }
        about = "All sets together, by whether any candidate has a word of the seed."
        terms = {rule: f"{task.title_of(rule)}. {about_rule(rule)}" for rule in task.rules}
        title = f"{task.title} by word overlap"
        yield _by_system(results, "word_overlap", title, about, columns, terms, [])


def _by_rule(results: Results, task: Task) -> Table:
    columns = {rule_title(rule): results.headline(task, rule) for rule in task.rules}
    count, chance = results.headline(task, task.rules[0]).iloc[-1][["count", "chance"]]
    about = sentences(
        about_task(task),
        f"Chance is {chance:.3g}.",
        task.unreadable and f"{UNREADABLE}: {task.unreadable:,} of {count:,}.",
        any(map(is_pmi, task.rules)) and "A baseline has one score for either rule.",
    )
    terms = rule_terms([task])
    return _by_system(results, f"set-{task.scope}", task.title, about, columns, terms, [])


def _by_system(
    results: Results,
    name: str,
    title: str,
    about: str,
    columns: Mapping[str, pd.DataFrame],
    terms: Mapping[str, str],
    cited: list[Entry],
) -> Table:
    """A row for each system, from each column's rows of the accuracy table."""
    columns = {column: rows for column, rows in columns.items() if len(rows)}
    values = {column: _values(results, rows) for column, rows in columns.items()}
    systems = system_terms(results, (system for each in values.values() for system in each))
    entries: list[Entry] = [
        ([system], column, each.get(system, ""))
        for system in systems
        for column, each in values.items()
    ]
    sizes = {column: int(rows["count"].iloc[-1]) for column, rows in columns.items()}
    size = counted(max(sizes.values()), "item")
    if len(set(sizes.values())) > 1:
        size = listed(f"{count:,} ({column})" for column, count in sizes.items()) + " items"
    note = sentences(
        about,
        "Accuracy in percent [95% interval over items]"
        + (" ± standard deviation over seeds," if results.has_many_seeds else ","),
        f"out of {size}.",
        "Bold is the best in its column.",
        results.others and f"Scored on other items, and so not compared: {listed(results.others)}.",
        cited and published.NOTE,
    )
    cells = wide(["system"], entries + cited)
    return Table(name, title, note, cells, results.baselines, {**terms, **systems})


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


def _compact(value: Value, mark: str) -> Value:
    """In a table this wide, rendered Markdown would break each interval over two lines."""
    return replace(value, mark=mark, detail=value.detail.replace(" ", "\N{NO-BREAK SPACE}"))
