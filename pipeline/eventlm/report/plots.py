"""The report's plots, each with a note on just what it shows."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from eventlm.report.panels import Panel, svg_of
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL, SIZE, Run, System, credits_in, label
from eventlm.report.tasks import Task
from eventlm.report.wording import listed, sentences

PLOT_NAMES = "accuracy", "training_size", "learning_curves", "code_usage"
LABEL_LETTERS = 26  # on a line

Points = Callable[[Run], Iterable[tuple[float, float]]]


class Plot(NamedTuple):
    name: str
    title: str
    note: str
    svg: str


def plots_of(results: Results) -> Iterator[Plot]:
    systems, rules = results.systems, [(t, rule) for t in results.tasks for rule in t.rules]
    about = sentences(
        "A bar is a 95% interval over items, and the dotted line is chance.",
        "Grey squares are baselines.",
        results.has_controls and "Controls are hollow.",
    )
    panels = [Panel(t.title_of(rule), partial(_accuracies, results, t, rule)) for t, rule in rules]
    lines = sum(len(textwrap.wrap(name, LABEL_LETTERS)) for name in results.colours)
    yield Plot("accuracy", "Accuracy on each task", about, svg_of(panels, 0.9 + 0.18 * lines))

    about = sentences(
        results.has_many_seeds and "Bars are one standard deviation over seeds.",
        results.has_controls and "Controls are dashed.",
    )
    if len({system.settings.get(SIZE) for system in systems}) > 1:
        panels = [Panel("Test perplexity", partial(_by_size, results, "perplexity", _perplexity))]
        for task, rule in rules:
            draw = partial(_by_size, results, "accuracy, %", partial(_accuracy, task, rule))
            panels.append(Panel(task.title_of(rule), draw))
        yield Plot("training_size", "By training size", about, svg_of(panels))

    note = sentences(
        "Perplexity on dev during training; lower is better. A model keeps the weights of its "
        "lowest point. The curve may read only a part of dev, and so differ a little from the "
        "table.",
        about,
    )
    panels = _by_model(systems, partial(_curves, results, "dev_perplexity", "dev perplexity"))
    yield Plot("learning_curves", "Learning curves", note, svg_of(panels))

    if coded := [system for system in systems if "codes_in_use" in system.runs[0].curve]:
        sizes = sorted({system.runs[0].codebook_size or 0 for system in coded})
        note = sentences(
            "Each latent of a quantised autoencoder picks one code from its codebook. This is how "
            "many different codes it picks on dev, as the mean over the latents.",
            f"A codebook has {listed(sizes)} codes.",
            about,
        )
        panels = _by_model(coded, partial(_curves, results, "codes_in_use", "codes in use on dev"))
        yield Plot("code_usage", "Code usage", note, svg_of(panels))


def _accuracies(results: Results, task: Task, rule: str, axes: Axes) -> None:
    table = results.headline(task, rule)
    controls = {system.name for system in results.systems if system.settings.get(CONTROL)}
    for place, row in enumerate(table.itertuples()):
        colour = results.colours[row.system]
        marker = "s" if row.system in results.baselines else "o"
        fill = "white" if row.system in controls else colour
        axes.plot([row.low, row.high], [place, place], color=colour, linewidth=1.2)
        axes.plot(row.accuracy, place, marker, ms=4, color=colour, mfc=fill)
    axes.axvline(table["chance"].iloc[-1], color="0.3", linestyle=":", linewidth=1)
    axes.set(xlabel="accuracy, %", ylim=(len(table) - 0.5, -0.5))
    axes.set_yticks(range(len(table)), [textwrap.fill(n, LABEL_LETTERS) for n in table.index])


def _draw_lines(results: Results, systems: Sequence[System], points: Points, axes: Axes) -> None:
    """The mean over seeds. Systems that differ only in their training size share a line."""
    lines = defaultdict(list)
    for system in systems:
        lines[system.name_at_any_size].append(system)
    for name, own in lines.items():
        found = [point for system in own for run in system.runs for point in points(run)]
        ys = pd.DataFrame(found, columns=["x", "y"], dtype=float).groupby("x")["y"]
        style = ".--" if own[0].settings.get(CONTROL) else ".-"
        colour = results.colours[own[0].name]
        axes.plot(ys.mean(), style, color=colour, label=name)
        axes.errorbar(ys.mean().index, ys.mean(), ys.std().fillna(0), fmt="none", color=colour)


def _perplexity(run: Run) -> list[tuple[float, float]]:
    return [(run.sequences, run.metrics["test"]["perplexity"])]


def _accuracy(task: Task, rule: str, run: Run) -> list[tuple[float, float]]:
    return [(run.sequences, 100 * credits_in(run.predictions, rule, task.pooled).mean())]


def _by_size(results: Results, measure: str, points: Points, axes: Axes) -> None:
    _draw_lines(results, results.systems, points, axes)
    sizes = sorted({run.sequences for run in results.runs})
    axes.set(xscale="log", xlabel="training sequences", ylabel=measure)
    axes.set_xticks(sizes, map("{:,}".format, sizes))
    axes.minorticks_off()


def _by_model(systems: Sequence[System], draw: Callable[[list[System], Axes], None]) -> list[Panel]:
    """A panel for each model at each training size."""
    groups = defaultdict(list)
    for system in systems:
        groups[label(system.model, {SIZE: system.settings.get(SIZE)})].append(system)
    return [Panel(title, partial(draw, members)) for title, members in groups.items()]


def _curves(results: Results, column: str, name: str, systems: list[System], axes: Axes) -> None:
    _draw_lines(results, systems, lambda run: run.curve[["step", column]].to_numpy(), axes)
    axes.set(xlabel="step", ylabel=name)
    axes.locator_params("x", nbins=5, integer=True)
