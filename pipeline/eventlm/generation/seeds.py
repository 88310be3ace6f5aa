"""Reading the events that users type."""

import re
from pathlib import Path

from eventlm.corpus.normalise import clean
from eventlm.corpus.sources import numbered_lines
from eventlm.errors import UserError
from eventlm.events import EMPTY_SLOTS, PREPOSITIONS, UNKNOWN, Event

_ARTICLES = frozenset({"a", "an", "the"})
# A comma between digits is part of a number.
_BETWEEN_EVENTS = re.compile(
    r"<tup>|\[tup\]|(?<!\S)tup(?!\S)|[;\t]|(?<!\d),|,(?!\d)", re.IGNORECASE
)


def parse_events(text: str) -> list[Event]:
    """One event, or several with commas or separator tokens between them."""
    parts = [part for part in map(clean, _BETWEEN_EVENTS.split(text)) if part]
    return [_parse_event(part) for part in parts or [""]]


def read_seed_file(path: Path) -> list[list[Event]]:
    """A seed a line."""
    seeds = []
    for number, line in numbered_lines(path):
        if line.strip(" \t\n,;"):
            try:
                seeds.append(parse_events(line))
            except UserError as error:
                raise UserError(f"{path}, line {number}: {error}") from error
    if not seeds:
        raise UserError(f"{path} holds no events.")
    return seeds


def _parse_event(text: str) -> Event:
    words = text.lower().strip("\"'").split()
    ends_like_tokens = len(words) == 4 and (words[3] in PREPOSITIONS or words[3] in EMPTY_SLOTS)
    if ends_like_tokens and words[0] not in _ARTICLES:
        return Event.from_tokens(words)
    if words and "." not in words[-1][:-1]:  # a full stop, but not the end of "u.s."
        words[-1] = words[-1].rstrip(".!?")
    match [word for word in words if word and word not in _ARTICLES]:
        case [_, verb, *_] if verb in PREPOSITIONS and verb != "like":
            pass
        case [subject, verb]:
            return Event(verb, subject, UNKNOWN)
        case [subject, verb, preposition] if preposition in PREPOSITIONS:
            return Event(verb, subject, UNKNOWN, preposition)
        case [subject, verb, obj]:
            return Event(verb, subject, obj)
        case [subject, verb, preposition, obj] if preposition in PREPOSITIONS:
            return Event(verb, subject, obj, preposition)
    raise UserError(
        f'Cannot read "{text}" as an event. Write SUBJECT VERB [PREPOSITION] [OBJECT], one word '
        'each, as in "fire spread to the forest", or the token form VERB SUBJECT OBJECT '
        'PREPOSITION-or-_NULL_, as in "spread fire forest to". '
        f"Prepositions: {' '.join(PREPOSITIONS)}."
    )
