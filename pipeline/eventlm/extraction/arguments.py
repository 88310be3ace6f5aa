"""Who does what: the subject that a predicate has or inherits, and the head of an argument."""

import re

from eventlm.extraction.tree import Word

BE = frozenset("be am are is was were being been 's 're 'm".split())
AUXILIARIES = BE | frozenset(
    """have has had having 've 'd do does did doing dare ought can could may might must shall
    should will would 'll ca wo""".split()
)
_RELATIVES = frozenset("who whom which that".split())
_QUANTIFIERS = frozenset(
    """some many most all none both each several few any much half lot lots number majority
    dozens hundreds thousands millions tens couple percent % rest""".split()
)
# "Urged her to leave": the object leaves. After any other verb it is the subject who acts.
_OBJECT_CONTROL = re.compile(
    r"(advis|allow|appoint|ask|authori[sz]|caus|challeng|choos|compell?|convinc|direct|elect|enabl"
    r"|encourag|expect|forc|help|hir|inspir|instruct|invit|lead|order|permitt?|persuad|pressur"
    r"|press|prompt|push|remind|requir|send|teach|tell|train|urg|want|warn)(e|s|es|ed|ing)?"
    r"|chose|chosen|led|sent|taught|told|gets?|got|paid"
)
MAX_INHERITANCE = 30  # bounds the walk up a runaway parse


def subjects(predicate: Word, depth: int = 0) -> list[Word]:
    """The predicate's own subjects, or those that its construction lends it."""
    if own := predicate.find("nsubj", "nsubjpass"):
        return [] if _is_placeholder(own[0], predicate) else own[:1]
    head = predicate.head
    if head is None or depth > MAX_INHERITANCE or predicate.first("csubj", "expl"):
        return []
    match predicate.dep:
        case "acl" | "relcl" if predicate.tag == "VB":
            return _owners(head, depth + 1)
        case "acl" | "relcl":
            return [_identity(head)]
        case "xcomp" if _OBJECT_CONTROL.fullmatch(head.text) and (obj := head.first("dobj")):
            return [obj]
        case "conj" | "xcomp" | "advcl" | "acomp" if head.is_verb or head.is_adjective:
            return subjects(head, depth + 1)
        case "pcomp" if head.head and (head.head.is_verb or head.head.is_adjective):
            # "Accused Lee of stealing": Lee steals. "Helped Lee by paying": the helper pays.
            obj = head.head.first("dobj") if head.text in ("of", "for", "from", "into") else None
            return [obj] if obj else subjects(head.head, depth + 1)
    return []


def _is_placeholder(subject: Word, predicate: Word) -> bool:
    """The "it" of "it is believed that ..." stands for no one."""
    is_impersonal = subject.dep == "nsubjpass" or predicate.text in BE
    return subject.text == "it" and is_impersonal and bool(predicate.first("ccomp"))


def _owners(noun: Word, depth: int) -> list[Word]:
    """Who acts in "Lee's plan to sell" and "Lee made a plan to sell": Lee, not the plan."""
    if (owner := noun.first("poss")) and owner.is_noun:
        return [owner]
    if noun.dep in ("dobj", "attr") and noun.head:
        return subjects(noun.head, depth)
    return []


def _identity(noun: Word) -> Word:
    """In "Lee is a pilot who flew" and "Lee, a pilot who flew", it is Lee who flew."""
    if noun.head and noun.tag in ("NN", "NNS"):
        if noun.dep == "appos" and noun.head.tag.startswith("NNP"):
            return noun.head
        if (
            noun.dep == "attr"
            and not noun.head.first("neg")
            and (subject := noun.head.first("nsubj"))
        ):
            return subject if subject.is_noun or subject.text in ("he", "she", "they") else noun
    return noun


def referent(word: Word) -> Word:
    """The word that names an argument: "who" gives its noun, "some of the men" gives "men"."""
    if word.text in _RELATIVES and word.tag in ("WP", "WDT"):
        for ancestor in word.ancestors():
            if ancestor.dep == "relcl" and ancestor.head:
                word = _identity(ancestor.head)
                break
    if word.text in _QUANTIFIERS or word.tag == "CD":
        for preposition in word.find("prep"):
            if preposition.text == "of" and (whole := preposition.first("pobj")):
                return whole
    return word


def is_nameable(word: Word) -> bool:
    """An unresolved "which", a reflexive, an adverb or a stray symbol names no participant."""
    if word.tag in ("WP", "WDT", "WRB", "EX", "RB") or word.text.endswith(("self", "selves")):
        return False
    return any(map(str.isalnum, word.surface))
