"""The forms of a typed event that need no parser: "storm hit coast", and the token form."""

import re
from collections.abc import Callable
from pathlib import Path

from eventlm.corpus.normalise import clean
from eventlm.corpus.repair import repaired
from eventlm.corpus.sources import numbered_lines
from eventlm.errors import UserError
from eventlm.events import EMPTY_SLOTS, NULL, PREPOSITIONS, Event
from eventlm.lexicon.inflections import is_listed, lemmas, past_of
from eventlm.lexicon.prepositions import PARTICLES
from eventlm.lexicon.verbs import AUXILIARIES

_NEEDS_PARSING = AUXILIARIES | frozenset("no not never nobody none nothing neither cannot".split())
_ARTICLES = frozenset({"a", "an", "the"})
_SUBJECTS = frozenset("i you he she it we they".split())  # "he gave it up" is English
# A comma between digits is part of a number.
_BETWEEN_EVENTS = re.compile(
    r"<tup>|\[tup\]|(?<!\S)tup(?!\S)|[;\t]|(?<!\d),|,(?!\d)", re.IGNORECASE
)
# What an event is pasted with: a bullet, emphasis or brackets. "_NULL_" and "<unk>" are words.
_WRAPPING = re.compile(
    r"^(?:[-+>#\u2022] |\d\d?[.)] |[*`~(\[{ ]|_(?!NULL_))+"
    r"|(?:[*`~)\]}: ]|\.\.\.|(?<!_NULL)_)+(?=[.!?]?$)|[*`]",
    re.IGNORECASE,
)
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def parts_of(text: str) -> list[str]:
    """One event's text, or several with commas or separator tokens between them."""
    parts = (_WRAPPING.sub("", clean(part)) for part in _BETWEEN_EVENTS.split(text))
    return [part for part in parts if part] or [""]


def as_typed(text: str) -> str:
    """Without terminal codes and the like, which would otherwise be echoed."""
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise UserError(
            f"{text!a} is not UTF-8 text. Set your terminal to UTF-8, and type it again."
        )
    return _CONTROL.sub(" ", repaired(text))


def parse_events(text: str) -> list[Event]:
    events = []
    for part in parts_of(text):
        if not (event := short_form(part)):
            raise unreadable(part)
        events.append(event)
    return events


def read_seed_file(
    path: Path, read: Callable[[str], list[Event]] = parse_events
) -> list[list[Event]]:
    """A seed a line."""
    seeds = []
    for number, line in numbered_lines(path):
        if line.strip(" \t\n,;"):
            try:
                seeds.append(read(line))
            except UserError as error:
                raise UserError(f"{path}, line {number}: {error}") from error
    if not seeds:
        raise UserError(f"{path} holds no events.")
    return seeds


def is_token_form(text: str) -> bool:
    words = _words(text)
    ends_like_tokens = len(words) == 4 and (words[3] in PREPOSITIONS or words[3] in EMPTY_SLOTS)
    return ends_like_tokens and words[0] not in _ARTICLES | _SUBJECTS


def short_form(text: str) -> Event | None:
    """One word a slot, in either order."""
    words = _words(text)
    if is_token_form(text):
        return Event.from_tokens(words)
    if words and "." not in words[-1][:-1]:  # a full stop, but not the end of "u.s."
        words[-1] = words[-1].rstrip(".!?")
    match [word for word in words if word and word not in _ARTICLES]:
        case [_, verb, *_] if verb in PREPOSITIONS and verb != "like":
            pass
        case [subject, verb]:
            return Event(verb, subject, NULL)
        case [subject, verb, preposition] if preposition in PREPOSITIONS:
            return Event(verb, subject, NULL, preposition)
        case [subject, verb, obj]:
            return Event(verb, subject, obj)
        case [subject, verb, preposition, obj] if preposition in PREPOSITIONS:
            return Event(verb, subject, obj, preposition)
    return None


def is_unambiguous(text: str) -> bool:
    """Whether it is a short form or the token form, and the dictionary has no likelier reading."""
    if not (event := short_form(text)):
        return False
    is_only_verb = is_listed(event.object) and not is_listed(event.object, "noun")
    if is_token_form(text):  # but "oil prices went up" has a verb in the object's place
        return not (event.preposition and is_only_verb)
    words = _words(text)
    if "?" in text or words[1] in _ARTICLES or not _NEEDS_PARSING.isdisjoint(words):
        return False
    is_adverb = event.object.endswith("ly") or event.object in PARTICLES
    # "The stock market fell"
    has_later_verb = is_only_verb or (_is_past(event.object) and not _is_past(event.verb))
    return is_listed(event.verb) and not (is_adverb or (has_later_verb and not event.preposition))


def _is_past(word: str) -> bool:
    return any(word in past_of(lemma) for lemma in lemmas(word))


def unreadable(text: str) -> UserError:
    return UserError(
        f'Cannot read "{text}" as an event. Write an English sentence, or SUBJECT VERB '
        '[PREPOSITION] [OBJECT] with one word each, as in "fire spread to the forest", or the '
        'token form VERB SUBJECT OBJECT PREPOSITION-or-_NULL_, as in "spread fire forest to". '
        f"Prepositions: {' '.join(PREPOSITIONS)}."
    )


def _words(text: str) -> list[str]:
    return text.lower().strip("\"'").split()
