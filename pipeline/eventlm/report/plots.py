"""The report's plots, each with a note on just what it shows."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from eventlm.report.colours import colours_of
from eventlm.report.definitions import ACCURACY, PERPLEXITY, rule_terms, system_terms, task_terms
from eventlm.report.lines import about_lines, draw_line, line_panels
from eventlm.report.panels import Panel, Plot, panel
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL, SIZE, System
from eventlm.report.size_plots import accuracy_by_size, perplexity_by_size
from eventlm.report.tasks import Task, is_pmi
from eventlm.report.wording import sentences

PLOT_NAMES = "accuracy", "accuracy_by_size", "training_size", "learning_curves", "code_usage"


def plots_of(results: Results) -> Iterator[Plot]:
    systems, colours = results.systems, colours_of(results)
    yield Plot(
        "accuracy",
        "Accuracy on each task",
        sentences(
            f"Accuracy is {ACCURACY}.",
            results.has_many_seeds and "A mark is the mean over seeds.",
            "A bar is a 95% interval over items, and the dotted line is chance.",
            "Grey squares are baselines.",
            any(len(task.rules) > 1 for task in results.tasks)
            and "A model chooses by likelihood, except where its row says PMI.",
            results.has_controls and "Controls are hollow.",
        ),
        [_accuracy(results, task, colours) for task in results.tasks],
        task_terms(results.tasks) | rule_terms(results.tasks) | system_terms(results),
    )
    terms = {"perplexity": PERPLEXITY} | system_terms(results, (each.name for each in systems))
    if len({system.settings.get(SIZE) for system in systems}) > 1:
        yield accuracy_by_size(results, colours)
        yield perplexity_by_size(systems, colours, terms)

    note = sentences(
        "Perplexity on dev during training; lower is better.",
        any("reconstruction_perplexity" in system.runs[0].metrics["dev"] for system in systems)
        and "An autoencoder pays for its latents, as it does in the table.",
        "A model keeps the weights of its lowest point. The curve reads up to train.dev_sequences "
        "sequences, so it can differ a little from the table.",
        about_lines(systems),
    )
    draw = partial(_curves, colours, "dev_perplexity", "dev perplexity")
    yield Plot("learning_curves", "Learning curves", note, line_panels(systems, draw), terms)

    if coded := [system for system in systems if "codes_in_use" in system.runs[0].curve]:
        note = sentences(
            "Each latent of a quantised autoencoder picks one code from its codebook. This is how "
            "many different codes it picks on dev, as the mean over the latents.",
            about_lines(coded),
        )
        panels = line_panels(coded, partial(_code_usage, colours))
        terms = system_terms(results, (each.name for each in coded))
        yield Plot("code_usage", "Code usage", note, panels, terms)


def _accuracy(results: Results, task: Task, colours: dict[str, str]) -> Panel:
    tables = {rule: results.headline(task, rule) for rule in task.rules}
    rows = [
        table.loc[name]
        for name in colours
        for rule, table in tables.items()
        if name in table.index and not (is_pmi(rule) and name in results.baselines)
    ]
    labels = [textwrap.fill(row["system"] + " (PMI)" * is_pmi(row["rule"]), 26) for row in rows]
    heights = np.array([0.05 + 0.14 * (text.count("\n") + 1) for text in labels])
    places = heights.cumsum() - heights / 2
    controls = {system.name for system in results.systems if system.settings.get(CONTROL)}

    def draw(axes: Axes) -> None:
        for row, place in zip(rows, places, strict=True):
            name, colour = row["system"], colours[row["system"]]
            marker = "s" if name in results.baselines else "o"
            fill = "white" if name in controls else colour
            axes.plot([row["low"], row["high"]], [place, place], color=colour, linewidth=1.2)
            axes.plot(row["accuracy"], place, marker, ms=4, color=colour, mfc=fill)
        axes.axvline(rows[-1]["chance"], color="0.3", linestyle=":", linewidth=1)
        axes.set(xlabel="accuracy, %", ylim=(heights.sum(), 0))
        axes.set_yticks(places, labels)
        axes.locator_params("x", nbins=5)

    return panel(task.title, 0.55 + heights.sum(), draw)


def _curves(
    colours: dict[str, str], column: str, title: str, systems: Sequence[System], axes: Axes
) -> None:
    for system in systems:
        seeds = pd.concat(run.curve for run in system.runs).groupby(level=0)
        steps, values = seeds["step"].mean(), seeds[column]
        draw_line(axes, system, colours, system.name, steps, values.mean(), values.std())
    axes.set(xlabel="step", ylabel=title)
    axes.locator_params("x", nbins=5, integer=True)


def _code_usage(colours: dict[str, str], systems: Sequence[System], axes: Axes) -> None:
    _curves(colours, "codes_in_use", "codes in use on dev", systems, axes)
    for size in sorted({system.runs[0].codebook_size or 0 for system in systems} - {0}):
        axes.axhline(size, color="0.3", linestyle=":", linewidth=1)
        where = axes.get_yaxis_transform()
        axes.text(0.02, size, f"codebook size: {size:,}", va="bottom", transform=where)
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
