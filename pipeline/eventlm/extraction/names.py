"""Proper names: their words, their head, and whether they are a person's."""

from typing import NamedTuple

from eventlm.extraction.tree import Word
from eventlm.lexicon.nouns import (
    FEMALE_NAMES,
    HONORIFICS,
    MALE_NAMES,
    Animacy,
    Gender,
    animacy_of,
    gender_of,
    is_title,
)

_COMPANY_SUFFIXES = frozenset(
    "inc incorporated corp co ltd limited llc llp lp plc gmbh ag sa s.a nv n.v pty".split()
)
_SUFFIXES = _COMPANY_SUFFIXES | frozenset("jr sr ii iii iv esq phd".split())
_PLACE_WORDS = frozenset(
    """north south east west new san los saint st. lake mount fort city county state states kingdom
    republic island islands river street road avenue square park valley bay sea ocean airport
    hospital museum hotel center centre act bill award prize war day times post news""".split()
)
_PLACES = frozenset(
    """afghanistan africa america argentina asia australia austria bangladesh belgium brazil britain
    canada chile china colombia cuba denmark egypt england europe finland france germany greece
    india indonesia iran iraq ireland israel italy japan kenya korea lebanon libya malaysia mexico
    netherlands nigeria norway pakistan palestine philippines poland portugal qatar russia scotland
    somalia spain sudan sweden switzerland syria taiwan thailand turkey ukraine venezuela vietnam
    wales yemen beijing berlin london moscow paris rome tehran tokyo california florida texas
    earth""".split()
)
_LOCATIVES = frozenset("in at near across throughout outside inside into".split())


class Name(NamedTuple):
    words: tuple[str, ...]  # without titles or suffixes
    title: str | None = None  # a common noun for its bearer: "senator"
    animacy: Animacy | None = None
    gender: Gender | None = None


def name_head(word: Word) -> Word:
    """The word itself, unless it is a suffix: "Orbit Systems Inc." gives "Systems"."""
    if not _is_suffix(word):
        return word
    before = [each for each in word.find("compound", "nmod") if not _is_suffix(each)]
    return before[-1] if before else word


def name_of(word: Word) -> Name:
    parts = _parts(word)
    named = [part for part in parts if not _is_suffix(part)] or parts
    titles = [i for i, part in enumerate(named[:-1]) if _is_title(part, named[i + 1 :])]
    own = named[titles[-1] + 1 :] if titles else named
    words = tuple(part.surface for part in own if part.is_name or part is own[-1])
    last = words[-1]
    if any(part.text.rstrip(".") in _COMPANY_SUFFIXES for part in parts[1:]):
        return Name(words, "company", "group")
    if animacy_of(last) == "group" and not _gender_of_first_name(words[0]):
        return Name(words, last, "group")
    gender = _gender_of_first_name(words[0])
    if titles and last not in _PLACE_WORDS:
        title = named[titles[-1]].lemma
        is_honorific = title.endswith(".") or title in HONORIFICS
        return Name(words, None if is_honorific else title, "person", gender_of(title) or gender)
    if is_title(last) and not gender:
        return Name(words, last, "person", gender_of(last))
    if last in _PLACES or words[0] in _PLACE_WORDS or (last in _PLACE_WORDS and len(words) > 1):
        return Name(words, None, "thing")
    if word.first("det") or (own[-1].written.isupper() and len(last) <= 5):
        return Name(words, None, "group")
    if gender:
        return Name(words, None, "person", gender)
    is_placed = word.dep == "pobj" and word.head and word.head.text in _LOCATIVES
    return Name(words, None, "thing" if is_placed else None)


def _parts(word: Word) -> list[Word]:
    found = [word]
    for part in found:
        found += [each for each in part.find("compound") if each.index < part.index]
    distinct = {part.span: part for part in reversed(found)}  # a hyphenated word counts once
    return sorted(distinct.values(), key=lambda part: part.index)


def _is_suffix(word: Word) -> bool:
    return word.text.rstrip(".") in _SUFFIXES and word.written[0].isupper()


def _is_title(word: Word, rest: list[Word]) -> bool:
    if is_title(word.lemma):
        return True
    # "Baker" may be a name; but in lower case, or before a first name, it is a job.
    is_job = not word.is_name or bool(_gender_of_first_name(rest[0].text))
    return is_job and animacy_of(word.lemma) == "person" and not _gender_of_first_name(word.text)


def _gender_of_first_name(word: str) -> Gender | None:
    return "male" if word in MALE_NAMES else "female" if word in FEMALE_NAMES else None
