"""Instructions, whose subject is left out and whose verb a parser often takes for a noun."""

from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.tree import Reparse, Word
from eventlm.lexicon.verbs import AUXILIARIES
from eventlm.lexicon.wordnet import Lexicon

_LEAD_INS = frozenset('" then next now first finally please just always never , -'.split())
_BEFORE_AN_ORDER = frozenset("`` '' , : -LRB- CC RB UH HYPH LS NFP VB VBP".split())  # tags
_OPENS_AN_OBJECT = frozenset("the a an your it them all each both".split())
# "Let's go", "thank you" and "mind you" instruct no one.
_FORMULAS = frozenset("let thank mind bless damn suppose say imagine guess hope love".split())


def as_imperative(words: list[Word], reparse: Reparse, lexicon: Lexicon) -> list[Word]:
    """Reparse a likely imperative with "Please" in front, so that its verb is tagged as one."""
    place = next((i for i, word in enumerate(words[:-1]) if word.text not in _LEAD_INS), None)
    if place is None or not lexicon.is_base((verb := words[place]).text, "verb"):
        return words
    if (verb.tag == "VB" and verb.head is None) or verb.tag in ("IN", "MD", "VBD", "VBN", "UH"):
        return words
    if words[place + 1].tag == "VBD":  # "Trump blamed them"
        return words
    has_clause = any(word.head is None and word.is_verb and word.is_finite for word in words)
    has_object = words[place + 1].text in _OPENS_AN_OBJECT
    is_sentence = verb.written.istitle() and words[-1].text in ".!" and len(words) > place + 2
    if verb.text in AUXILIARIES or not (has_object or (is_sentence and not has_clause)):
        return words
    shown = ["Please", *(word.written if word.index > verb.index else word.text for word in words)]
    parsed = reparse(words, shown, 1)
    found = parsed[place]
    is_better = found.tag == "VB" and found.head is None and found.first("dobj", "prep", "prt")
    return parsed if is_better and not found.first("nsubj") else words


def is_imperative(verb: Word, depth: int = 0) -> bool:
    if verb.tag not in ("VB", "VBP") or verb.first("nsubj", "nsubjpass", "csubj", "expl"):
        return False
    if any(aux.text != "do" for aux in verb.find("aux", "auxpass")) or verb.lemma in _FORMULAS:
        return False
    before = verb.sentence[verb.index - 1] if verb.index else None
    after = verb.sentence[verb.index + 1 : verb.index + 2]
    if (before and before.tag not in _BEFORE_AN_ORDER) or any(
        w.tag in ("VBD", "VBN") and w.dep != "amod" for w in after
    ):
        return False
    if verb.head is None:
        earlier = [word for word in verb.children if word.index < verb.index]
        is_bare = all(w.dep in ("advmod", "intj", "punct", "aux", "neg", "cc") for w in earlier)
        is_set = verb.tag == "VB" and not any(w.dep in ("dep", "ccomp", "mark") for w in earlier)
        return (is_bare or is_set) and verb.sentence[-1].text != "?"
    if verb.dep in ("conj", "dep", "advcl", "ccomp") and depth < MAX_INHERITANCE:
        opens_quotation = verb.quoted and verb.beside(-1) == '"' and verb.written.istitle()
        return opens_quotation or is_imperative(verb.head, depth + 1)
    return False


def addressee(verb: Word) -> Word:
    """A "you" with no place in the text, to be an imperative's subject."""
    return Word(verb.index, verb.start, "", "you", "PRP", "nsubj", "you", verb, [], verb.sentence)
