"""The extraction rules. Each looks at one word and yields the relations that it carries."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from eventlm.extraction.arguments import subjects
from eventlm.extraction.tree import Word
from eventlm.lexicon.prepositions import OPENERS, PARTICLES
from eventlm.lexicon.verbs import BE, SPEECH


class Link(NamedTuple):
    """A predicate and one of its objects. The subject is found apart, unless it is given."""

    predicate: Word
    object: Word
    preposition: str | None = None
    subject: Word | None = None
    particle: str | None = None  # the "out" of "out of"


Rule = Callable[[Word], Iterator[Link]]

PREDICATIVE = ("attr", "acomp", "conj")  # the roles of a noun or adjective that can be a predicate
_DESCRIBES_A_NOUN = frozenset("of by including like".split())
# These comment on the sentence; they name nothing that took part.
_ASIDES = frozenset(
    tuple(phrase.split())
    for phrase in """of course, for example, for instance, in fact, in addition, in turn, in order,
    in contrast, by contrast, in particular, in general, at least, at all, after all, as result,
    in part, on hand, in effect, in principle, in total, in return, in short, by way""".split(",")
)


def direct_object(verb: Word) -> Iterator[Link]:
    """Police arrested the suspect."""
    for obj in verb.find("dobj"):
        yield Link(verb, obj)


def complement(verb: Word) -> Iterator[Link]:
    """She became president. He was elected mayor. The river turned red."""
    for word in verb.find("attr", "acomp", "oprd"):
        yield Link(verb, word)


def relative_gap(verb: Word) -> Iterator[Link]:
    """The book the author wrote."""
    has_gap = verb.first("nsubj") and not verb.first("dobj", "ccomp", "xcomp", "attr", "acomp")
    if verb.dep == "relcl" and verb.head and has_gap:
        openers = [child for child in verb.children if child.index < verb.index]
        if not any(word.tag[:1] == "W" or word.dep == "prep" for word in openers):
            yield Link(verb, verb.head)


def agent(verb: Word) -> Iterator[Link]:
    """The suspect was arrested by police."""
    for by in verb.find("agent"):
        yield from _objects_of(by, verb)


def recipient(verb: Word) -> Iterator[Link]:
    """She gave the museum a painting."""
    for word in verb.find("dative"):
        if word.tag in ("IN", "TO"):
            yield from _objects_of(word, verb)
        else:
            yield Link(verb, word, "to")


def prepositional_object(verb: Word) -> Iterator[Link]:
    """A woman walked to the store."""
    adverbs = [word for word in verb.find("advmod", "prt") if word.index > verb.index]
    if verb.text not in BE:  # "remained loyal to the king"
        adverbs += verb.find("acomp")
    for holder in (verb, *adverbs):
        for preposition in holder.find("prep"):
            yield from _objects_of(preposition, verb)


def raised_object(verb: Word) -> Iterator[Link]:
    """The firm allowed employees to leave."""
    for clause in verb.find("ccomp"):
        if not clause.is_finite and clause.index > verb.index and verb.lemma not in SPEECH:
            for subject in clause.find("nsubj", "nsubjpass"):
                yield Link(verb, subject)


def through_object(verb: Word) -> Iterator[Link]:
    """Police found evidence against the mayor."""
    for obj in verb.find("dobj", "oprd"):
        for preposition in obj.find("prep"):
            if preposition.text not in _DESCRIBES_A_NOUN:
                yield from _objects_of(preposition, verb)


def nested_setting(verb: Word) -> Iterator[Link]:
    """He taught at a school in Boston. The parser hangs places and dates on the nearest noun."""
    for outer in verb.find("prep", "agent"):
        for noun in outer.find("pobj"):
            for inner in noun.find("prep"):
                if (outer.text, inner.text) == ("from", "to"):
                    yield from _objects_of(inner, verb)
                elif inner.text in ("in", "on", "at", "during"):
                    yield from (
                        x for x in _objects_of(inner, verb) if x.object.tag in ("NNP", "CD")
                    )


def shared_setting(verb: Word) -> Iterator[Link]:
    """In 1990, she left school and joined the army."""
    if verb.dep in ("conj", "xcomp") and verb.head and not verb.first("nsubj", "nsubjpass"):
        for preposition in verb.head.find("prep"):
            if preposition.index < verb.head.index:
                yield from _objects_of(preposition, verb)


def relative_setting(verb: Word) -> Iterator[Link]:
    """The town where she lived."""
    if (
        verb.dep == "relcl"
        and verb.head
        and any(w.text in ("where", "when") for w in verb.children)
    ):
        yield Link(verb, verb.head, "in")


def time_or_measure(verb: Word) -> Iterator[Link]:
    """Prices rose 5 percent. She resigned last week. In "a year ago" the year measures "ago"."""
    for word in verb.find("npadvmod"):
        if word.is_noun or word.tag == "CD":
            yield Link(verb, word)


def infinitive(verb: Word) -> Iterator[Link]:
    """The bomb failed to detonate. An infinitive with objects is an event of its own instead."""
    if verb.text not in BE and not verb.first("dobj"):
        for word in verb.find("xcomp"):
            if word.is_verb and word.text not in BE and not links_of(word):
                yield Link(verb, word, "to" if word.tag == "VB" else None)


def predicate_noun_or_adjective(word: Word) -> Iterator[Link]:
    """Lee is the director of the museum. She is responsible for the budget."""
    first = word
    while first.dep == "conj" and first.head:
        first = first.head
    copula = first.head
    if first.dep in ("attr", "acomp") and copula:
        prepositions = word.find("prep")
        if copula.text in BE:
            prepositions += [p for p in copula.find("prep") if p.index > word.index]
        for subject in subjects(copula):
            # Said of a thing, a noun only classifies it: "the fee is a share of the price".
            if word.is_adjective or subject.tag == "NNP" or subject.text in ("he", "she", "who"):
                for preposition in prepositions[:1]:
                    yield from _objects_of(preposition, word, subject)


VERB_RULES: tuple[Rule, ...] = (
    direct_object,
    complement,
    relative_gap,
    agent,
    recipient,
    prepositional_object,
    raised_object,
    through_object,
    nested_setting,
    shared_setting,
    relative_setting,
    time_or_measure,
    infinitive,
)


def shared_objects(verb: Word) -> Iterator[Link]:
    """She wrote and directed the film: the first verb takes the last one's objects."""
    for partner in verb.find("conj"):
        if partner.index <= verb.index + 2 and partner.tag == verb.tag:
            for link in links_of(partner):
                yield link._replace(predicate=verb)


