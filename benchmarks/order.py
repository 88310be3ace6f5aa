"""How often the model of order is right on MATRES's `platinum` split, which fitted no weight."""

from pathlib import Path

import typer

from benchmarks.matres import features_in, ordered_pairs
from benchmarks.measure import show
from eventlm.scripts.order.votes import MAJORITY
from eventlm.scripts.weights import WEIGHTS, probability


def main(folder: Path) -> None:
    pairs = ordered_pairs(folder).query("split == 'platinum'")
    chance = probability(WEIGHTS.in_order, features_in(pairs))
    # Where we did not find both events, the chance is NaN, and the order of telling stands.
    pairs["is_right"] = ~(chance < 0.5) == pairs.is_in_order
    groups = {"all": pairs, "sure enough to vote": pairs[abs(chance - 0.5) >= MAJORITY - 0.5]}
    rows = (
        (
            name,
            str(len(own)),
            f"{100 * own.is_right.mean():.1f}",
            f"{100 * own.is_in_order.mean():.1f}",
        )
        for name, own in groups.items()
    )
    show("MATRES, platinum", ("pairs", "how many", "right, %", "by the order of telling"), rows)


if __name__ == "__main__":
    typer.run(main)
