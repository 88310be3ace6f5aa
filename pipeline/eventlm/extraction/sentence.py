"""The mentions of one parsed sentence."""

from collections.abc import Iterator

from eventlm.events import Event
from eventlm.extraction.arguments import AUXILIARIES, is_nameable, referent, subjects
from eventlm.extraction.mentions import Mention, Participant
from eventlm.extraction.modality import status_of
from eventlm.extraction.negation import is_negative
from eventlm.extraction.participants import participant
from eventlm.extraction.rules import PARTICLES, Link, links_of
from eventlm.extraction.tense import is_passive, order_of, tense_of
from eventlm.extraction.tree import ParsedSentence, Word

MAX_CONJUNCTS = 10  # two long lists would otherwise multiply into a flood
_NOBODY = Participant()
_NOT_PREDICATES = frozenset({"aux", "auxpass", "compound", "prep"})


def mentions_in(sentence: ParsedSentence) -> list[Mention]:
    """In discourse order, each event once."""
    found: dict[tuple[Event, str], Mention] = {}
    for word in sentence.words:
        if (word.children or word.is_verb) and word.dep not in _NOT_PREDICATES:
            for mention in _mentions_of(word, sentence.text):
                found.setdefault((mention.event, mention.status), mention)
    return list(found.values())


def mention_of(predicate: Word) -> Mention:
    """All that the predicate itself says, with no participants yet."""
    particle = predicate.first("prt")
    return Mention(
        _NOBODY,
        _NOBODY,
        predicate.surface,
        None,
        predicate.lemma,
        particle.text if particle else None,
        status_of(predicate),
        is_passive(predicate),
        tense_of(predicate),
        *predicate.span,
        *order_of(predicate),
    )


def _mentions_of(predicate: Word, text: str) -> Iterator[Mention]:
    links = links_of(predicate)
    if not (links or predicate.is_verb) or not any(map(str.isalnum, predicate.text)):
        return
    bare = mention_of(predicate)
    own = _participants(subjects(predicate), predicate)
    # When and how much come last, since the papers keep only a predicate's first event.
    settings: list[Mention] = []
    has_object = False
    for link in links:
        actors = _participants([link.subject], predicate) if link.subject else own
        for mention in _linked(bare, link, actors, text):
            if mention.object.kind in ("time", "amount"):
                settings.append(mention)
            else:
                has_object = True
                yield mention
    if not has_object and predicate.is_verb and predicate.text not in AUXILIARIES:
        yield from _objectless(bare, predicate, own, text)
    yield from settings


def _linked(
    bare: Mention, link: Link, actors: list[tuple[Word, bool]], text: str
) -> Iterator[Mention]:
    objects = _participants([link.object], link.predicate)
    pairs = [(actor, obj) for actor in actors for obj in objects if actor[0] is not obj[0]]
    for index, ((subject, no_subject), (obj, no_object)) in enumerate(pairs):
        if _can_act(subject):
            yield bare._replace(
                subject=participant(subject, text),
                object=participant(obj, text),
                preposition=link.preposition,
                particle=bare.particle or link.particle,
                status="negated" if no_subject or no_object else bare.status,
                conjunct=index > 0,
            )


def _objectless(
    bare: Mention, verb: Word, actors: list[tuple[Word, bool]], text: str
) -> Iterator[Mention]:
    """The volcano erupted. In "said that ..." and "tried to ...", a clause is the object."""

    is_denied = any(map(is_negative, verb.find("dobj")))
    direction = next((w.text for w in verb.find("advmod", "prep") if w.text in PARTICLES), None)
    for index, (subject, no_subject) in enumerate(actors):
        if _can_act(subject) and not subject.is_verb:
            yield bare._replace(
                subject=participant(subject, text),
                object=Participant(kind="clause" if _takes_clause(verb) else None),
                particle=bare.particle or direction,
                status="negated" if no_subject or is_denied else bare.status,
                conjunct=index > 0,
            )


def _can_act(subject: Word) -> bool:
    """A bare adjective is a sign of a bad parse; "the general" and "the poor" are people."""
    return subject.tag != "JJ" or subject.beside(-1) == "the"


def _takes_clause(verb: Word) -> bool:
    """In "the ship sank; nobody died", the parser makes the first clause the second's object."""
    stops = [each.index for each in verb.children if each.text in (";", ".")]
    return verb.dep == "parataxis" or any(
        not any(clause.index < stop < verb.index for stop in stops)
        for clause in verb.find("xcomp", "ccomp")
    )


def _participants(arguments: list[Word], predicate: Word) -> list[tuple[Word, bool]]:
    """The head words that arguments stand for, and whether each is denied."""
    found = []
    for argument in arguments:
        head = referent(argument)
        is_denied = is_negative(argument) or is_negative(head)
        # A clause that hangs on a noun is about that noun alone, not those listed after it.
        is_modified = head.index < predicate.index and head in predicate.ancestors()
        words = [head] if is_modified or head.is_verb else head.conjuncts()[:MAX_CONJUNCTS]
        found += [
            (named, is_denied or is_negative(word))
            for word in words
            if (word is head or not word.is_verb) and is_nameable(named := referent(word))
        ]
    return found
