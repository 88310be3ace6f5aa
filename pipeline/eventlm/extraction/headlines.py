"""Headlines, which a parser trained on prose reads as one long name, parsed again as prose."""

from itertools import pairwise

from eventlm.extraction.tree import Reparse, Word
from eventlm.lexicon.wordnet import Lexicon

MAX_HEADLINE_WORDS = 20
_STOPS = frozenset(".!?")
_OPENS_A_NOUN_PHRASE = frozenset("NN NNS NNP NNPS JJ VB VBP VBZ".split())
_COMPLEMENTS = ("dobj", "ccomp", "attr", "acomp")
_UNMARKED_PLURALS = frozenset("police people men women children staff".split())


def is_headline(words: list[Word]) -> bool:
    """A short text with its main words in capitals, or with no closing mark and no clause."""
    if not 2 <= len(words) <= MAX_HEADLINE_WORDS or any(w.text in _STOPS for w in words[:-1]):
        return False
    return _is_capitalised(words) or (words[-1].text.isalnum() and not main_verb(words))


def parse_headline(words: list[Word], reparse: Reparse, lexicon: Lexicon) -> list[Word] | None:
    """The same words in a tree that has a subject and a verb, if there is such a reading."""
    is_capitalised = _is_capitalised(words)
    place = _likeliest_verb(words, lexicon)
    if not place and not (is_capitalised and any(_is_past(word, lexicon) for word in words[1:])):
        return None
    prose = [_in_prose(word, lexicon) if is_capitalised else word.written for word in words]
    parsed = _parse(prose, words, reparse, lexicon)
    if not main_verb(parsed) and place:
        # The parser is shown a word that can only be a verb, and the real one is put back.
        prose[place] = "receives" if words[place].text.endswith("s") else "receive"
        parsed = _parse(prose, words, reparse, lexicon)
    if not (verb := main_verb(parsed)):
        return None
    if is_capitalised and verb.tag in ("VBD", "VBN") and not verb.first("aux", *_COMPLEMENTS):
        # Headlines tell the past in the present tense, so "Man Arrested" lacks only its "is".
        verb.tag = "VBN"
        for subject in verb.find("nsubj"):
            subject.dep = "nsubjpass"
    return parsed


def _is_capitalised(words: list[Word]) -> bool:
    main = [word.written for word in words if len(word.text) > 3 and word.text.isalpha()]
    small = ("with", "from", "into", "over", "after", "amid", "about", "than", "that")
    return len(main) > 1 and all(each[0].isupper() or each in small for each in main)


def _is_past(word: Word, lexicon: Lexicon) -> bool:
    is_inflected = lexicon.lemma(word.text, "VBD") != word.text and not word.text.endswith("s")
    return is_inflected and lexicon.knows(word.text, "verb")


def main_verb(words: list[Word]) -> Word | None:
    roots = (word for word in words if word.head is None and word.is_verb)
    return next((verb for verb in roots if verb.first("nsubj", "nsubjpass", "expl")), None)


def _in_prose(word: Word, lexicon: Lexicon) -> str:
    is_common = word.text in lexicon.stop_words or any(
        lexicon.knows(word.text, kind) for kind in ("verb", "noun", "adj")
    )
    if is_common and word.written not in ("US", "I"):
        return word.text
    return word.written.title() if len(word.text) > 4 else word.written


def _parse(prose: list[str], words: list[Word], reparse: Reparse, lexicon: Lexicon) -> list[Word]:
    """Parse `prose` with the article and the full stop that headlines leave out."""
    lacks_article = prose[0].islower() and words[0].tag in _OPENS_A_NOUN_PHRASE
    opening = ["The"] if lacks_article and prose[0] not in lexicon.stop_words else []
    tokens = [*opening, *prose, *([] if words[-1].text in _STOPS else ["."])]
    return reparse(words, tokens, len(opening))


def _likeliest_verb(words: list[Word], lexicon: Lexicon) -> int | None:
    """The first word that agrees with the noun before it. One that is never a noun comes first."""
    found = []
    for place, (before, word) in enumerate(pairwise(words), 1):
        if before.text in lexicon.stop_words or not before.text[0].isalpha():
            continue
        is_plural = (
            before.text in _UNMARKED_PLURALS or lexicon.lemma(before.text, "NNS") != before.text
        )
        is_inflected = lexicon.lemma(word.text, "VBZ") != word.text
        agrees = (is_inflected and word.text.endswith("s")) if not is_plural else not is_inflected
        if agrees and lexicon.knows(word.text, "verb"):
            is_noun_too = lexicon.knows(word.text, "noun")
            has_object = place + 1 < len(words) and words[place + 1].text.isalnum()
            if not is_noun_too or (has_object and words[place + 1].text not in ("of", "and")):
                found.append((is_noun_too, place))
    return min(found)[1] if found else None
