"""Which words are forms of one another, with no parser."""

import csv
import gzip
import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import Literal

Category = Literal["verb", "noun"]

_REGULAR = re.compile(r"(.{2,}?)(ing|ed|es|(?<!s)s)")


@lru_cache(200_000)
def lemmas(word: str, category: Category = "verb") -> frozenset[str]:
    """Every possible lemma of the word: "found" gives "find" and "found"."""
    if listed := _table().get((word, category)):
        return frozenset(listed.split("/"))
    if not (regular := _REGULAR.fullmatch(word)):
        return frozenset([word])
    stem = regular[1]
    undoubled, with_y = re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)
    return frozenset([word, stem, f"{stem}e", undoubled, with_y])


def listed_lemma(word: str, category: Category) -> str:
    """One lemma, by the dictionary. A word that it lacks is its own."""
    choices = lemmas(word, category) if is_listed(word, category) else [word]
    return min(choices, key=lambda each: (each == word, each))


def forms_of(word: str) -> set[str]:
    """Every inflection that the dictionary has of this word, as a verb or a noun."""
    return {
        form
        for kind in ("verb", "noun")
        for lemma in lemmas(word, kind)
        for form in _forms().get(lemma, ())
    }


@cache
def _forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for (word, _), listed in _table().items():
        for lemma in listed.split("/"):
            forms.setdefault(lemma, []).append(word)
    return forms


def is_listed(word: str, category: Category = "verb") -> bool:
    """Whether the dictionary has it. It has no pronouns, and few names."""
    return (word, category) in _table()


def is_word(word: str) -> bool:
    return any((word, kind) in _table() for kind in ("noun", "verb", "adj", "adv"))


def listed_words(category: Category) -> list[str]:
    """Every form in the dictionary, but for names and compounds."""
    return [w for w, kind in _table() if kind == category and w.isalpha() and w.islower()]


def can_head_a_clause(word: str) -> bool:
    """Whether it can be a main verb. The verb slot also holds "-ing" forms and appositive nouns."""
    return is_listed(word) and (word in lemmas(word) or not word.endswith("ing"))


def table_path(name: str) -> str:
    """One of LemmInflect's tables. They are read as files, because importing it imports spaCy."""
    return str(distribution("lemminflect").locate_file(f"lemminflect/resources/{name}.csv.gz"))


@cache
def _table() -> dict[tuple[str, str], str]:
    with gzip.open(table_path("lemma_lu"), "rt", encoding="utf-8", newline="") as rows:
        return {(word, category): listed for word, category, listed in csv.reader(rows)}


def past_of(lemma: str, participle: bool = False) -> list[str]:
    """The past forms: several if spellings ("dreamt") or senses ("lay", "lied") differ."""
    past, perfect = _pasts().get(lemma) or (f"{lemma.removesuffix('e')}ed", "")
    return ((participle and perfect) or past).split("/")


@cache
def _pasts() -> dict[str, tuple[str, str]]:
    with gzip.open(table_path("infl_lu"), "rt", encoding="utf-8", newline="") as rows:
        return {row[0]: (row[2], row[3]) for row in csv.reader(rows) if row[1] == "verb" and row[2]}
