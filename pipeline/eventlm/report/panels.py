"""Several small plots as one SVG picture."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH, COLUMNS = 3.7, 3  # a panel's inches, and how many stand in a row
STYLE: Any = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.93",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, which keeps the page small
    "svg.hashsalt": "eventlm",  # the same figures give the same file
    "text.parse_math": False,  # a label is the user's text
}


class Panel(NamedTuple):
    title: str
    draw: Callable[[Axes], None]


def svg_of(panels: Sequence[Panel], height: float = 2.6) -> str:
    """`height` is a panel's, in inches. Whatever the panels label goes in one legend underneath."""
    columns, rows = min(len(panels), COLUMNS), -(-len(panels) // COLUMNS)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        # The viewer's fonts draw the text, so Matplotlib's own need not have every letter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, legend = Figure(layout="constrained"), {}
        for place, (title, draw) in enumerate(panels, 1):
            draw(axes := figure.add_subplot(rows, columns, place))
            axes.set_title(textwrap.fill(title, 28), loc="left", size=9.5, weight="bold")
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
                legend[textwrap.fill(label, 44)] = handle
        if legend:
            figure.legend(legend.values(), legend, loc="outside lower left", ncols=columns)
        figure.set_size_inches(WIDTH * columns, rows * height + 0.22 * -(-len(legend) // columns))
        stream = io.StringIO()
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return stream.getvalue()
