"""The registry of perturbations, and those of Koupaee et al. 2021, section 2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Annotated, TypeVar

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat

from eventlm.prepare.examples import MASKED
from eventlm.registry import Definition, Registry, settings_of
from eventlm.settings import Settings, Share, Text

T = TypeVar("T")
F = TypeVar("F", bound=Callable)


class Recipe(Settings):
    permute_share: Share = 1.0
    """The share of sequences that get three permuted copies."""
    copies_divisor: PositiveFloat = 3.0
    """Dropout and masking copy a sequence of n events `n // copies_divisor` times."""
    events_divisor: Annotated[float, Field(gt=1)] = 3.0
    """Each copy has `n // events_divisor` events dropped or masked."""


class AutoencoderRecipe(Recipe):
    permute_share: Share = 0.1
    copies_divisor: PositiveFloat = 4.0
    denoise: bool = True
    """The target is the original sequence, not the copy."""


class PerturbSettings(Settings):
    kind: Text = "none"
    """`none`, `permute`, `dropout`, `mask` or a plugin's. Only training data is perturbed."""
    seed: NonNegativeInt = 0
    """The random seed of the copies."""
    autoregressive: Recipe = Recipe()
    autoencoder: AutoencoderRecipe = AutoencoderRecipe()


@dataclass(frozen=True)
class Perturbation(Definition):
    in_bulk: bool
    share: Callable[[Recipe], float] | None
    control: str


PERTURBATIONS = Registry[Perturbation]("perturbation")


def perturbation(
    name: str,
    *,
    in_bulk: bool = False,
    share: Callable[[Recipe], float] | None = None,
    control: str | None = None,
) -> Callable[[F], F]:
    """Register `function(events, rng)`, which returns the copies to add to one sequence.

    in_bulk: for one that only picks positions, on millions of sequences. It is then
        `function(rows, n, recipe, rng)` with a NumPy generator, and returns positions as an array
        (rows, copies, events) for so many sequences of n events.
    share: of the sequences that get copies, by the family's recipe. By default all do.
    control: another perturbation that adds as many copies, so that one control serves both.
    """
    PERTURBATIONS.check_name(name)
    arguments = ("rows", "n", "recipe", "rng") if in_bulk else ("events", "rng")

    def register(function: F) -> F:
        settings = settings_of(function, *arguments)
        PERTURBATIONS.add(Perturbation(name, function, settings, in_bulk, share, control or name))
        return function

    return register


def reverse(events: Sequence[T]) -> list[T]:
    """ABCD -> DCBA."""
    return list(reversed(events))


def odd_then_even(events: Sequence[T]) -> list[T]:
    """ABCD -> BDAC, counting positions from zero."""
    return [*events[1::2], *events[::2]]


def permutations(events: Sequence[T]) -> list[list[T]]:
    """ABCD -> DCBA, BDAC, CADB."""
    return [reverse(events), odd_then_even(events), odd_then_even(reverse(events))]


@perturbation("none", in_bulk=True)
def none(rows: int, n: int, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    return np.empty((rows, 0, n), np.int8)


@perturbation("permute", in_bulk=True, share=lambda recipe: recipe.permute_share)
def permute(rows: int, n: int, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    """Adds copies of sequences with their events in other orders."""
    return np.broadcast_to(np.array(permutations(range(n)), np.int8), (rows, 3, n))


@perturbation("dropout", in_bulk=True)
def dropout(rows: int, n: int, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    """Adds copies of sequences with some events left out."""
    gone = int(n / recipe.events_divisor)
    patterns = _ways_to_keep(n, n - gone)
    count = min(int(n / recipe.copies_divisor), len(patterns)) if gone else 0
    return patterns[_distinct_draws(rows, count, len(patterns), rng)]


@perturbation("mask", in_bulk=True, control="dropout")
def mask(rows: int, n: int, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    """Adds copies of sequences with some events replaced by a mask."""
    kept = dropout(rows, n, recipe, rng)
    positions = np.full((*kept.shape[:2], n), MASKED, np.int8)
    np.put_along_axis(positions, kept, kept, axis=2)
    return positions


@cache
def _ways_to_keep(n: int, kept: int) -> np.ndarray:
    return np.array(list(combinations(range(n), kept)), np.int8)


def _distinct_draws(rows: int, count: int, population: int, rng: np.random.Generator) -> np.ndarray:
    """Floyd's sampling without replacement, for every row at once."""
    drawn = np.empty((rows, count), np.int64)
    for column, ceiling in enumerate(range(population - count, population)):
        draw = rng.integers(ceiling + 1, size=rows)
        is_taken = (drawn[:, :column] == draw[:, None]).any(axis=1)
        drawn[:, column] = np.where(is_taken, ceiling, draw)
    return drawn
