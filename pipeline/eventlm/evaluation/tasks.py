"""The multiple-choice tasks that a file of cloze items gives."""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

from eventlm.events import Event, format_sequence
from eventlm.prepare.cloze import ClozeItem

Events = tuple[Event, ...]


class Choice(NamedTuple):
    prefix: Events
    candidates: list[Events]  # the true one first


def tasks_of(items: Sequence[ClozeItem], extra: Collection[str]) -> dict[str, list[Choice]]:
    makers = {"inc": inverse_cloze, "next_event": _next_event, "order": _order}
    return {task: make(items) for task, make in makers.items() if task in ("inc", *extra)}


def inverse_cloze(items: Sequence[ClozeItem]) -> list[Choice]:
    return [Choice((seed,), candidates) for seed, candidates in items]


def shares_word(item: ClozeItem) -> bool:
    """Whether any candidate has a verb, subject or object of the seed."""
    words = {word for events in item.candidates for event in events for word in event[:3]}
    return not words.isdisjoint(item.seed[:3])


def _next_event(items: Sequence[ClozeItem]) -> list[Choice]:
    """Narrative cloze: after five true events, which candidate's last event comes next?"""
    return [
        Choice((seed, *candidates[0][:-1]), [events[-1:] for events in candidates])
        for seed, candidates in items
    ]


def _order(items: Sequence[ClozeItem]) -> list[Choice]:
    return [Choice((seed,), [gold, _shuffled(gold)]) for seed, (gold, *_) in items]


def _shuffled(events: Events) -> Events:
    """Another order, seeded by the events so that every system meets the same one."""
    rng, order = random.Random(format_sequence(events)), events
    while order == events and len(set(events)) > 1:
        order = tuple(rng.sample(events, len(events)))
    return order
