"""A seed, and the events that state it. The corpus's own words read it, so it needs no parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN
from eventlm.lexicon.derivations import verb_of
from eventlm.lexicon.inflections import Category, is_listed, lemmas
from eventlm.lexicon.prepositions import ANY_PREPOSITION, PARTICLES
from eventlm.scripts.store import AGENT, NONE, OBLIQUE, PATIENT, Store
from eventlm.typed.short_forms import as_typed, is_token_form, parts_of

MAX_CHARACTERS = 1000
VERB = -1  # in place of a slot
_PASSIVE = frozenset("was were is are am be been being got get gets".split())
_UNSAID = frozenset(
    """a an the this that these those some my our your his its their has have had did do does then
    was were is are am be been being 's""".split()
)
_ANYONE = frozenset("x someone somebody something he she it they him her them".split())
_DENIALS = frozenset("no not never nobody nothing cannot".split())
_LINKS = ANY_PREPOSITION | PARTICLES
_WORD = re.compile(r"'s\b|[^\W_]+(?:[-.&][^\W_]+)*(?:(?<=\.\w)\.)?(?:'(?!s\b)\w+)?")
_ID = re.compile(r"[^\s:]*(?::[^\s:]*){1,6}")


class Seed(NamedTuple):
    """Lemmas, with "" where anything will do. With no verb, `patient` is a noun in any slot."""

    verb: str = ""
    agent: str = ""
    patient: str = ""
    particle: str = ""
    preposition: str = ""
    oblique: str = ""
    others: str = ""  # further words that its sentence must have, with spaces between

    @property
    def id(self) -> str:
        """It spells the seed, so it means the same after any rebuild."""
        escaped = (quote(word, safe="") for word in self)
        return ":".join(escaped).rstrip(":") + ":" * (not any(self[1:]))


