"""Training noise that does not depend on how a batch is shared out.

Every part of a batch starts from the same seed, draws for the whole batch, and keeps its own rows.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

import torch
from torch import Tensor

_part: ContextVar[tuple[slice, int] | None] = ContextVar("part", default=None)


@contextmanager
def part_of_batch(seed: int, rows: slice, total: int) -> Iterator[None]:
    torch.manual_seed(seed)
    token = _part.set((rows, total))
    try:
        yield
    finally:
        _part.reset(token)


def drawn_for(like: Tensor, sample: Callable[[tuple[int, ...]], Tensor]) -> Tensor:
    """A draw from `sample(shape)` for each value of `like`, which has the batch first."""
    rows, total = _part.get() or (slice(None), len(like))
    if len(range(total)[rows]) != len(like):  # a plugin's tensor of some other layout
        return sample(tuple(like.shape))
    return sample((total, *like.shape[1:]))[rows]


def uniform_like(like: Tensor) -> Tensor:
    return drawn_for(like, partial(torch.rand, device=like.device))


def normal_like(like: Tensor) -> Tensor:
    return drawn_for(like, partial(torch.randn, device=like.device, dtype=like.dtype))
