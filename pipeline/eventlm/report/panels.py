"""A plot as panels that each fit a phone. The page lays them out, and so does the plot's file."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH = 3.7  # inches, which is 355 CSS pixels
POINTS = 72  # in an inch
COLUMNS = 3  # in a file
STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.93",
    "figure.constrained_layout.use": True,
    "figure.titlesize": 9.5,
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, which keeps the page small
    "svg.hashsalt": "eventlm",  # the same figures give the same file
    "text.parse_math": False,  # a label is the user's text
}


class Panel(NamedTuple):
    title: str
    height: float  # inches
    svg: str


class Plot(NamedTuple):
    name: str
    title: str
    note: str
    panels: Sequence[Panel]
    terms: Mapping[str, str]  # what its names mean

    def svg(self) -> str:
        """All the panels in one picture."""
        parts, top = [], 0.0
        for start in range(0, len(self.panels), COLUMNS):
            row = self.panels[start : start + COLUMNS]
            for column, panel in enumerate(row):
                # Its own size is in points, which would be scaled twice inside another picture.
                place = (
                    f'<svg x="{column * WIDTH * POINTS:g}" y="{top:g}" '
                    f'width="{WIDTH * POINTS:g}" height="{panel.height * POINTS:g}" '
                    f'viewBox="0 0 {WIDTH * POINTS:g} {panel.height * POINTS:g}">'
                )
                parts.append(place + re.split(r"<svg[^>]*>", panel.svg, maxsplit=1)[1])
            top += POINTS * max(panel.height for panel in row)
        width = min(len(self.panels), COLUMNS) * WIDTH * POINTS
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width:g}pt" height="{top:g}pt" viewBox="0 0 {width:g} {top:g}">\n'
            f'<rect width="100%" height="100%" fill="white"/>\n{"".join(parts)}</svg>\n'
        )


def panel(title: str, height: float, draw: Callable[[Axes], None]) -> Panel:
    """`height` leaves out the title. Whatever `draw` labels goes in a legend underneath."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # The viewer's fonts draw the text, so Matplotlib's own need not have every letter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, heading = Figure(), textwrap.wrap(title, 40)
        draw(axes := figure.add_subplot())
        figure.suptitle("\n".join(heading), x=0.02, ha="left")
        handles, labels = axes.get_legend_handles_labels()
        labels = [textwrap.fill(label, 44) for label in labels]
        if labels:
            figure.legend(handles, labels, loc="outside lower left")
        height += 0.2 * (len(heading) + sum(label.count("\n") + 1 for label in labels))
        figure.set_size_inches(WIDTH, height)
        stream = io.StringIO()
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return Panel(title, height, stream.getvalue())
