"""Ordinary letter case for text in capitals, in lower case, or cased as a headline.

The parser learnt from ordinary case. Offsets do not move, and no other text is consulted.
"""

import re
from itertools import pairwise

from eventlm.lexicon.nouns import FEMALE_NAMES, HONORIFICS, MALE_NAMES
from eventlm.lexicon.wordnet import Lexicon

MAX_HEADLINE_WORDS = 20
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|\w+(?:'t\b)?", re.IGNORECASE)
_LETTERS = re.compile(r"\b[^\W\d_]{2,}\b")
_CAPITALS = re.compile(r"[A-Z](?<!\w.)(?=[^a-z]{5})[^a-z]*(?![a-z])\b")
_HAS_CAPITAL = re.compile(r"\b(?!I\b|XX)\w*[A-Z]")
_OPENING = re.compile(r"""(\w*)[.!?]+["')\]]*\s+["'(\[]*$|(?:^|[:,] ")\W*$""")
_ABBREVIATIONS = frozenset("vs etc approx inc corp co ltd jr sr no ft lbs".split())
_LOWER_CASE = frozenset("a a.m. p.m. e.g. i.e.".split())
_SMALL_WORDS = frozenset("with from into over after amid about than that".split())
_BEFORE_A_SURNAME = HONORIFICS | FEMALE_NAMES | MALE_NAMES


def truecased(text: str, lexicon: Lexicon) -> str:
    """Only what opens a sentence, and what is known or likely to be a name, keeps a capital."""
    words = [word for span in _uncased_spans(text, lexicon) for word in _WORD.finditer(text, *span)]
    if not words:
        return text
    letters, surnames = list(text), _surnames(words, lexicon)
    for word in words:
        cased = _in_a_sentence(word, lexicon)
        if cased in surnames or _opens_sentence(text, word.start()):
            cased = cased[0].upper() + cased[1:]
        if len(cased) == len(word[0]):  # a few letters become two in the other case
            letters[word.start() : word.end()] = cased
    return "".join(letters)


def _uncased_spans(text: str, lexicon: Lexicon) -> list[tuple[int, int]]:
    """The stretches whose letter case does not tell names from other words."""
    if text.isupper() or not _HAS_CAPITAL.search(text) or _is_headline(text):
        return [(0, len(text))]
    return [run.span() for run in _CAPITALS.finditer(text) if _is_prose(run[0], lexicon)]


def _is_prose(capitals: str, lexicon: Lexicon) -> bool:
    """Mostly common words, as opposed to a run of acronyms or codes."""
    words = _LETTERS.findall(capitals.lower())
    return sum(map(lexicon.is_common, words)) >= max(2, len(words) / 2)


def _is_headline(text: str) -> bool:
    if text.count(" ") >= MAX_HEADLINE_WORDS:
        return False
    main = [word for word in _LETTERS.findall(text) if len(word) > 3 and word not in _SMALL_WORDS]
    return len(main) > 1 and all(word[0].isupper() for word in main)


def _surnames(words: list[re.Match[str]], lexicon: Lexicon) -> set[str]:
    """Nouns that follow a first name or an honorific: the "baker" of "ann baker"."""
    pairs = (
        (a[0].lower(), b[0].lower(), a.string[a.end() : b.start()]) for a, b in pairwise(words)
    )
    return {
        second
        for first, second, gap in pairs
        if first in _BEFORE_A_SURNAME
        and gap == (". " if first in HONORIFICS and "." in gap else " ")
        and (first in HONORIFICS or not lexicon.is_base(first, "verb"))
        and lexicon.is_base(second, "noun")
        and lexicon.lemma(second, "VBD") == second not in lexicon.stop_words
    }


def _in_a_sentence(word: re.Match[str], lexicon: Lexicon) -> str:
    lower, before = word[0].lower(), word.string[max(word.start() - 4, 0) : word.start()].lower()
    is_clitic = before.endswith("'") and before[-2:-1].isalnum() and len(lower) < 3  # she'll
    if is_clitic or lower[0].isdigit() or lower in _LOWER_CASE or "'" in lower:
        return lower
    if not lower.isalpha() or len(lower) == 1 or (lower == "us" and before == "the "):
        return lower.upper()
    if lower in HONORIFICS - {"miss"}:
        return lower.capitalize()
    return lower if lexicon.is_common(lower) else lexicon.as_name(lower)


def _opens_sentence(text: str, place: int) -> bool:
    if not (opening := _OPENING.search(text, max(place - 12, 0), place)):
        return False
    last = (opening[1] or "").lower()
    return last not in _ABBREVIATIONS and not (len(last) == 1 and last.isalpha())
