"""Decoding after many prefixes at once, since most of a step's cost is the same for any batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eventlm.events import Event
from eventlm.models.base.event_model import Decoding, EventModel, Joinable


def start_together(
    model: EventModel, prefixes: Sequence[Sequence[Event]], most: int
) -> Iterator[tuple[list[int], Decoding]]:
    """Decodings with a hypothesis for each of up to `most` prefixes, and those prefixes' places."""
    waiting: dict[int, dict[int, Joinable]] = defaultdict(dict)  # by the prefix's length
    for place, prefix in enumerate(prefixes):
        decoding = model.start_decoding(prefix)
        # A prefix's unknown words may have tokens of their own, which no other prefix shares.
        if not isinstance(decoding, Joinable) or model.vocabulary.unknown_words(prefix):
            yield [place], decoding
            continue
        waiting[len(prefix)][place] = decoding
        if len(waiting[len(prefix)]) == most:
            yield _joined(waiting.pop(len(prefix)))
    yield from map(_joined, waiting.values())


def _joined(by_place: dict[int, Joinable]) -> tuple[list[int], Decoding]:
    first, *others = by_place.values()
    first.join(others)
    return list(by_place), first
