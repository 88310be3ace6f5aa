"""Whether the text only alleges an event. "Accused of stealing" must never pass as "stole"."""

from eventlm.extraction.arguments import ALLEGATIONS, MAX_INHERITANCE
from eventlm.extraction.negation import is_content_clause
from eventlm.extraction.tree import Word

_HEDGES = frozenset(
    "allegedly reportedly purportedly supposedly alleged purported suspected supposed".split()
)
# What someone is blamed for, by the preposition that introduces it. A conviction is a finding.
_BLAMED = {
    "of": {"accuse", "suspect", *ALLEGATIONS},
    "with": {"charge"},
    "for": set("arrest indict sue prosecute investigate charge want try impeach detain".split()),
}
_ALLEGING = frozenset("allege accuse suspect allegation accusation charge suspicion".split())
_HEARSAY = frozenset("say believe think report rumour rumor claim".split())


def is_alleged(word: Word, depth: int = 0) -> bool:
    for child in word.children:
        if child.text in _HEDGES and child.dep in ("advmod", "amod"):
            return True
        if child.dep == "parataxis" and child.lemma in _ALLEGING:
            return True
    head = word.head
    if head is None or depth > MAX_INHERITANCE:
        return False
    match word.dep:
        case "pcomp" | "pobj" if head.head:
            governor = head.head
            if governor.dep == "dobj" and governor.head and governor.lemma not in ALLEGATIONS:
                governor = governor.head  # "accused the mayor of": the parser took the nearest noun
            if governor.lemma in _BLAMED.get(head.text, ()) and not _is_otherwise(governor):
                return True
            return word.dep == "pcomp" and head.text == "by" and is_alleged(head.head, depth + 1)
        case "xcomp" if is_hearsay(word, head):
            return True
        case "ccomp" | "acl" | "relcl" if head.lemma in _ALLEGING or head.lemma == "claim":
            return word.dep == "ccomp" or is_content_clause(word)
        case "conj":
            return not word.first("nsubj", "nsubjpass") and is_alleged(head, depth + 1)
        case "xcomp" | "acomp" | "attr" | "dobj":
            return is_alleged(head, depth + 1)
    return False


def is_hearsay(infinitive: Word, head: Word) -> bool:
    """As in "is alleged to have stolen" and "is said to have stolen"."""
    is_past = any(aux.text == "have" for aux in infinitive.find("aux"))
    return head.lemma in _ALLEGING or (is_past and head.lemma in _HEARSAY)


def _is_otherwise(governor: Word) -> bool:
    """Senses that allege nothing: "in charge of", "convicted on counts of", "wanted it for"."""
    if governor.lemma in ("want", "try"):
        return governor.tag != "VBN" or governor.first("dobj") is not None
    if governor.lemma == "charge" and governor.is_noun and governor.beside(-1) in ("in", "take"):
        return True
    verb = next((word for word in governor.ancestors() if word.is_verb), None)
    return governor.is_noun and bool(verb and verb.lemma in ("convict", "plead", "sentence"))
