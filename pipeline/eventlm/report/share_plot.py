"""The plot of `eventlm scripts --by`: each step's share of documents in each group."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes

from eventlm.errors import UserError
from eventlm.report.panels import Panel, svg_of
from eventlm.scripts.show.display import Script, printable

MAX_GROUPS = 20  # the largest are drawn
DIFFERS, ALIKE = "#b3261e", "#57606a"


def share_plot(script: Script) -> str:
    groups = script["by"]["groups"]
    large = [n for n, group in enumerate(groups) if not group["is_small"]]
    shown = sorted(sorted(large, key=lambda n: -groups[n]["documents"])[:MAX_GROUPS])
    if not shown:
        raise UserError("No group is large enough to plot. Without --svg, their sizes are listed.")
    labels = [f"{printable(groups[n]['value'])[:24]} ({groups[n]['documents']:,})" for n in shown]
    panels = [
        Panel(printable(step["phrase"]), partial(_draw, labels, [cells[n] for n in shown]))
        for step, cells in zip(script["steps"], script["by"]["steps"], strict=True)
    ]
    return svg_of(panels, 0.9 + 0.2 * len(shown))


def _draw(labels: list[str], cells: list[dict[str, Any]], axes: Axes) -> None:
    legend = "differs from the other groups beyond noise"
    for row, cell in enumerate(cells):
        colour, marker = (DIFFERS, "D") if cell["differs"] else (ALIKE, "o")
        axes.hlines(row, 100 * cell["low"], 100 * cell["high"], colour)
        axes.plot(
            100 * cell["share"], row, marker, color=colour, ms=4, label=cell["differs"] and legend
        )
        legend = "" if cell["differs"] else legend
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(0, None), ylim=(len(labels) - 0.5, -0.5), xlabel="% of documents, 95% interval")
