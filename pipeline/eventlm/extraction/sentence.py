"""The events of one parsed sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from eventlm.events import Event
from eventlm.extraction.arguments import is_nameable, referent, subjects
from eventlm.extraction.negation import is_negated, is_negative
from eventlm.extraction.rules import links_of
from eventlm.extraction.tree import Word

MAX_CONJUNCTS = 10  # two long lists would otherwise multiply into a flood


class Mention(NamedTuple):
    """An event, and what its four words leave out."""

    event: Event
    negated: bool = False
    particle: str | None = None
    conjunct: bool = False  # repeats the event before it with a coordinated argument
    long_relation: bool = False  # an imported relation that had more words than the papers allow


def mentions_in(sentence: list[Word]) -> list[Mention]:
    """In discourse order, each event once."""
    found: dict[Event, Mention] = {}
    for word in sentence:
        if word.children and word.dep not in ("aux", "auxpass", "compound", "prep"):
            for mention in _mentions_of(word):
                found.setdefault(mention.event, mention)
    return list(found.values())


def _mentions_of(predicate: Word) -> Iterator[Mention]:
    links = links_of(predicate)
    if not links or not any(map(str.isalnum, predicate.text)):
        return
    negated = is_negated(predicate)
    particle = predicate.first("prt")
    for link in links:
        for first_subject in [link.subject] if link.subject else subjects(predicate):
            pairs = [
                (subject, obj)
                for subject in _participants(first_subject, predicate)
                for obj in _participants(link.object, predicate)
                if subject[0] is not obj[0] and subject[0].tag != "JJ"  # a sign of a bad parse
            ]
            for index, ((subject, no_subject), (obj, no_object)) in enumerate(pairs):
                yield Mention(
                    Event(predicate.surface, subject.surface, obj.surface, link.preposition),
                    negated=negated or no_subject or no_object,
                    particle=particle.text if particle else None,
                    conjunct=index > 0,
                )


def _participants(argument: Word, predicate: Word) -> list[tuple[Word, bool]]:
    """The head words that an argument stands for, and whether each is denied."""
    head = referent(argument)
    is_denied = is_negative(argument) or is_negative(head)
    # A clause that hangs on a noun is about that noun alone, not those listed after it.
    is_modified = head.index < predicate.index and head in predicate.ancestors()
    words = [head] if is_modified or head.is_verb else head.conjuncts()[:MAX_CONJUNCTS]
    return [
        (named, is_denied or is_negative(word))
        for word in words
        if (word is head or not word.is_verb) and is_nameable(named := referent(word))
    ]
