"""The report's plots, as SVG."""

import io
from collections import defaultdict
from collections.abc import Sequence

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eventlm.report.runs import CONTROL, SIZE, System, label
from eventlm.report.summary import POOLED
from eventlm.report.tables import title_of

STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "svg.hashsalt": "eventlm",  # the same figures give the same file
    "text.parse_math": False,  # a label is the user's text
}


def plots_of(systems: Sequence[System], accuracy: pd.DataFrame) -> dict[str, str]:
    coded = [system for system in systems if "codes_in_use" in system.runs[0].curve]
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figures = {"accuracy": _accuracy(systems, accuracy)}
        if len({system.settings.get(SIZE) for system in systems}) > 1:
            figures["training_size"] = _training_size(systems)
        figures["learning_curves"] = _curves(systems, "dev_nll", "dev nats a token")
        if coded:
            figures["code_usage"] = _curves(coded, "codes_in_use", "codes in use on dev")
        return {name: _svg(figure) for name, figure in figures.items()}


def _accuracy(systems: Sequence[System], table: pd.DataFrame) -> Figure:
    table = table[(table["set"] == POOLED) & (table["items"] == "all")]
    names, models = list(table["system"].unique()), list(_by_model(systems))
    colours = {system.name: f"C{models.index(system.model)}" for system in systems}
    controls = {system.name for system in systems if system.settings.get(CONTROL)}
    rules = list(table["rule"].unique())
    rows, columns = -(-len(rules) // 3), min(len(rules), 3)
    figure = Figure((10, rows * (0.9 + 0.24 * len(names))))
    panels = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    for spare in panels[len(rules) :]:
        spare.remove()
    for axes, rule in zip(panels, rules, strict=False):
        for row in table[table["rule"] == rule].itertuples():
            colour, place = colours.get(row.system, "0.4"), names.index(row.system)
            axes.plot([row.low, row.high], [place, place], color=colour)
            axes.plot(
                row.accuracy,
                place,
                "o",
                ms=4,
                color=colour,
                mfc="white" if row.system in controls else colour,
            )
        axes.axvline(table["chance"][table["rule"] == rule].mean(), color="0.6", linestyle=":")
        axes.set(title=title_of(rule), xlabel="accuracy, %", ylim=(len(names) - 0.4, -0.6))
        axes.set_yticks(range(len(names)), names)
        axes.grid(color="0.93")
    return figure


def _training_size(systems: Sequence[System]) -> Figure:
    figure, panels = _panels(systems)
    for axes, members in panels:
        lines = defaultdict(list)
        for system in members:
            lines[label(system.model, system.settings | {SIZE: None})].append(system)
        for name, line in lines.items():
            line.sort(key=lambda system: system.runs[0].sequences)
            sizes = [system.runs[0].sequences for system in line]
            seeds = [pd.Series([r.metrics["test"]["perplexity"] for r in s.runs]) for s in line]
            means, spreads = [each.mean() for each in seeds], [each.std() for each in seeds]
            axes.errorbar(sizes, means, spreads, marker="o", ms=4, label=name)
            axes.set(xscale="log", xlabel="training sequences", ylabel="test perplexity")
            axes.set_xticks(sizes, map("{:,}".format, sizes))
        axes.minorticks_off()
        axes.legend()
    return figure


def _curves(systems: Sequence[System], column: str, title: str) -> Figure:
    figure, panels = _panels(systems)
    for axes, members in panels:
        for system in members:
            seeds = pd.concat(run.curve for run in system.runs).groupby(level=0)
            style = "--" if system.settings.get(CONTROL) else "-"
            steps, values = seeds["step"].mean(), seeds[column]
            axes.errorbar(
                steps, values.mean(), values.std(), ls=style, marker=".", label=system.name
            )
        axes.set(xlabel="step", ylabel=title)
        axes.legend(fontsize=8)
    return figure


def _by_model(systems: Sequence[System]) -> dict[str, list[System]]:
    groups = defaultdict(list)
    for system in systems:
        groups[system.model].append(system)
    return groups


def _panels(systems: Sequence[System]) -> tuple[Figure, list[tuple[Axes, list[System]]]]:
    """A panel for each model, or one for all when there are few lines."""
    groups = list(_by_model(systems).values()) if len(systems) > 6 else [list(systems)]
    columns = min(len(groups), 2)
    rows = -(-len(groups) // columns)
    figure = Figure((5 * columns, 3.3 * rows))
    return figure, [(figure.add_subplot(rows, columns, n + 1), g) for n, g in enumerate(groups)]


def _svg(figure: Figure) -> str:
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return stream.getvalue()
