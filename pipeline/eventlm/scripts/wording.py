"""A step in words. A word is in its phrase only if most of its events have that word."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from eventlm.lexicon.inflections import past_of
from eventlm.scripts.frames import VAGUE
from eventlm.scripts.store import (
    AGENT,
    ANIMATE,
    NONE,
    NOWHERE,
    OBLIQUE,
    PATIENT,
    PERSON,
    TENSES,
    UNKNOWN,
    Store,
)

_PASTS = [TENSES.index(tense) for tense in ("past_perfect", "past", "present_perfect")]
_PLURAL = re.compile("we|you|they|people|police|children|(wo)?men|.*[^isu]s")
_VAGUE = frozenset(["he", "she", "it", "they", *VAGUE])
_ANY = ("someone", "something")
_SHOWN = {"i": "I"}


class Wording(NamedTuple):
    lemma: str
    paraphrases: list[str]
    parts: list[tuple[str, int | None]]  # each with its slot, or None for the predicate's words

    @property
    def phrase(self) -> str:
        return " ".join(text for text, _ in self.parts)


def wording_of(store: Store, events: np.ndarray, only: dict[int, str] | None = None) -> Wording:
    """With `only`, each slot has the lemma that is given for it, or no word."""

    def word(slot: int) -> str:
        if only is None or not only[slot]:
            return participant(store, events, slot, is_vague=only is not None)
        own = events[events["lemma"][:, slot] == store.codes([only[slot]])[0]]
        written = store.word(commonest(own["written"][:, slot])) or only[slot]
        return _SHOWN.get(written, written)

    predicates = Counter(zip(events["verb"].tolist(), events["particle"].tolist(), strict=True))
    lemma, *paraphrases = (
        " ".join(map(store.word, filter(None, each))) for each, _ in predicates.most_common()
    )
    verb, particle = predicates.most_common(1)[0][0]
    own = events[(events["verb"] == verb) & (events["particle"] == particle)]
    is_filled = (own["lemma"] != NONE).mean(axis=0) > 0.5
    is_passive = is_filled[PATIENT] and (not is_filled[AGENT] or own["is_passive"].mean() > 0.5)
    subject = word(PATIENT if is_passive else AGENT)
    words = ["allegedly"] * bool(events["is_alleged"][0]) + [_form(store, own, is_passive)]
    if is_passive:
        words.insert(0, "were" if _PLURAL.fullmatch(subject) else "was")
    words += [store.word(particle)] * bool(particle)
    parts: list[tuple[str, int | None]] = [
        (subject, PATIENT if is_passive else AGENT),
        (" ".join(words), None),
    ]
    if is_filled[PATIENT] and not is_passive:
        parts.append((word(PATIENT), PATIENT))
    preposition, count = Counter(own["preposition"].tolist()).most_common(1)[0]
    if preposition and count > (len(own) / 2 if only is None else len(own) - 1):
        oblique = word(OBLIQUE)
        if oblique not in _ANY or (len(parts) == 2 and not is_passive):
            parts += [(store.word(preposition), None), (oblique, OBLIQUE)]
    elif (
        not preposition and is_filled[OBLIQUE] and word(OBLIQUE) not in _ANY
    ):  # "was elected mayor"
        parts.append((word(OBLIQUE), OBLIQUE))
    return Wording(lemma, paraphrases, parts)


def agreeing(store: Store, events: np.ndarray) -> np.ndarray:
    """Marks those that their phrase is true of: "veered to left" is not of a veer to the right."""
    is_kept = np.ones(len(events), bool)
    for text, slot in wording_of(store, events).parts:
        if slot is not None and text not in _ANY:
            lemmas, nouns = events["lemma"][:, slot], events["noun"][:, slot]
            is_kept &= (
                (nouns == NONE) | (nouns == commonest(lemmas)) | (lemmas == commonest(lemmas))
            )
    return is_kept


def participant(store: Store, events: np.ndarray, slot: int, is_vague: bool) -> str:
    lemmas = events["lemma"][:, slot]
    lemma = commonest(lemmas)
    is_vague |= not lemma or store.word(lemma) in _VAGUE
    if not is_vague and (lemmas == lemma).mean() > 0.5:
        written = store.word(commonest(events["written"][lemmas == lemma, slot]))
        return _SHOWN.get(written, written)
    animacies = events["animacy"][lemmas != NONE, slot]
    is_person = np.isin(animacies, [PERSON, ANIMATE] + [UNKNOWN] * (slot != OBLIQUE))
    return "someone" if 2 * is_person.sum() >= len(animacies) else "something"


def commonest(codes: np.ndarray) -> int:
    return Counter(codes.tolist()).most_common(1)[0][0] if len(codes) else NONE


def _form(store: Store, events: np.ndarray, is_passive: bool) -> str:
    """The past as the evidence spells it, since "lay" and "lied" are two verbs' pasts."""
    is_simple = (events["tense"] == TENSES.index("past")) & ~events["is_passive"]
    is_participle = events["is_passive"] | (np.isin(events["tense"], _PASTS) & ~is_simple)
    forms = events["form"][is_participle if is_passive else is_simple]
    lemma = store.word(events["verb"][0])
    pasts = past_of(lemma, participle=is_passive)
    written = [store.word(form) for form, _ in Counter(forms.tolist()).most_common()]
    if held := [form for form in written if form in pasts or form.endswith("ed")]:
        return held[0]
    usual = store.word(commonest(events["form"]))
    if is_passive:
        return pasts[0]
    # An instruction stays one, and a ready-made event has no lemma to inflect.
    is_as_written = (events["word_start"][:, AGENT] == NOWHERE).all()
    if is_as_written or len(pasts) > 1:
        return f"was {usual}" if usual.endswith("ing") and usual != lemma else usual
    return pasts[0]
