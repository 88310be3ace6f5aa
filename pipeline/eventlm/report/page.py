"""One self-contained HTML page, with its tables and plots beside it as files."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Template

from eventlm.evaluation.tasks import TASKS
from eventlm.files import write_text
from eventlm.report.plots import plots_of
from eventlm.report.runs import Reference, Run, System, systems_of
from eventlm.report.summary import accuracy_table, comparison_table, perplexity_table
from eventlm.report.tables import Table, latex, markdown, readable_tables, write_csv

BROWSER_ITEMS = 500  # of each set, which keeps the page to a few megabytes


def write_report(
    folder: Path,
    title: str,
    about: str,
    runs: Sequence[Run],
    reference: Reference,
    unfinished: Mapping[str, str],
    has_scripts: bool = False,
) -> list[Table]:
    """`reference` belongs to the first run. `unfinished` holds each missing cell's log."""
    systems = systems_of(runs)
    predictions = {system.name: [run.predictions for run in system.runs] for system in systems}
    baselines = {str(name): [rows] for name, rows in reference.baselines.groupby("system")}
    # A baseline has one score, so it stands beside either rule.
    under_pmi = [task.name for task in TASKS.values() if task.pmi]
    shown = {
        name: [
            pd.concat(
                [rows, rows[rows["rule"].isin(under_pmi)].assign(rule=lambda t: t["rule"] + "_pmi")]
            )
        ]
        for name, (rows,) in baselines.items()
    }
    numbers = {
        "accuracy": accuracy_table(predictions | shown),
        "perplexity": perplexity_table(systems),
        "comparisons": comparison_table(systems),
    }
    tables, plots = (
        readable_tables(systems, *numbers.values()),
        plots_of(systems, numbers["accuracy"]),
    )
    comparable = {s.name: predictions[s.name] for s in systems if s.runs[0].data == runs[0].data}
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = Template(template, autoescape=True).render(
        title=title,
        about=about,
        has_scripts=has_scripts,
        runs=runs,
        has_one_test_set=len(comparable) == len(systems),
        unfinished=unfinished,
        tables=tables,
        plots={name: b64encode(svg.encode()).decode() for name, svg in plots.items()},
        browser_items=BROWSER_ITEMS,
        schemas=_schemas(systems),
        browser=_browser(comparable | shown, reference),
    )
    for name, table in numbers.items():
        write_csv(folder / f"{name}.csv", table)
    for stale in folder.glob("*.svg"):
        stale.unlink()
    for name, svg in plots.items():
        write_text(folder / f"{name}.svg", svg)
    write_text(folder / "tables.md", "\n".join(map(markdown, tables)))
    write_text(folder / "tables.tex", "\n".join(map(latex, tables)))
    write_text(folder / "report.html", page)
    return tables


def _schemas(systems: Sequence[System]) -> dict[str, dict[str, str]]:
    """By seed events, then by system: its first run's schema."""
    schemas: dict[str, dict[str, str]] = {}
    for system in systems:
        for seed, schema in system.runs[0].schemas.items():
            schemas.setdefault(seed, {})[system.name] = schema
    return schemas


def _browser(predictions: Mapping[str, list[pd.DataFrame]], reference: Reference) -> dict[str, Any]:
    """Each item's text, and for each rule and system the share of seeds that got it right."""
    credits: dict[str, dict[str, dict[str, list[float]]]] = {name: {} for name in reference.items}
    for system, seeds in predictions.items():
        table = pd.concat(seeds)
        table = table[table["rule"].isin(["inc", "inc_pmi"]) & (table["item"] < BROWSER_ITEMS)]
        means = table.groupby(["set", "rule", "item"])["credit"].mean().round(2)
        for (name, rule), values in means.groupby(level=["set", "rule"]):
            credits[name].setdefault(rule, {})[system] = values.tolist()
    items = {
        name: [
            [str(prefix[0]), *(", ".join(map(str, events)) for events in candidates)]
            for prefix, candidates in found["inc"].choices[:BROWSER_ITEMS]
        ]
        for name, found in reference.items.items()
    }
    return {"sets": list(items), "systems": list(predictions), "items": items, "credits": credits}
