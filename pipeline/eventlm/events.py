"""Events and their token form: the vocabulary of the whole program."""

from collections.abc import Iterable
from typing import NamedTuple

NULL = "_NULL_"
SEPARATOR = "<TUP>"
UNKNOWN = "<unk>"
MASK = "<mask>"
MAX_EVENTS = 20  # in a training sequence
# The places of an event's tokens, which repeat with this period.
PERIOD = 5
VERB, SUBJECT, OBJECT, PREPOSITION, SEPARATOR_SLOT = range(PERIOD)

PREPOSITIONS = tuple(
    """of to in for on by at with from into during including until about like through over
    before after around near above without but up down""".split()
)

# The papers print these two tokens differently from how their files spell them.
_SEPARATORS = frozenset({"<tup>", "[tup]", "tup"})
EMPTY_SLOTS = frozenset({"_null_", "null"})


class Event(NamedTuple):
    """Four lower-cased surface words, in the order in which models read them."""

    verb: str
    subject: str
    object: str  # NULL if there is none
    preposition: str | None = None

    def tokens(self) -> tuple[str, str, str, str]:
        return self.verb, self.subject, self.object, self.preposition or NULL

    def __str__(self) -> str:
        """The event as a phrase: "fire spread to forest"."""
        known_object = self.object if self.object not in (UNKNOWN, NULL) else None
        return " ".join(filter(None, (self.subject, self.verb, self.preposition, known_object)))

    @classmethod
    def from_tokens(cls, tokens: Iterable[str]) -> "Event":
        verb, subject, obj, preposition = map(str.lower, tokens)
        obj = NULL if obj == NULL.lower() else obj
        return cls(verb, subject, obj, None if preposition in EMPTY_SLOTS else preposition)


def token_count(events: int) -> int:
    """Four words an event, and a separator between events."""
    return 5 * events - 1


def format_sequence(events: Iterable[Event]) -> str:
    return f" {SEPARATOR} ".join(" ".join(event.tokens()) for event in events)


def parse_sequence(line: str) -> list[Event]:
    """Read the papers' token form, or raise ValueError."""
    tokens = line.split()
    if len(tokens) % 5 != 4 or any(token.lower() not in _SEPARATORS for token in tokens[4::5]):
        raise ValueError(
            f"expected events of four words (verb subject object preposition-or-{NULL}) "
            f"with {SEPARATOR} between them"
        )
    return [Event.from_tokens(tokens[start : start + 4]) for start in range(0, len(tokens), 5)]
