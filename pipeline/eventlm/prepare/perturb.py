"""Sequence perturbations (Koupaee et al. 2021, section 2).

A copy is stored as the positions of the original's events, so copies cost a few bytes each.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from eventlm.prepare.settings import AutoencoderRecipe, Recipe
from eventlm.prepare.tokens import Tokens
from eventlm.tables import EXAMPLES, table_writer

T = TypeVar("T")
MASKED = -1
CHUNK_SEQUENCES = 200_000


def reverse(events: Sequence[T]) -> list[T]:
    """ABCD -> DCBA."""
    return list(reversed(events))


def odd_then_even(events: Sequence[T]) -> list[T]:
    """ABCD -> BDAC, counting positions from zero."""
    return [*events[1::2], *events[::2]]


def permutations(events: Sequence[T]) -> list[list[T]]:
    """ABCD -> DCBA, BDAC, CADB."""
    return [reverse(events), odd_then_even(events), odd_then_even(reverse(events))]


def write_examples(tokens: Tokens, kind: str, recipe: Recipe, seed: int, path: Path) -> int:
    """Write every original and its copies; return the number of copies."""
    rng = np.random.default_rng(seed)
    denoise = isinstance(recipe, AutoencoderRecipe) and recipe.denoise
    is_chosen = np.full(len(tokens), kind != "permute")
    if kind == "permute":
        is_chosen[rng.permutation(len(tokens))[: int(recipe.permute_share * len(tokens))]] = True
    copies = 0
    with table_writer(path, EXAMPLES) as writer:
        for sequences, length in _by_length(tokens):
            original = np.broadcast_to(np.arange(length), (len(sequences), length))
            writer.write_table(_examples(sequences, original, is_original=True))
            chosen = sequences[is_chosen[sequences]]
            if kind == "none" or not len(chosen):
                continue
            positions = _copies(kind, len(chosen), length, recipe, rng)
            is_new = _differ(tokens.take(chosen, np.arange(length)), positions)
            writer.write_table(
                _examples(chosen[is_new.nonzero()[0]], positions[is_new], denoise=denoise)
            )
            copies += int(is_new.sum())
    return copies


def _by_length(tokens: Tokens) -> Iterator[tuple[np.ndarray, int]]:
    for start in range(0, len(tokens), CHUNK_SEQUENCES):
        sequences = np.arange(start, min(start + CHUNK_SEQUENCES, len(tokens)))
        lengths = tokens.lengths(sequences)
        for length in np.unique(lengths).tolist():
            yield sequences[lengths == length], length


def _copies(kind: str, rows: int, n: int, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    """(rows, copies, events): the positions that each copy reads."""
    if kind == "permute":
        return np.broadcast_to(np.array(permutations(range(n)), np.int8), (rows, 3, n))
    gone = int(n / recipe.events_divisor)
    patterns = _patterns(kind, n, gone)
    count = min(int(n / recipe.copies_divisor), len(patterns)) if gone else 0
    return patterns[_distinct_draws(rows, count, len(patterns), rng)]


@cache
def _patterns(kind: str, n: int, gone: int) -> np.ndarray:
    """Every way to drop or mask `gone` of n events."""
    choices = combinations(range(n), n - gone)
    if kind == "dropout":
        return np.array(list(choices), np.int8)
    return np.array([[i if i in kept else MASKED for i in range(n)] for kept in choices], np.int8)


def _distinct_draws(rows: int, count: int, population: int, rng: np.random.Generator) -> np.ndarray:
    """Floyd's sampling without replacement, for every row at once."""
    drawn = np.empty((rows, count), np.int64)
    for column, ceiling in enumerate(range(population - count, population)):
        draw = rng.integers(ceiling + 1, size=rows)
        is_taken = (drawn[:, :column] == draw[:, None]).any(axis=1)
        drawn[:, column] = np.where(is_taken, ceiling, draw)
    return drawn


def _differ(events: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(rows, copies): whether a copy's words differ from the original's and each earlier copy's."""
    whole = np.ascontiguousarray(events).view(np.int64)  # an event is two of these
    same = (whole[:, :, None, 0] == whole[:, None, :, 0]) & (
        whole[:, :, None, 1] == whole[:, None, :, 1]
    )
    labels = same.argmax(axis=2).astype(np.int8)  # equal events get one label
    rows = np.arange(len(events))[:, None, None]
    content = np.where(positions == MASKED, MASKED, labels[rows, positions])
    is_new = np.ones(content.shape[:2], bool)
    if content.shape[2] == labels.shape[1]:
        is_new = (content != labels[:, None]).any(axis=2)
    for copy in range(1, content.shape[1]):
        is_new[:, copy] &= (content[:, :copy] != content[:, copy, None]).any(axis=2).all(axis=1)
    return is_new


def _examples(
    sequences: np.ndarray, positions: np.ndarray, is_original: bool = False, denoise: bool = False
) -> pa.Table:
    offsets = np.arange(len(sequences) + 1, dtype=np.int32) * positions.shape[1]
    lists = pa.ListArray.from_arrays(offsets, positions.astype(np.int8).ravel())
    originals, denoised = (np.full(len(sequences), flag) for flag in (is_original, denoise))
    columns = [sequences.astype(np.int32), originals, lists, denoised]
    return pa.table(columns, schema=EXAMPLES)
