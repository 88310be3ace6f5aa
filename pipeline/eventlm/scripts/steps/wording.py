"""A step in words: its commonest verb, with the participants that most of its mentions have."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from eventlm.lexicon.inflections import past_of
from eventlm.lexicon.stative import LIGHT
from eventlm.scripts.index.events import AGENT, COMPLEMENT, PATIENT
from eventlm.scripts.roles import MIN_NOUN_SHARE, NARRATORS, UNNAMED, Role, unnamed

_PLURAL = re.compile("we|you|they|people|police|children|(wo)?men|.*[^isu]s")
_AS_OBJECT = {"I": "me", "we": "us"}


class Part(NamedTuple):
    text: str
    role: int | None = None
    slot: str | None = None  # None for the verb's words and for a preposition


class Wording(NamedTuple):
    lemma: str
    paraphrases: list[str]
    subject: Part | None  # an order or a log's entry has none
    rest: list[Part]

    @property
    def parts(self) -> list[Part]:
        return [self.subject, *self.rest] if self.subject else self.rest

    @property
    def phrase(self) -> str:
        return " ".join(part.text for part in self.parts)


def wording_of(events: pd.DataFrame, cast: pd.DataFrame, roles: Sequence[Role] = ()) -> Wording:
    """`cast` has these events' participants. Without roles, a word needs most of the events."""
    predicates = (events.verb + " " + events.particle).str.strip()
    lemma, *paraphrases = by_count(predicates)
    own = events[predicates == lemma]
    cast = cast[cast.event.isin(own.index)]
    filled = cast.drop_duplicates(["event", "slot"]).slot.value_counts() / len(own)
    slots = [slot for slot in by_count(cast.slot) if filled[slot] > 0.5]
    is_passive = PATIENT in slots and own.is_passive.mean() > 0.5

    subject_slot = PATIENT if is_passive else AGENT

    used: set[str | int | None] = set()

    def part(slot: str) -> Part:
        text, role, _ = _participant(cast[cast.slot == slot], roles)
        if text in used or role in used:  # one participant seldom has two slots
            text, role = unnamed(cast[cast.slot == slot]), None
        used.update({text, role} - {None, *UNNAMED})
        return Part(text if slot == subject_slot else _AS_OBJECT.get(text, text), role, slot)

    subject = part(subject_slot) if subject_slot in slots else None
    if not subject and own.is_noun.mean() > 0.5:
        subject = Part("someone")
    words = ["allegedly"] * bool(own.is_alleged.mean() > 0.5)
    words += [_form(own, is_passive, bool(subject)), *lemma.split()[1:]]
    if subject and is_passive:
        words.insert(0, "were" if _PLURAL.fullmatch(subject.text) else "was")
    rest = [Part(" ".join(words))]
    if PATIENT in slots and not is_passive:
        rest.append(part(PATIENT))
    for slot in by_count(cast.slot[~cast.slot.isin([AGENT, PATIENT])])[:1]:
        is_needed = lemma in LIGHT and len(rest) == 1  # "went" says nothing without "to salon"
        if (slot in slots or is_needed) and (oblique := part(slot)).text not in UNNAMED:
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


def by_count(words: pd.Series) -> list[str]:
    """The commonest first, and then by the alphabet."""
    counts = Counter(words.tolist())
    return sorted(counts, key=lambda word: (-counts[word], word))


def _participant(cast: pd.DataFrame, roles: Sequence[Role]) -> Part:
    """The word that most have, or else the name of the role that most fill."""
    role = int(by_count(cast.role)[0]) if roles else -1
    has_role = role >= 0 and (cast.role == role).mean() > 0.5
    is_someone = has_role and cast.is_animate.mean() > 0.5
    labels = cast.label[cast.label != ""]
    label = by_count(labels)[0] if len(labels) else ""
    share = (labels == label).sum() / len(cast)
    # A person is known by their role, and a thing by its commonest noun.
    if share > 0.5 or (not is_someone and share > MIN_NOUN_SHARE and (cast.noun == label).any()):
        written = cast.word[(cast.lemma == label) & (cast.label == label)]
        text = label if label in NARRATORS.values() or not len(written) else by_count(written)[0]
    elif is_someone:
        text = roles[role].name
    else:
        text = unnamed(cast)
    return Part(text, role if has_role else None)


def _form(events: pd.DataFrame, is_passive: bool, has_subject: bool) -> str:
    """The past as the evidence spells it, since "lay" and "lied" are two verbs' pasts."""
    lemma, written = events.verb.iloc[0], by_count(events.form)
    pasts = past_of(lemma, participle=is_passive)
    # An order stays one, and a ready-made event has no lemma to inflect.
    if (not has_subject and written[0] == lemma) or (events.line < 0).all():
        return written[0]
    is_regular = pasts[0].endswith("ed")
    return next(
        (f for f in written if f in pasts or (is_regular and f.endswith("ed") and f != lemma)),
        pasts[0],
    )
