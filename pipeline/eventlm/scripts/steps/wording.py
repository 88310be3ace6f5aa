"""A step in words: its commonest verb, with the participants that most of its mentions have."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from eventlm.lexicon.inflections import past_of
from eventlm.lexicon.nouns import OBJECT_FORMS
from eventlm.lexicon.stative import LIGHT
from eventlm.scripts.index.events import AGENT, COMPLEMENT, PATIENT
from eventlm.scripts.roles import MIN_NOUN_SHARE, UNNAMED, Role, unnamed
from eventlm.scripts.steps.matching import NONE

T = TypeVar("T", str, int)
_PLURAL = re.compile("we|you|they|people|police|children|(wo)?men|.*[^isu]s")


class Mention(NamedTuple):
    event: int
    verb: str
    particle: str
    form: str
    line: int
    is_passive: bool
    is_alleged: bool
    is_noun: bool

    @property
    def predicate(self) -> str:
        return f"{self.verb} {self.particle}".strip()


class Filler(NamedTuple):
    event: int
    slot: str
    word: str
    lemma: str
    noun: str
    label: str
    is_animate: bool
    role: int = NONE


class Part(NamedTuple):
    text: str
    role: int | None = None
    slot: str | None = None  # None for the verb's words and for a preposition


class Wording(NamedTuple):
    lemma: str
    paraphrases: list[str]
    subject: Part | None  # an order has none
    rest: list[Part]

    @property
    def parts(self) -> list[Part]:
        return [self.subject, *self.rest] if self.subject else self.rest

    @property
    def phrase(self) -> str:
        return " ".join(part.text for part in self.parts)


def wording_of(events: pd.DataFrame, cast: pd.DataFrame, roles: Sequence[Role] = ()) -> Wording:
    """`cast` has these events' participants, and may have others."""
    mentions = _rows(events.reset_index(names="event"), Mention)
    lemma, *paraphrases = by_count(each.predicate for each in mentions)
    mentions = [each for each in mentions if each.predicate == lemma]
    filling: dict[str, list[Filler]] = {}
    for filler in _rows(cast[cast.event.isin([each.event for each in mentions])], Filler):
        filling.setdefault(filler.slot, []).append(filler)
    filled = {slot: len({each.event for each in own}) for slot, own in sorted(filling.items())}
    usual = {slot for slot, count in filled.items() if 2 * count > len(mentions)}
    is_passive = PATIENT in usual and _most(each.is_passive for each in mentions)
    subject_slot = PATIENT if is_passive else AGENT
    used: set[str | int | None] = set()

    def part(slot: str) -> Part:
        text, role = _participant(filling[slot], roles)
        if text in used or role in used:  # one participant seldom has two slots
            text, role = unnamed(_most(each.is_animate for each in filling[slot])), None
        used.update({text, role} - {None, *UNNAMED})
        return Part(
            text if slot == subject_slot else OBJECT_FORMS.get(text.lower(), text), role, slot
        )

    subject = part(subject_slot) if subject_slot in usual else None
    if not subject and not _most(each.form == each.verb and not each.is_noun for each in mentions):
        subject = Part("someone")
    words = ["allegedly"] * _most(each.is_alleged for each in mentions)
    words += [_form(mentions, is_passive, bool(subject)), *lemma.split()[1:]]
    if subject and is_passive:
        words.insert(0, "were" if _PLURAL.fullmatch(subject.text) else "was")
    rest = [Part(" ".join(words))]
    if PATIENT in usual and not is_passive:
        rest.append(part(PATIENT))
    # After an object, "of" is the end of "out of", and reads wrongly alone.
    if others := [slot for slot in filled if slot not in (AGENT, PATIENT, "of" * (len(rest) > 1))]:
        slot = max(others, key=filled.__getitem__)
        is_needed = lemma in LIGHT and len(rest) == 1  # "went" says nothing without "to salon"
        if (slot in usual or is_needed) and (oblique := part(slot)).text not in UNNAMED:
            rest += [oblique] if slot == COMPLEMENT else [Part(slot), oblique]
    return Wording(lemma, paraphrases, subject, rest)


def names_of(wordings: Sequence[Wording], private: set[str]) -> list[str]:
    """Short and distinct: "fell from ladder", with its subject only where two steps need it.

    A name goes into files that are shared, so it has none of the `private` words.
    """

    def joined(parts: list[Part]) -> str:
        return " ".join(part.text for part in parts if part.text not in {*UNNAMED, *private})

    short = [re.sub("^(was|were) ", "", joined(each.rest)) for each in wordings]
    names: list[str] = []
    for name, wording in zip(short, wordings, strict=True):
        base = name = name if short.count(name) == 1 else joined(wording.parts)
        for number in range(2, len(wordings) + 1):
            name = f"{base} ({number})" if name in names else name
        names.append(name)
    return names


def by_count(words: Iterable[T]) -> list[T]:
    """The commonest first, and then by the alphabet."""
    counts = Counter(words.tolist() if isinstance(words, pd.Series) else words)
    return sorted(counts, key=lambda word: (-counts[word], word))


def _most(marks: Iterable[bool]) -> bool:
    counts = Counter(marks)
    return counts[True] > counts[False]


def _rows(table: pd.DataFrame, kind: Any) -> list[Any]:
    """As named tuples, since a step has few rows and pandas is slow on those."""
    columns = (table[name].tolist() for name in kind._fields if name in table)
    return [kind(*row) for row in zip(*columns, strict=True)]


def _participant(fillers: list[Filler], roles: Sequence[Role]) -> tuple[str, int | None]:
    """The word that most have. Else a person is known by their role, and a thing by its noun."""
    role: int | None = by_count(each.role for each in fillers)[0]
    if not roles or role == NONE or not _most(each.role == role for each in fillers):
        role = None
    fillers = [each for each in fillers if role in (None, each.role)]
    is_animate = _most(each.is_animate for each in fillers)
    label = next(iter(by_count(each.label for each in fillers if each.label)), None)
    own = [each for each in fillers if each.label == label]
    if role is not None and is_animate and 2 * len(own) <= len(fillers):
        return roles[role].name, role
    least = MIN_NOUN_SHARE if any(each.noun == label for each in own) else 0.5
    if label is None or len(own) <= least * len(fillers):
        return unnamed(is_animate), role
    return next(iter(by_count(each.word for each in own if each.lemma == label)), label), role


def _form(mentions: list[Mention], is_passive: bool, has_subject: bool) -> str:
    """The past as the evidence spells it, since "lay" and "lied" are two verbs' pasts."""
    lemma, written = mentions[0].verb, by_count(each.form for each in mentions)
    pasts = past_of(lemma, participle=is_passive)
    # An order stays one, and a ready-made event has no lemma to inflect.
    if (not has_subject and written[0] == lemma) or all(each.line < 0 for each in mentions):
        return written[0]
    regular = [form for form in written if form.endswith("ed") and form != lemma]
    attested = [form for form in written if form in pasts] or regular * pasts[0].endswith("ed")
    return [*attested, *pasts][0]
