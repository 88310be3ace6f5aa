"""Decoding after many prefixes at once, since most of a step's cost is the same for any batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from eventlm.events import Event
from eventlm.models.base.event_model import Decoding, EventModel

# Where a decoding keeps its hypotheses. These go by name, because importing a model here would
# rerun every model's schemas whenever that one is edited.
_HYPOTHESES = {"WordDecoding": "_state", "PointerDecoding": "_events"}


def start_together(
    model: EventModel, prefixes: Sequence[Sequence[Event]], most: int
) -> Iterator[tuple[list[int], Decoding]]:
    """Decodings with a hypothesis for each of up to `most` prefixes, and those prefixes' places."""
    waiting: dict[int, dict[int, Decoding]] = defaultdict(dict)  # by the prefix's length
    for place, prefix in enumerate(prefixes):
        decoding = model.start_decoding(prefix)
        # A prefix's unknown words may have tokens of their own, which no other prefix shares.
        if type(decoding).__name__ not in _HYPOTHESES or model.vocabulary.unknown_words(prefix):
            yield [place], decoding
            continue
        waiting[len(prefix)][place] = decoding
        if len(waiting[len(prefix)]) == most:
            yield _joined(waiting.pop(len(prefix)))
    yield from map(_joined, waiting.values())


def _joined(by_place: dict[int, Decoding]) -> tuple[list[int], Decoding]:
    first = next(iter(by_place.values()))
    for name in ("log_probs", _HYPOTHESES[type(first).__name__]):
        setattr(first, name, _stacked([getattr(each, name) for each in by_place.values()]))
    return list(by_place), first


def _stacked(parts: Sequence[Any]) -> Any:
    """Tensors with the batch first, or tuples of them."""
    if isinstance(parts[0], tuple):
        return tuple(map(_stacked, zip(*parts, strict=True)))
    return torch.cat(list(parts))
