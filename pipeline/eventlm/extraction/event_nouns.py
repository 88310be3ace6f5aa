"""Events written as nouns: "the arrest of the treasurer", "the pilot made a forced landing"."""

from functools import lru_cache
from typing import NamedTuple

from eventlm.extraction.arguments import subjects
from eventlm.extraction.mentions import UNNAMED, Status
from eventlm.extraction.modality import PROSPECTS_OF_DOING, status_of
from eventlm.extraction.negation import RULES_OUT, is_denied, is_negative
from eventlm.extraction.participants import is_animate, kind_of
from eventlm.extraction.tense import is_passive
from eventlm.extraction.tree import Word, left_out
from eventlm.lexicon.derivations import ONLY_AFTER_A_LIGHT_VERB, verb_of
from eventlm.lexicon.inflections import is_listed
from eventlm.lexicon.nouns import CACHED_WORDS, is_title
from eventlm.lexicon.verbs import DOING, SUFFERED, UNDERGOING

_LIGHT = DOING | UNDERGOING
# For these, "of" gives the subject ("the arrival of the train"); for others, the object.
_INTRANSITIVE = frozenset(
    """die arrive depart collapse crash explode erupt resign retire return escape surrender retreat
    fail land descend disappear appear emerge collide separate withdraw intervene testify confess
    rise fall proliferate expire migrate escalate fluctuate""".split()
) | {"take off", "touch down", "break down"}
_PROSPECTIVE = frozenset(
    """possible potential proposed planned attempted likely future imminent expected eventual
    pending upcoming would-be threatened any""".split()
)
_SEEKING = PROSPECTS_OF_DOING - {"think", "talk"} | frozenset(
    "seek call order face need await push vote case".split()
)
_TEMPORAL = frozenset("after following since during before until upon despite".split())


class NounEvent(NamedTuple):
    lemma: str
    particle: str | None
    subject: Word
    object: Word | None
    passive: bool
    status: Status
    light_verb: Word | None


def event_of(noun: Word) -> NounEvent | None:
    """None unless this singular noun names one event, with a participant or a participle."""
    if not (verb := _verb(noun.surface)):
        return None
    holder = noun.head if noun.dep in ("dobj", "nsubjpass") else None
    light = holder if holder and holder.lemma in _LIGHT else None
    doer = next(iter(subjects(light)), None) if light and not is_passive(light) else None
    # A participle tells how one event went: "a forced landing", "armed robbery".
    is_described = (noun.head is None or _is_particular(noun)) and any(
        map(_is_participle, noun.find("amod", "compound"))
    )
    if doer is None and (
        noun.text in ONLY_AFTER_A_LIGHT_VERB or not (is_described or _is_particular(noun))
    ):
        return None
    if light and noun.text == "appointment":  # "made an appointment" is not "appointed"
        return None
    if doer and light and light.lemma == "have" and noun.text not in ONLY_AFTER_A_LIGHT_VERB:
        doer = doer if noun.text in ("loss", "failure") else None
    of, by = (_after(noun, preposition) for preposition in ("of", "by"))
    if noun.text == "loss" and of is None:  # "a power loss"
        of = next((word for word in noun.find("compound") if word.tag == "NN"), None)
    owner = next((word for word in noun.find("poss") if kind_of(word) != "time"), None)
    agent = by or doer or owner
    if verb in _INTRANSITIVE:
        subject, obj, passive = of or agent, None, False
    elif agent and of:
        subject, obj, passive = agent, of, False
    elif agent:
        is_undergone = bool(doer and light and light.lemma in ("undergo", "suffer"))
        subject, obj = agent, None
        is_owned = agent is owner and (
            verb in SUFFERED or (agent.is_noun and not is_animate(agent))
        )
        passive = is_owned or (is_undergone and verb != "lose")
    else:
        subject, obj, passive = of, None, True
    if subject is None:
        if not is_described:
            return None
        subject, passive = left_out(UNNAMED, noun), False
    lemma, _, particle = verb.partition(" ")
    light = light if doer else None
    return NounEvent(lemma, particle or None, subject, obj, passive, _status(noun), light)


@lru_cache(CACHED_WORDS)
def _verb(noun: str) -> str | None:
    return None if is_title(noun) else verb_of(noun, is_listed)  # "admiral" is not from "admire"


def _is_particular(noun: Word) -> bool:
    """ "The arrest of" is one event, and "freedom from arrest of any kind" is none."""
    is_timed = noun.dep == "pobj" and noun.head is not None and noun.head.text in _TEMPORAL
    return noun.dep != "compound" and (is_timed or noun.first("det", "poss") is not None)


def _is_participle(word: Word) -> bool:
    return word.text.endswith("ed") and not word.compound and is_listed(word.text)


def _is_definite(noun: Word) -> bool:
    return any(word.text == "the" or word.dep == "poss" for word in noun.children)


def _after(noun: Word, preposition: str) -> Word | None:
    objects = (w for p in noun.find("prep", "agent") if p.text == preposition for w in p.children)
    return next((w for w in objects if w.dep == "pobj" and kind_of(w) != "time"), None)


def _status(noun: Word) -> Status:
    """An event noun presupposes its event, unless it is negated or only planned or possible."""
    if is_negative(noun):
        return "negated"
    if any(word.surface in _PROSPECTIVE for word in noun.find("amod", "det")):
        return "unrealised"
    word = noun
    while word.head and word.dep == "conj":
        word = word.head
    preposition = word.head.text if word.head and word.dep == "pobj" else None
    if preposition in _TEMPORAL and noun.first("poss", "det"):
        return "unrealised" if preposition == "until" else "asserted"
    governor = word.head.head if word.head and preposition else word.head
    if preposition == "without":
        return "negated"
    if governor is None or word.dep == "nsubj":
        return "unrealised" if governor and status_of(governor) == "unrealised" else "asserted"
    if governor.lemma in RULES_OUT or governor.lemma in ("avoid", "avert", "preclude"):
        return "unrealised"
    if governor.lemma in _SEEKING or preposition in ("against", "toward", "towards"):
        return "unrealised"
    if _is_definite(noun) and governor.lemma not in _LIGHT:
        return "asserted"  # "the cause of the crash is not known"
    verb = next((each for each in word.ancestors() if each.is_verb), None)
    if verb is None:
        return "asserted"
    if is_denied(verb) or is_negative(governor):
        return "negated" if verb.lemma in _LIGHT or governor.is_noun else "unrealised"
    return status_of(verb)
