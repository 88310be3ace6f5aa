"""Each system's one colour, in every plot and on the page."""

from itertools import cycle

from eventlm.report.results import Results

BASELINE_GREY = "#6e7781"
# The first six stay apart under the common kinds of colour blindness. None is grey.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#5e3c99", "#8c510a", "#b2182b", "#7fa800", "#00494d", "#f0369a"),
)


def colours_of(results: Results) -> dict[str, str]:
    """Systems that differ only in their training size share one: a plot joins them by a line."""
    lines = dict.fromkeys(system.name_at_any_size for system in results.systems)
    by_line = dict(zip(lines, cycle(PALETTE)))
    colours = {system.name: by_line[system.name_at_any_size] for system in results.systems}
    return colours | dict.fromkeys(results.baselines, BASELINE_GREY)
