"""The registry of multiple-choice tasks, and those that a file of cloze items gives."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar

from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN, Event, format_sequence
from eventlm.prepare.cloze import ClozeItem
from eventlm.registry import Configured, Definition, Registry, settings_of

Events = tuple[Event, ...]
F = TypeVar("F", bound=Callable)


class Choice(NamedTuple):
    prefix: Events
    candidates: list[Events]  # the true one first


@dataclass(frozen=True)
class Task(Definition):
    title: str
    pmi: bool
    in_metrics: bool


TASKS = Registry[Task]("task")


def task(
    name: str, *, title: str | None = None, pmi: bool = True, in_metrics: bool = True
) -> Callable[[F], F]:
    """Register `function(items)`, which turns a set's cloze items into Choices.

    title: its heading in the report.
    pmi: whether models are scored under PMI too, as NAME_pmi.
    in_metrics: whether `dvc metrics` shows it. The report always does.
    """
    TASKS.check_name(name)
    if name.endswith(("_pmi", "perplexity", "oov_rate")):
        raise UserError(f'"{name}" would be taken for another metric. Choose another name.')

    def register(function: F) -> F:
        TASKS.add(
            Task(name, function, settings_of(function, "items"), title or name, pmi, in_metrics)
        )
        return function

    return register


def tasks_of(
    items: Sequence[ClozeItem], tasks: Iterable[Configured[Task]]
) -> dict[str, list[Choice]]:
    """A task that makes nothing of these items is left out."""
    made = {
        each.definition.name: _checked(each(list(items)), each.definition.name) for each in tasks
    }
    return {name: choices for name, choices in made.items() if choices}


def reworded(
    tasks: Mapping[str, Sequence[Choice]], reword: Callable[[Event], Event]
) -> dict[str, list[Choice]]:
    """The same questions in one system's own form of events."""
    events_of = cache(lambda events: tuple(map(reword, events)))
    return {
        name: [
            Choice(events_of(prefix), list(map(events_of, candidates)))
            for prefix, candidates in choices
        ]
        for name, choices in tasks.items()
    }


def shares_word(choice: Choice) -> bool:
    """Whether any candidate has a verb, subject or object of the prefix."""
    return any(words_of(choice.prefix) & words_of(events) for events in choice.candidates)


def words_of(events: Events) -> set[str]:
    """A missing object is no word, so two events that lack one share nothing by it."""
    return {word for event in events for word in event[:3]} - {NULL, UNKNOWN}


@task("inc", title="Inverse Narrative Cloze")
def inverse_cloze(items: Sequence[ClozeItem]) -> list[Choice]:
    return [Choice((seed,), candidates) for seed, candidates in items]


@task("next_event", title="Next event", in_metrics=False)
def next_event(items: Sequence[ClozeItem]) -> list[Choice]:
    """Narrative cloze: after five true events, which candidate's last event comes next?"""
    return [
        Choice((seed, *candidates[0][:-1]), [events[-1:] for events in candidates])
        for seed, candidates in items
    ]


@task("order", title="True order against a shuffle", pmi=False, in_metrics=False)
def order(items: Sequence[ClozeItem]) -> list[Choice]:
    """Both candidates have the same words, so PMI has nothing to correct."""
    return [Choice((seed,), [gold, _shuffled(gold)]) for seed, (gold, *_) in items]


def _shuffled(events: Events) -> Events:
    """Another order, seeded by the events so that every system meets the same one."""
    rng, shuffled = random.Random(format_sequence(events)), events
    while shuffled == events and len(set(events)) > 1:
        shuffled = tuple(rng.sample(events, len(events)))
    return shuffled


def _checked(choices: Any, name: str) -> list[Choice]:
    def is_events(events: object) -> bool:
        is_list = isinstance(events, list | tuple) and len(events) > 0
        return is_list and all(isinstance(event, Event) for event in events)  # type: ignore[attr-defined]

    checked = []
    for choice in choices if isinstance(choices, Iterable) else [choices]:
        fits = isinstance(choice, Choice) and isinstance(choice.candidates, list | tuple)
        parts = [choice.prefix, *choice.candidates] if fits else []
        if len(parts) < 3 or not all(map(is_events, parts)):
            raise UserError(
                f'The task "{name}" gave {choice!r:.200}. It must give Choice(prefix, candidates): '
                "a list of one or more Events, and two or more such lists with the true one first."
            )
        checked.append(Choice(tuple(parts[0]), list(map(tuple, parts[1:]))))
    return checked
