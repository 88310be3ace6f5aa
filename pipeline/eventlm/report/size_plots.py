"""Accuracy and perplexity against the number of training sequences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from eventlm.report import published
from eventlm.report.colours import BASELINE_GREY
from eventlm.report.definitions import ACCURACY, rule_terms, system_terms, task_terms
from eventlm.report.lines import CURVE_HEIGHT, about_lines, draw_line, line_panels
from eventlm.report.panels import Panel, Plot, panel
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL, System
from eventlm.report.tables import CITED
from eventlm.report.wording import sentences

_short = EngFormatter(sep="")  # 20k, 1M


def perplexity_by_size(
    systems: Sequence[System], colours: dict[str, str], terms: Mapping[str, str]
) -> Plot:
    def draw(members: Sequence[System], axes: Axes) -> None:
        for name, line in _lines(members).items():
            seeds = [pd.Series([run.metrics["test"]["perplexity"] for run in s.runs]) for s in line]
            means, spreads = [each.mean() for each in seeds], [each.std() for each in seeds]
            draw_line(axes, line[0], colours, name, list(map(_size, line)), means, spreads)
        sizes = sorted(set(map(_size, members)))
        axes.set(xscale="log", xlabel="training sequences", ylabel="test perplexity")
        axes.set_xticks(sizes, map("{:,}".format, sizes))
        axes.minorticks_off()

    note = sentences("Perplexity on test; lower is better.", about_lines(systems))
    panels = line_panels(systems, draw, by_size=False)
    return Plot("training_size", "Perplexity by training size", note, panels, terms)


def accuracy_by_size(results: Results, colours: dict[str, str]) -> Plot:
    """First the sets that have published figures, then each whole task."""
    table, tasks = results.accuracy, results.tasks
    by_set = table[(table["rule"] == published.RULE) & (table["items"] == "all")]
    cited = [
        _accuracy(results, colours, f"{task.title_of(published.RULE)}: {name}", rows, figures)
        for task in tasks
        if task.name == published.RULE
        for name in task.sets
        if (figures := _published(results.systems, name))
        for rows in [by_set[by_set["set"] == name].set_index("system")]
    ]
    whole = [
        _accuracy(results, colours, task.title_of(rule), results.headline(task, rule), {})
        for task in tasks
        for rule in task.rules
    ]
    note = sentences(
        f"Accuracy is {ACCURACY}.",
        "A band is a 95% interval over items, and the dotted line is the best baseline.",
        about_lines(results.systems),
        cited and f"{published.NOTE} Each is a star in its system's colour.",
    )
    terms = task_terms(tasks) | rule_terms(tasks) | system_terms(results)
    return Plot("accuracy_by_size", "Accuracy by training size", note, cited + whole, terms)


def _accuracy(
    results: Results,
    colours: dict[str, str],
    title: str,
    rows: pd.DataFrame,
    cited: Mapping[str, float],
) -> Panel:
    """`rows` of the accuracy table and `cited` figures are both by system."""

    def draw(axes: Axes) -> None:
        for name, line in _lines([s for s in results.systems if s.name in rows.index]).items():
            sizes, own = list(map(_size, line)), rows.loc[[system.name for system in line]]
            draw_line(axes, line[0], colours, name, sizes, own["accuracy"], own["sd"])
            colour = colours[line[0].name]
            axes.fill_between(sizes, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
        if len(baselines := rows.loc[rows.index.isin(results.baselines), "accuracy"]):
            axes.axhline(baselines.max(), color=BASELINE_GREY, ls=":", label=baselines.idxmax())
        for system, figure in cited.items():
            axes.plot(published.SEQUENCES, figure, "*", color=colours[system])
        if cited:
            axes.plot([], [], "*", color="black", label=f"published {CITED}")
        axes.set(xscale="log", xlabel="training sequences", ylabel="accuracy, %")
        if not cited:
            axes.set_xticks(sorted(set(map(_size, results.systems))))
        axes.xaxis.set_major_formatter(lambda size, _: _short(float(f"{size:.3g}")))
        axes.minorticks_off()

    return panel(title, CURVE_HEIGHT, draw)


def _published(systems: Sequence[System], set_name: str) -> dict[str, float]:
    """By the name of one system from each line that the papers also trained."""
    return {
        system.name: by_set[set_name]
        for system, *_ in _lines(systems).values()
        for by_set in [published.inc_by_set(published.key_of(system))]
        if set_name in by_set and not system.settings.get(CONTROL)
    }


def _lines(systems: Sequence[System]) -> dict[str, list[System]]:
    lines = defaultdict(list)
    for system in sorted(systems, key=_size):
        lines[system.name_at_any_size].append(system)
    return lines


def _size(system: System) -> int:
    return system.runs[0].sequences
