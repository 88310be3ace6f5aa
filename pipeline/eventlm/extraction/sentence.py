"""The mentions of one parsed sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from eventlm.extraction.allegations import is_alleged
from eventlm.extraction.arguments import is_nameable, referent, subjects
from eventlm.extraction.event_nouns import NounEvent, event_of
from eventlm.extraction.mentions import Mention, Participant
from eventlm.extraction.modality import status_of
from eventlm.extraction.negation import is_negative
from eventlm.extraction.participants import kind_of, participant
from eventlm.extraction.placeholders import REDACTED
from eventlm.extraction.rules import PREDICATIVE, Link, links_of
from eventlm.extraction.tense import is_passive, order_of, tense_of
from eventlm.extraction.tree import ParsedSentence, Word
from eventlm.lexicon.inflections import past_of
from eventlm.lexicon.prepositions import PARTICLES
from eventlm.lexicon.verbs import AUXILIARIES

MAX_CONJUNCTS = 10  # each subject pairs with each object, so two long lists would multiply
_NOBODY = Participant()
_A_CLAUSE = Participant(kind="clause")
_NOT_PREDICATES = frozenset("aux auxpass compound prep det punct".split())


class _Argument(NamedTuple):
    word: Word
    participant: Participant
    is_denied: bool


def mentions_in(sentence: ParsedSentence) -> list[Mention]:
    """In discourse order, each event once."""
    found: dict[tuple[str | None, ...], Mention] = {}
    for word in sentence.words:
        if word.dep not in _NOT_PREDICATES and (word.children or word.is_verb):
            is_predicate = word.is_verb or word.dep in PREDICATIVE
            own = list(_mentions_of(word, sentence.text)) if is_predicate else []
            if word.tag == "NN" and (event := event_of(word)):
                own += _of_noun(word, event, sentence.text)
            for mention in own:
                words = mention.verb, mention.subject.word, mention.object.word, mention.preposition
                found.setdefault((*words, mention.status), mention)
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
        source="text" if predicate.is_verb else "relation",
        alleged=is_alleged(predicate),
    )


def _of_noun(noun: Word, event: NounEvent, text: str) -> Iterator[Mention]:
    light = event.light_verb
    objects = _participants([event.object], noun, text) if event.object else []
    for index, actor in enumerate(_participants([event.subject], noun, text)):
        is_denied = actor.is_denied or any(obj.is_denied for obj in objects[:1])
        yield Mention(
            actor.participant,
            objects[0].participant if objects else _NOBODY,
            past_of(event.lemma, participle=event.passive)[0],
            None,
            event.lemma,
            event.particle,
            "negated" if is_denied else event.status,
            event.passive,
            tense_of(light) if light else None,
            *noun.span,
            *order_of(light or noun),
            conjunct=index > 0,
            source="noun",
            alleged=is_alleged(noun),
        )


def _mentions_of(predicate: Word, text: str) -> Iterator[Mention]:
    links = [link for link in links_of(predicate) if _is_object(link.object, predicate)]
    is_main = predicate.is_verb and predicate.text not in AUXILIARIES
    if not (links or is_main) or not any(map(str.isalnum, predicate.text)):
        return
    if predicate.is_verb and predicate.beside(-1) in ("a", "an") and predicate.tag == "VBN":
        return  # in "a forced landing", the noun is the event
    bare = mention_of(predicate)
    direct = [
        link.object for link in links if link.preposition is None and link.object.dep != "npadvmod"
    ]
    # "Found no fuel in the tank", "is no friend of Kim".
    if (direct and all(map(is_negative, direct))) or (predicate.is_noun and is_negative(predicate)):
        bare = bare._replace(status="negated")
    own = _participants(subjects(predicate), predicate, text)
    # Times and amounts come last, since the papers keep only a predicate's first event.
    settings: list[Mention] = []
    has_object = False
    for link in links:
        actors = _participants([link.subject], predicate, text) if link.subject else own
        for mention in _linked(bare, link, actors, text):
            if mention.object.kind in ("time", "amount"):
                settings.append(mention)
            else:
                has_object = True
                yield mention
    if not has_object and is_main:
        yield from _objectless(bare, predicate, own)
    yield from settings


def _linked(bare: Mention, link: Link, actors: list[_Argument], text: str) -> Iterator[Mention]:
    objects = _participants([link.object], link.predicate, text) if actors else []
    pairs = [(actor, obj) for actor in actors for obj in objects if actor.word is not obj.word]
    for index, (actor, obj) in enumerate(pairs):
        if _can_act(actor.word, link.predicate):
            yield bare._replace(
                subject=actor.participant,
                object=obj.participant,
                preposition=link.preposition,
                particle=bare.particle or link.particle,
                status="negated" if actor.is_denied or obj.is_denied else bare.status,
                conjunct=index > 0,
            )


def _objectless(bare: Mention, verb: Word, actors: list[_Argument]) -> Iterator[Mention]:
    """The volcano erupted. In "said that ..." and "tried to ...", a clause is the object."""
    is_denied = any(map(is_negative, verb.find("dobj")))
    direction = next((w.text for w in verb.find("advmod", "prep") if w.text in PARTICLES), None)
    for index, actor in enumerate(actors):
        if _can_act(actor.word, verb) and not actor.word.is_verb:
            yield bare._replace(
                subject=actor.participant,
                object=_A_CLAUSE if _takes_clause(verb) else _NOBODY,
                particle=bare.particle or direction,
                status="negated" if actor.is_denied or is_denied else bare.status,
                conjunct=index > 0,
            )


def _is_object(word: Word, verb: Word) -> bool:
    """A redacted date tells nothing, and the "ground" of "ground-looped" is part of the verb."""
    is_hidden_date = word.label == REDACTED and kind_of(word) == "time"
    return not is_hidden_date and not (word.compound and word.compound is verb.compound)


def _can_act(subject: Word, verb: Word) -> bool:
    """A bare adjective is a sign of a bad parse; "the general" and "the poor" are people."""
    if subject.compound and subject.compound is verb.compound:  # "ground-looped" is one word
        return False
    return subject.tag != "JJ" or subject.beside(-1) == "the"


def _takes_clause(verb: Word) -> bool:
    """In "the ship sank; nobody died", the parser makes the first clause the second's object."""
    return verb.dep == "parataxis" or any(
        not any(word.text in (";", ".") for word in verb.sentence[clause.index : verb.index])
        for clause in verb.find("xcomp", "ccomp")
    )


def _participants(arguments: list[Word], predicate: Word, text: str) -> list[_Argument]:
    """The head words that arguments stand for."""
    found = []
    for argument in arguments:
        head = referent(argument)
        is_denied = is_negative(argument) or (head is not argument and is_negative(head))
        if is_nameable(named := referent(head)):
            found.append(_Argument(named, participant(named, text), is_denied))
        # A clause that hangs on a noun is about that noun alone, not those listed after it.
        if head.first("conj") and not head.is_verb and not _is_modified(head, predicate):
            found += [
                _Argument(named, participant(named, text), is_denied or is_negative(word))
                for word in head.conjuncts()[1:MAX_CONJUNCTS]
                if not word.is_verb and is_nameable(named := referent(word))
            ]
    return found


def _is_modified(noun: Word, predicate: Word) -> bool:
    return noun.index < predicate.index and noun in predicate.ancestors()
