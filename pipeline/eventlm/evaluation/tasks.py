"""The registry of the tasks that are made from a set of cloze items, and the built-in ones."""

import inspect
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from eventlm.errors import UserError
from eventlm.evaluation.hard import hard_choices
from eventlm.evaluation.questions import FILE_TASK, Choice, Events, Questions
from eventlm.events import NULL, UNKNOWN, Event, format_sequence
from eventlm.prepare.cloze import ClozeItem
from eventlm.registry import Configured, Definition, Registry, settings_of

F = TypeVar("F", bound=Callable)
Vectors = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Task(Definition):
    title: str
    pmi: bool

    @property
    def takes_vectors(self) -> bool:
        argument = inspect.signature(self.code).parameters.get("vectors")
        return argument is not None and argument.kind is not argument.KEYWORD_ONLY

    def asking(self, choices: list[Choice]) -> Questions:
        return Questions(self.title, self.about, self.pmi, choices)


TASKS = Registry[Task]("task")


def task(name: str, *, title: str | None = None, pmi: bool = True) -> Callable[[F], F]:
    """Register `function(items)` or `function(items, vectors)`, which gives Choices.

    title: its heading in the report, which takes its definition from the docstring.
    pmi: whether models are scored under PMI too, as NAME_pmi.
    """
    TASKS.check_name(name)
    if name == FILE_TASK or name.endswith(("_pmi", "perplexity", "oov_rate")):
        raise UserError(f'"{name}" would be taken for another metric. Choose another name.')

    def register(function: F) -> F:
        TASKS.add(Task(name, function, settings_of(function, "items"), title or name, pmi))
        return function

    return register


def tasks_of(
    items: Sequence[ClozeItem], tasks: Iterable[Configured[Task]], vectors: Vectors
) -> dict[str, Questions]:
    """A task that makes nothing of these items is left out."""
    made = {}
    for each in tasks:
        definition = each.definition
        given = each(list(items), vectors) if definition.takes_vectors else each(list(items))
        if choices := _checked(given, definition.name):
            made[definition.name] = definition.asking(choices)
    return made


@task("inc", title="Inverse Narrative Cloze")
def inverse_cloze(items: Sequence[ClozeItem]) -> list[Choice]:
    """Given one event, choose the five that followed it, against five runs of events from other
    documents. Matching words and topics does well here."""
    return [Choice((seed,), candidates) for seed, candidates in items]


@task("next_event", title="Next event")
def next_event(items: Sequence[ClozeItem]) -> list[Choice]:
    """Given five events, choose the sixth, against five events from other documents."""
    return [
        Choice((seed, *candidates[0][:-1]), [events[-1:] for events in candidates])
        for seed, candidates in items
    ]


# Both candidates of `order` and of `roles` have the same words, so PMI has nothing to correct.
@task("order", title="True order against a shuffle", pmi=False)
def order(items: Sequence[ClozeItem]) -> list[Choice]:
    """Given one event, choose the next five in the text's order, against a shuffle of them."""
    return [Choice((seed,), [gold, _shuffled(gold)]) for seed, (gold, *_) in items]


@task("hard", title="Cloze with matched distractors")
def hard(items: Sequence[ClozeItem], vectors: Vectors) -> list[Choice]:
    """Inverse Narrative Cloze whose distractors match the seed's words as well as the answer does,
    and are each the answer to another item. Word matching earns chance."""
    return hard_choices(items, vectors)


@task("roles", title="Who did what to whom", pmi=False)
def roles(items: Sequence[ClozeItem]) -> list[Choice]:
    """Given one event, choose the next, against itself with subject and object exchanged."""
    return [
        Choice((seed,), [(true,), (true._replace(subject=true.object, object=true.subject),)])
        for seed, ((true, *_), *_) in items
        if true.object not in (true.subject, NULL, UNKNOWN)
    ]


def _shuffled(events: Events) -> Events:
    """Another order, seeded by the events so that every run meets the same one."""
    rng, shuffled = random.Random(format_sequence(events)), events
    while shuffled == events and len(set(events)) > 1:
        shuffled = tuple(rng.sample(events, len(events)))
    return shuffled


def _checked(choices: Any, name: str) -> list[Choice]:
    def is_events(events: object) -> bool:
        return isinstance(events, list | tuple) and all(isinstance(e, Event) for e in events)

    checked = []
    for choice in choices if isinstance(choices, Iterable) else [choices]:
        fits = isinstance(choice, Choice) and isinstance(choice.candidates, list | tuple)
        parts = [choice.prefix, *choice.candidates] if fits else []
        if len(parts) < 3 or not all(map(is_events, parts)) or not choice.is_readable:
            raise UserError(
                f'The task "{name}" gave {choice!r:.200}. It must give Choice(prefix, candidates): '
                "a list of Events, and two or more lists of one or more, with the true one first."
            )
        checked.append(Choice(tuple(parts[0]), list(map(tuple, parts[1:]))))
    return checked
