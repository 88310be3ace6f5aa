"""A user's task file: JSON Lines of a context, choices and an answer, in English or token form."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from eventlm.corpus.normalise import clean
from eventlm.corpus.sources import numbered_lines
from eventlm.errors import UserError, warn
from eventlm.evaluation.questions import Choice, Events, Questions
from eventlm.events import parse_sequence
from eventlm.prepare.conventions import Conventions
from eventlm.prepare.form import EventForm
from eventlm.settings import explain
from eventlm.tables import SLOTS
from eventlm.typed.reader import CONTEXT_PARTS, MAX_CHARACTERS, NoParser, TypedReader
from eventlm.typed.short_forms import is_token_form
from eventlm.vocabulary import Vocabulary

MAX_TEXTS = 1000  # in a context or a choice; also the most choices of an item
SHOWN_WARNINGS = 3
_EXAMPLE = (
    '{"context": ["A storm hit."], "choices": [["Roads closed."], ["He sang."]], "answer": 0}'
)

Texts = Annotated[
    list[Annotated[str, Field(max_length=MAX_CHARACTERS)]],
    Field(max_length=MAX_TEXTS),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class TaskItem(BaseModel):
    """Other keys, such as `id`, are the user's own."""

    model_config = ConfigDict(strict=True)

    context: Texts
    choices: list[Texts] = Field(min_length=2, max_length=MAX_TEXTS)
    answer: int = Field(strict=False)  # 1.0 and "1" are 1, as tables often save them

    @field_validator("answer", mode="before")
    @classmethod
    def _is_no_truth_value(cls, answer: object) -> object:
        if isinstance(answer, bool):
            raise ValueError("it should be the true choice's number")
        return answer

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if not 0 <= self.answer < len(self.choices):
            raise ValueError(
                f"answer is {self.answer}, but it counts from 0 and there are "
                f"{len(self.choices)} choices"
            )
        return self


def read_task_file(path: Path, form: EventForm, parser: str, limit: int | None = None) -> Questions:
    """The whole file is checked before any of it is parsed."""
    items = list(_items(path))[:limit]
    if not items:
        raise UserError(f"{path} holds no items. Each line is one, such as {_EXAMPLE}")
    reader, choices = TextReader(form, parser), []
    for number, item in items:
        true = item.choices.pop(item.answer)
        # Sorted, so that not even rounding in a batch depends on the order of the choices.
        texts = [true, *sorted(item.choices)]
        reader.place = f"{path}, line {number}"
        candidates = [reader.read(each, item.context) for each in texts]
        choices.append(Choice(reader.read(item.context), candidates))
    reader.warn()
    return file_questions(path.name, "Choose what follows the context.", choices)


def file_questions(title: str, about: str, choices: list[Choice]) -> Questions:
    has_context = any(choice.prefix for choice in choices)
    return Questions(title, about, pmi=has_context, choices=choices)


def _items(path: Path) -> Iterator[tuple[int, TaskItem]]:
    for number, line in numbered_lines(path):
        if not (line := line.strip().lstrip("\ufeff")):  # concatenated files keep their BOMs
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise UserError(
                f"{path}, line {number}: expected one whole JSON object a line, such as {_EXAMPLE}"
                + (". For a cloze file, use `eventlm inc`." if "<DIST>" in line else "")
            )
        try:
            yield number, TaskItem.model_validate(fields)
        except ValidationError as error:
            problems = explain(error, TaskItem)
            raise UserError(f"Correct {path}, line {number}:\n{problems:.1000}") from error


class TextReader:
    """Reads events with no lemmas and no model's vocabulary, so all systems get the same items."""

    def __init__(self, form: EventForm, parser: str) -> None:
        as_written = form.model_copy(update={"lemmas": False, "keep_objectless": True})
        no_words = Vocabulary([], np.zeros((0, len(SLOTS))))
        self._typed = TypedReader(Conventions(form=as_written), no_words, parser)
        self._remembered = CONTEXT_PARTS if form.referents else 0
        self._events = cache(self._parse)
        self._notes: dict[str, str] = {}  # each warning, and where it first arose
        self.place = ""

    def read(self, texts: Iterable[str], after: Sequence[str] = ()) -> Events:
        """A text that gives no event is passed over. Pronouns may refer to `after`."""
        events: Events = ()
        earlier = list(after)
        for text in texts:
            events += self._events(text, tuple(earlier[max(len(earlier) - self._remembered, 0) :]))
            earlier.append(text)
        return events

    def warn(self) -> None:
        for note, place in list(self._notes.items())[:SHOWN_WARNINGS]:
            warn(f"{place}: {note}")
        if (more := len(self._notes) - SHOWN_WARNINGS) > 0:
            warn(f"There are {more:,} more such warnings.")

    def _parse(self, text: str, after: tuple[str, ...]) -> Events:
        if events := _token_form(text):
            return events
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            try:
                events = tuple(self._typed.read([text], after))
            except NoParser:
                raise
            except UserError:
                self._notes.setdefault(f'"{text:.200}" gives no event.', self.place)
        for warning in caught:
            self._notes.setdefault(str(warning.message), self.place)
        return events


def _token_form(text: str) -> Events:
    """The events of a text in token form, if it is one. No parser checks the reading."""
    try:
        events = parse_sequence(clean(text))
    except ValueError:
        return ()
    is_marked = len(events) > 1 or events[0].preposition is None
    return tuple(events) if is_marked or (text.islower() and is_token_form(text)) else ()
