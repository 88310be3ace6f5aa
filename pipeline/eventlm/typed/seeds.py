"""Reading a script's seed. The corpus's own words tell its verb, so a query loads no parser."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN
from eventlm.lexicon.inflections import Category, is_listed, listed_lemma
from eventlm.lexicon.prepositions import ANY_PREPOSITION, PARTICLES
from eventlm.typed.short_forms import as_typed, is_token_form, parts_of

MAX_CHARACTERS = 1000
_PASSIVE = frozenset("was were is are am be been being got get gets".split())
_UNSAID = frozenset(
    """a an the this that these those some my our your his its their has have had did do does then
    was were is are am be been being 's allegedly""".split()
)
_ANYONE = frozenset("x someone somebody something he she it they him her them".split())
_DENIALS = frozenset("no not never nobody nothing cannot".split())
_LINKS = ANY_PREPOSITION | PARTICLES
_WORD = re.compile(r"'s\b|[^\W_]+(?:[-.&][^\W_]+)*(?:(?<=\.\w)\.)?(?:'(?!s\b)\w+)?")
_ID = re.compile(r"[^\s:]*(?::[^\s:]*){1,6}")


class Usage(NamedTuple):
    """A word's lemma as a verb and as a noun, and how often a corpus has it as each."""

    verb: str
    noun: str
    verb_uses: int
    noun_uses: int


Usages = Callable[[str], Usage | None]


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

    @property
    def words(self) -> list[str]:
        """Those that say what it is about."""
        return " ".join([self.verb, self.agent, self.patient, self.oblique, self.others]).split()

    def __str__(self) -> str:
        return " ".join(
            filter(
                None,
                (
                    self.others,
                    self.agent,
                    self.verb,
                    self.particle,
                    self.patient,
                    self.preposition,
                    self.oblique,
                ),
            )
        )


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def readings_of(text: str, usage: Usages, verb: str = "") -> dict[Seed, str]:
    """The ways to read it, the likeliest first, each with its verb as it was typed.

    `verb` is the word that must be its verb, if the user has said.
    """
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"A seed is one event, of {MAX_CHARACTERS:,} characters at most.")
    if is_id(text := as_typed(text).strip()):
        return {Seed(*map(unquote, text.split(":"))): ""}
    text = " ".join(parts_of(text)).lower()
    if is_token_form(text) and _verb_share(text.split()[0], usage) > _verb_share(
        text.split()[1], usage
    ):
        form, subject, obj, preposition = text.split()
        slots = subject, form, preposition, obj
        text = " ".join(word for word in slots if word not in (NULL.lower(), UNKNOWN, "null"))
    words = _WORD.findall(text)
    if any(word in _DENIALS or word.endswith("n't") for word in words):
        raise UserError(f'"{text}" is negated. Scripts hold only events that happened.')
    readings: dict[Seed, str] = {}
    for seed, form in _readings(words, usage, verb):
        readings.setdefault(seed, form)
    if not readings:
        raise UserError(f'Cannot read "{text}" as a seed. Give an event or a noun.')
    return readings


def lemma_of(word: str, category: Category, usage: Usages) -> str:
    """As the corpus has it, or else as the dictionary does."""
    known = usage(word)
    return getattr(known, category) if known else listed_lemma(word, category)


def _verb_share(word: str, usage: Usages) -> float:
    """How often it is a verb. For a word that the corpus lacks, a guess from the dictionary."""
    if (known := usage(word)) and known.verb_uses:
        return known.verb_uses / (known.verb_uses + known.noun_uses)
    is_inflected = word.endswith("ed") or not (is_listed(word, "noun") or known)
    return 0.01 * is_listed(word) + 0.5 * (
        is_inflected and (is_listed(word) or word.endswith("ed"))
    )


def _readings(words: list[str], usage: Usages, verb: str) -> Iterator[tuple[Seed, str]]:
    """With each word that can be a verb as the verb, and then as a noun phrase."""
    said = [place for place, word in enumerate(words) if word not in _UNSAID] or range(len(words))
    shares = {n: _verb_share(words[n], usage) for n in said if words[n] not in _LINKS | _ANYONE}
    if verb in words:
        shares = {words.index(verb): 1.0}
    for place in sorted(filter(shares.get, shares), key=lambda place: -shares[place]):
        for seed in _with_verb(words[:place], words[place], words[place + 1 :], usage):
            yield seed, words[place]
    noun, others = _head(words, usage)
    # "Forced landing" is a noun phrase, but not "he forced it" or "pilot forced landing".
    has_subject = any(shares.get(place, 0) >= 0.5 for place in said[1:-1])
    if noun and not (verb or has_subject):
        yield Seed(patient=noun, others=" ".join(others)), ""


def _with_verb(before: list[str], form: str, after: list[str], usage: Usages) -> Iterator[Seed]:
    is_passive = not _PASSIVE.isdisjoint(before[-2:]) and not form.endswith("ing")
    subject, others = _head([word for word in before if word not in _PASSIVE], usage)
    phrases: list[list[str]] = [[""]]  # each opens with its preposition
    for word in after:
        if word in _LINKS and not (word == "of" and phrases[-1][1:]):
            phrases.append([])
        phrases[-1].append(word)
    heads = []
    for link, *rest in phrases:
        head, more = _head(rest, usage)
        others += more
        heads.append((link, head, bool(rest)))
    (_, obj, has_object), *linked = heads
    seed = Seed(lemma_of(form, "verb", usage), subject, obj)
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


def _head(phrase: list[str], usage: Usages) -> tuple[str, list[str]]:
    """A noun phrase's head, and its other words."""
    words = [word for word in phrase if word not in _UNSAID and word not in _ANYONE]
    end = next((place for place, word in enumerate(words) if word in _LINKS), len(words))
    nouns = [w for w in words[:end] if not w.endswith("ly") or is_listed(w, "noun")]
    nouns = [word for word in nouns if not word.isdecimal()] or nouns  # "employee #1"
    others = [word for word in words if word not in _LINKS and [word] != nouns[-1:]]
    return lemma_of(nouns[-1], "noun", usage) if nouns else "", others