def links_of(word: Word) -> list[Link]:
    """The closest object comes first, since the papers keep only a predicate's first event."""
    if word.is_verb:
        links = [link for rule in VERB_RULES for link in rule(word)] or list(shared_objects(word))
    elif word.dep in PREDICATIVE and (word.is_noun or word.is_adjective):
        links = list(predicate_noun_or_adjective(word))
    else:
        return []
    return sorted(
        links, key=lambda link: link.object.dep != "dobj" and link.object.index < word.index
    )


def _objects_of(preposition: Word, predicate: Word, subject: Word | None = None) -> Iterator[Link]:
    """Follows coordination and stacking: "in Rome and at sea", "out of the house"."""
    if preposition.text == "according":
        return
    for each in preposition.conjuncts():
        for word in (each, *each.find("prep", "pcomp")):
            if word.dep != "pcomp" or word.tag in ("IN", "TO"):
                for obj in word.find("pobj"):
                    if (word.text, obj.text) not in _ASIDES:
                        yield Link(predicate, obj, _whole(word), subject, _particle(word))


def _whole(preposition: Word) -> str:
    opener = preposition.beside(-1)
    return opener if opener in OPENERS and preposition.text in ("of", "to") else preposition.text


def _particle(preposition: Word) -> str | None:
    holder = preposition.head
    is_stacked = holder and holder.index == preposition.index - 1 and not holder.is_verb
    return holder.text if holder and is_stacked and holder.text in PARTICLES else None
