"""The papers' filters. Each says why it drops an event."""

from collections.abc import Iterable, Iterator

from eventlm.events import PREPOSITIONS, Event
from eventlm.extraction.arguments import AUXILIARIES
from eventlm.extraction.sentence import Mention

_PREPOSITIONS = frozenset(PREPOSITIONS)
_BARE_VERBS = frozenset("done say go went gone get got told".split())
_PRONOUNS = frozenset("i we it them you".split())


def drop_reason(event: Event) -> str | None:
    verb, subject, obj, preposition = event
    if verb in AUXILIARIES:
        return "auxiliary"
    if verb == "said":
        return "said"
    if verb in _PREPOSITIONS:
        return "bare_preposition"
    if preposition is None and verb in _BARE_VERBS:
        return "common_verb"
    if preposition is not None and preposition not in _PREPOSITIONS:
        return "other_preposition"
    if subject == obj:
        return "subject_is_object"
    if "'" in subject or "'" in obj:
        return "apostrophe"
    if subject in _PRONOUNS or obj in _PRONOUNS:
        return "pronoun"
    return None


def judge(sentence: Iterable[Mention]) -> Iterator[tuple[Mention, str | None]]:
    """Each mention of one sentence, with the reason to drop it if there is one."""
    first_use: dict[tuple[str, bool], Event] = {}  # a denied event does not use up its predicate
    for mention in sentence:
        event = mention.event
        if reason := drop_reason(event):
            yield mention, reason
        elif (first := first_use.get((event.verb, mention.negated))) is None:
            first_use[event.verb, mention.negated] = event
            yield mention._replace(conjunct=False), None
        elif mention.conjunct and event.preposition == first.preposition:
            yield mention, None
        else:
            yield mention, "repeated_predicate"
