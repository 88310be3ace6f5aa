"""Multiple-choice questions: the one form that every task takes, and the table that stores it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from eventlm.events import NULL, UNKNOWN, Event
from eventlm.tables import SLOTS, open_table, table_schema, write_table

FILE_TASK = "accuracy"  # the one task of a set that is a task file
_WORDS = pa.list_(pa.string())  # four to an event
QUESTIONS = table_schema(
    "questions", [("task", pa.string()), ("prefix", _WORDS), ("candidates", pa.list_(_WORDS))]
)
_TASKS_KEY = b"eventlm.tasks"

Events = tuple[Event, ...]


class Choice(NamedTuple):
    prefix: Events
    candidates: list[Events]  # the true one first

    @property
    def is_readable(self) -> bool:
        """Otherwise some candidate's text gave no event, and every system earns chance."""
        return all(self.candidates)

    @property
    def key(self) -> str:
        """The same for the same question, whatever the order of its distractors."""
        true, *others = (json.dumps(events) for events in self.candidates)
        content = json.dumps([self.prefix, true, sorted(others)])
        return hashlib.sha256(content.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Questions:
    """One task's items on one set."""

    title: str
    about: str
    pmi: bool
    choices: list[Choice]


def reworded(choices: Iterable[Choice], reword: Callable[[Event], Event]) -> list[Choice]:
    """The same questions in one system's own form of events."""
    events_of = cache(lambda events: tuple(map(reword, events)))
    return [Choice(events_of(prefix), list(map(events_of, each))) for prefix, each in choices]


def words_of(events: Iterable[Event]) -> set[str]:
    """A missing object is no word, so two events that lack one share nothing by it."""
    return {word for event in events for word in event[:3]} - {NULL, UNKNOWN}


def events_in(choices: Iterable[Choice]) -> list[Event]:
    return [event for prefix, each in choices for events in (prefix, *each) for event in events]


def write_questions(path: Path, tasks: Mapping[str, Questions]) -> None:
    def words(events: Events) -> list[str | None]:
        return [word for event in events for word in event]

    rows = [
        {"task": task, "prefix": words(prefix), "candidates": list(map(words, candidates))}
        for task, questions in tasks.items()
        for prefix, candidates in questions.choices
    ]
    described = {task: vars(replace(questions, choices=[])) for task, questions in tasks.items()}
    schema = QUESTIONS.with_metadata({**QUESTIONS.metadata, _TASKS_KEY: json.dumps(described)})
    write_table(path, pa.Table.from_pylist(rows, schema))


def read_questions(path: Path) -> dict[str, Questions]:
    def events(words: Sequence[str]) -> Events:
        return tuple(Event(*words[n : n + len(SLOTS)]) for n in range(0, len(words), len(SLOTS)))

    table = open_table(path, QUESTIONS).read()
    described = json.loads(table.schema.metadata[_TASKS_KEY])
    tasks = {task: Questions(d["title"], d["about"], d["pmi"], []) for task, d in described.items()}
    for row in table.to_pylist():
        choice = Choice(events(row["prefix"]), list(map(events, row["candidates"])))
        tasks[row["task"]].choices.append(choice)
    return tasks
