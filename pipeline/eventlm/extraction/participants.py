"""A subject or an object as it is stored: its head word, its whole phrase and its kind."""

import re

from eventlm.extraction.mentions import Kind, Participant
from eventlm.extraction.names import name_head
from eventlm.extraction.placeholders import REDACTED
from eventlm.extraction.tree import Word
from eventlm.lexicon.nouns import animacy_of

_WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
_MONTHS = frozenset(
    """january february march april may june july august september october november december jan.
    feb. aug. sept. oct. nov. dec.""".split()
)
_TIMES = _WEEKDAYS | frozenset(
    """minute hour day week weekend fortnight month year decade century morning afternoon evening
    night noon midnight dawn dusk today tonight yesterday tomorrow summer winter autumn time moment
    sometime while a.m. p.m. a.m p.m pm o'clock gmt""".split()
)
_TIMES_IF_COUNTED = frozenset("second quarter spring fall season".split())
_UNITS = frozenset(
    """dollar pound euro yen yuan cent penny pence point mile kilometre kilometer km metre meter
    foot ft ft. inch yard acre ton tonne kilogram kg gram mg lb lb. lbs lbs. ounce oz gallon litre
    liter ml cm mm m bn degree mph knot kt volt kv psi rpm""".split()
)
_AMOUNTS = frozenset("% percent $ £ € million billion trillion".split())
_YEAR = re.compile(r"(1\d|20)\d\ds?|'?\d0s|\d\d?:\d\d(am|pm)?")
_OUTSIDE_A_PHRASE = frozenset("punct cc preconj prep mark intj dep nsubj advcl ccomp".split())
_OWNERS = dict(
    zip("my our your his her its their".split(), "i we you he she it they".split(), strict=True)
)
MAX_PHRASE_DEPTH = 5


def participant(word: Word, text: str, edges: tuple[int, int] | None = None) -> Participant:
    """`edges` are those of the phrase, where another tool has chosen them."""
    if not word.written:  # the subject of an order or a log entry
        return Participant(lemma=word.lemma, kind="pronoun", entity=word.entity)
    head = name_head(word)
    start, end = edges or (_phrase_start(word), _phrase_end(word))
    written, lemma = head.surface, head.lemma
    if word.tag == "PRP$":  # of "his arrest"
        written = lemma = _OWNERS.get(written, written)
    return Participant(
        written, lemma, kind_of(word), text[start:end], *head.span, start, word.entity
    )


def kind_of(word: Word) -> Kind:
    if _is_time(word):
        return "time"
    if word.tag in ("PRP", "PRP$") or (word.label == REDACTED and word.is_noun):
        return "pronoun"
    if _is_amount(word):
        return "amount"
    if word.is_noun:
        return "name" if word.is_name else "noun"
    return "clause" if word.is_verb else "other"


def is_animate(word: Word) -> bool:
    """Whether it could be asked to act."""
    if word.tag == "PRP":
        return word.text != "it"
    return word.is_name or animacy_of(word.lemma) != "thing"


def _is_time(word: Word) -> bool:
    if word.text in _MONTHS:  # but Theresa May is not a date, nor the march of a crowd
        is_placed = word.dep in ("pobj", "npadvmod") or bool(word.first("nummod"))
        is_named = any(each.is_name for each in word.find("compound"))
        return is_placed and word.is_name and not is_named and word.beside(-1) not in ("with", "to")
    if word.lemma in _TIMES:
        return word.text in _WEEKDAYS or not word.is_name or not word.first("compound")
    if word.lemma in _TIMES_IF_COUNTED:
        return word.dep == "npadvmod" or word.beside(-1) in ("last", "next", "this")
    if word.text[0].isdigit() and not word.first("nmod", "quantmod"):
        return bool(_YEAR.fullmatch(word.text)) or word.beside(-1) in _MONTHS
    return False


def _is_amount(word: Word) -> bool:
    if word.tag == "CD":
        return word.text != "one"
    if word.lemma in _AMOUNTS:
        return True
    if word.lemma not in _UNITS and word.text not in _UNITS:
        return False
    return bool(word.first("nummod")) or word.beside(-1) == "per" or word.beside(-1)[-1:].isdigit()


def _phrase_start(word: Word) -> int:
    start = word.span[0]
    for _ in range(MAX_PHRASE_DEPTH):
        first = next((each for each in word.children if each.dep not in _OUTSIDE_A_PHRASE), None)
        if first is None or first.index > word.index or word.is_verb:
            break
        word, start = first, first.span[0]
    return start


def _phrase_end(word: Word) -> int:
    """Takes in "of ..." and the rest of a name, and stops before clauses and other conjuncts."""
    end = word.span[1]
    for _ in range(MAX_PHRASE_DEPTH):
        tails = [each for each in word.children if each.index > word.index and _continues(each)]
        if not tails or word.is_verb:
            break
        word = tails[-1]
        end = word.span[1]
    return end


def _continues(word: Word) -> bool:
    if word.dep == "prep":
        return word.text == "of" and bool(word.first("pobj"))
    return word.dep in ("pobj", "nummod") or (word.dep == "conj" and word.beside(-1) == "&")