class Statements(NamedTuple):
    rows: np.ndarray
    slots: np.ndarray  # where each has the seed's noun, or VERB

    @property
    def verbs(self) -> np.ndarray:
        """The rows whose predicate is the seed. The others only have it as a participant."""
        return self.rows[self.slots == VERB]


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def read_seed(store: Store, text: str) -> Seed:
    """Of the ways to read it, the one that most events state."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"A seed is one event, of {MAX_CHARACTERS:,} characters at most.")
    if is_id(text := as_typed(text).strip()):
        return Seed(*map(unquote, text.split(":")))
    text = " ".join(parts_of(text)).lower()
    if is_token_form(text):
        verb, subject, obj, preposition = text.split()
        slots = subject, verb, preposition, obj
        text = " ".join(word for word in slots if word not in (NULL.lower(), UNKNOWN, "null"))
    words = _WORD.findall(text)
    if any(word in _DENIALS or word.endswith("n't") for word in words):
        raise UserError(f'"{text}" is negated. Scripts hold only events that happened.')
    if not (readings := list(dict.fromkeys(_readings(store, words)))):
        raise UserError(f'Cannot read "{text}" as a seed. Give an event or a noun.')
    stated = [len(statements_of(store, each).rows) for each in readings]
    return readings[int(np.argmax(stated))]


def statements_of(store: Store, seed: Seed) -> Statements:
    """What is only alleged or planned states nothing."""
    verb, agent, patient, particle, preposition, oblique = store.codes(seed[:6])
    rows = store.rows_with(verb or patient)
    if not verb:  # "bombing" is also stated by "the bombing of", and "arrests" by "arrested"
        derived = (verb_of(seed.patient, is_listed) or "").partition(" ")
        act, own_particle = store.codes(derived[::2])
        rows = np.union1d(rows, store.rows_with(act))
    events = store.events[rows]

    def has(slot: int, word: int) -> np.ndarray:
        fields = ("lemma", "noun", "name")
        return np.any([events[name][:, slot] == word for name in fields], axis=0) | (word == NONE)

    if verb:
        # The parser takes the "on" of "got on the bus" for a particle or for a preposition.
        is_phrasal = (events["particle"] == preposition) & has(PATIENT, oblique)
        is_phrasal &= preposition != NONE and not (particle or patient)
        is_linked = (events["preposition"] == preposition) | (preposition == NONE)
        is_plain = (events["particle"] == particle) & is_linked & has(OBLIQUE, oblique)
        is_stated = (events["verb"] == verb) & has(AGENT, agent)
        is_stated &= is_phrasal | (is_plain & has(PATIENT, patient))
        slots = np.full(len(rows), VERB)
    else:
        is_named = events["lemma"] == patient
        is_derived = events["is_noun"] & (events["verb"] == act)
        is_stated = is_named.any(axis=1) | (is_derived & (events["particle"] == own_particle))
        slots = np.where(is_named.any(axis=1), is_named.argmax(axis=1), VERB)
    is_stated &= ~events["is_alleged"] & ~events["is_planned"]
    for word in seed.others.split():
        stem = re.compile(rf"(?<!\w){re.escape(word)}(?:e?s)?(?!\w)", re.IGNORECASE)
        for place in np.flatnonzero(is_stated):
            is_stated[place] = bool(stem.search(store.text(events["sentence"][place]) or ""))
    # One statement for each predicate, however many rows it has.
    kept = np.flatnonzero(is_stated)
    kept = kept[np.argsort(slots[kept] != VERB, kind="stable")]  # a noun's own event is kept
    starts = np.where(slots == VERB, events["start"], events["word_start"][range(len(rows)), slots])
    places = np.stack([events["passage"], events["sentence"], starts], axis=1)[kept]
    kept = np.sort(kept[np.unique(places, axis=0, return_index=True)[1]])
    return Statements(rows[kept], slots[kept])


def lemma_of(store: Store, word: str, category: Category) -> str:
    """As the corpus has it, or else as the dictionary does."""
    [code] = store.codes([word])
    if code > NONE and (lemma := store.words[f"as_{category}"][code]):
        return store.word(lemma)
    choices = sorted(lemmas(word, category), key=lambda each: (each == word, each))
    held = zip(choices, store.codes(choices), strict=True)
    return next((each for each, code in held if code > NONE), word)


def _readings(store: Store, words: list[str]) -> Iterator[Seed]:
    """With each word that can be a verb as the verb, the likeliest first, and then as a noun."""
    said = [place for place, word in enumerate(words) if word not in _UNSAID] or range(len(words))
    codes = store.codes(words)

    def verb_share(place: int) -> float:
        verb, noun = store.words[["verb_uses", "noun_uses"]][max(codes[place], NONE)].item()
        if codes[place] > NONE and verb:
            return verb / (verb + noun)
        return 0.01 * is_listed(words[place]) + 0.5 * words[place].endswith("ed")

    places = [p for p in said if words[p] not in _LINKS and words[p] not in _ANYONE]
    for place in sorted(filter(verb_share, places), key=lambda place: -verb_share(place)):
        yield from _with_verb(store, words[:place], words[place], words[place + 1 :])
    # A text with a verb that the corpus lacks must not pass for its last noun.
    if places and (len(places) == 1 or max(map(verb_share, places[:-1])) < 0.5):
        noun, others = _head(store, words)
        if noun and not (places[1:] and verb_share(places[-1]) >= 0.5):
            yield Seed(patient=noun, others=" ".join(others))


def _with_verb(store: Store, before: list[str], form: str, after: list[str]) -> Iterator[Seed]:
    is_passive = not _PASSIVE.isdisjoint(before[-2:]) and not form.endswith("ing")
    subject, others = _head(store, [word for word in before if word not in _PASSIVE])
    phrases: list[list[str]] = [[""]]  # each opens with its preposition
    for word in after:
        if word in _LINKS and not (word == "of" and phrases[-1][1:]):
            phrases.append([])
        phrases[-1].append(word)
    heads = []
    for link, *rest in phrases:
        head, more = _head(store, rest)
        others += more
        heads.append((link, head, bool(rest)))
    (_, obj, has_object), *linked = heads
    seed = Seed(lemma_of(store, form, "verb"), subject, obj)
    by = next((each for each in linked if each[0] == "by"), None)
    is_passive |= bool(by) and not has_object and not form.endswith("ing")
    if by and is_passive:
        linked.remove(by)
    if is_passive:
        seed = seed._replace(agent=by[1] if by else "", patient=subject, oblique=obj)
    if linked and not linked[0][2]:
        seed = seed._replace(particle=linked.pop(0)[0])
    choices = [(seed, linked)]
    if linked[1:] and not (seed.particle or has_object):  # "picked up the book at the desk"
        choices.append((seed._replace(particle=linked[0][0], patient=linked[0][1]), linked[1:]))
    for each, rest_linked in choices:
        if rest_linked:
            each = each._replace(preposition=rest_linked[0][0], oblique=rest_linked[0][1])
        unplaced = [*others, *(head for _, head, _ in rest_linked[1:] if head)]
        yield (each := each._replace(others=" ".join(unplaced)))
        if subject and not (is_passive or has_object) and form != each.verb:  # "man arrested"
            yield each._replace(agent="", patient=subject)


def _head(store: Store, phrase: list[str]) -> tuple[str, list[str]]:
    """A noun phrase's head, and its other words."""
    words = [word for word in phrase if word not in _UNSAID and word not in _ANYONE]
    end = next((place for place, word in enumerate(words) if word in _LINKS), len(words))
    nouns = [w for w in words[:end] if not w.endswith("ly") or is_listed(w, "noun")]
    others = [word for word in words if word not in _LINKS and [word] != nouns[-1:]]
    return lemma_of(store, nouns[-1], "noun") if nouns else "", others
