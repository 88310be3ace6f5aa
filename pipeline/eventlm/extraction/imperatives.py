"""Instructions, whose subject is left out."""

from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.tree import Word

_BEFORE_AN_ORDER = frozenset("`` '' , : -LRB- CC RB UH HYPH LS NFP VB VBP".split())  # tags
# "Let's go", "thank you" and "mind you" instruct no one.
_FORMULAS = frozenset("let thank mind bless damn suppose say imagine guess hope love".split())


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
