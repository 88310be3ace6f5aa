"""Whether a sentence denies an event. "Did not win" must never pass as "win"."""

import re

from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.tree import Word

NEGATIONS = frozenset("not n't never neither nor cannot".split())
_NEGATIVE_ARGUMENTS = frozenset("nobody none nothing neither".split())
# "Refused to sign": nothing was signed.
IMPLIES_NOT = re.compile(
    r"(fail|refus|declin|avoid|neglect)(e|s|es|ed|ing)?|den(y|ies|ied|ying)|forg[eo]t(s|ten)?"
    r"|failure|refusal|inability|unable|unwilling"
)
# "Barred him from entering", "acquitted of killing".
_RULES_OUT = re.compile(
    r"(prevent|barr?|bann?|stopp?|block|prohibit|deterr?|keep|refrain|abstain|acquitt?)(s|ed|ing)?"
    r"|kept"
)


def is_negated(predicate: Word, depth: int = 0) -> bool:
    for child in predicate.children:
        if child.text in NEGATIONS and child.dep in ("neg", "preconj", "advmod", "aux"):
            # In "visited Paris, not Rome" it is only Rome that is denied.
            if not any(obj.index < child.index for obj in predicate.find("dobj")):
                return not _is_not_only(child, predicate)
        elif (child.text in ("longer", "more") and any(w.text == "no" for w in child.children)) or (
            child.text == "than" and child.index < predicate.index and _is_rather(child, predicate)
        ):
            return True
    head = predicate.head
    if head is None or depth > MAX_INHERITANCE:
        return False
    match predicate.dep:
        case "pcomp":
            return _preposition_denies(head, depth)
        case "xcomp":
            is_pending = any(
                word.text == "yet" and head.index < word.index < predicate.index
                for word in (*head.children, *predicate.children)
            )
            return (
                is_pending or bool(IMPLIES_NOT.fullmatch(head.text)) or is_negated(head, depth + 1)
            )
        case "ccomp" if predicate.tag in ("VB", "VBG") and not _has_own_tense(predicate):
            return is_negated(head, depth + 1)
        case "acl" | "relcl" if predicate.tag == "VB":
            denies = IMPLIES_NOT.fullmatch(head.text) or is_negative(head)
            return bool(denies) or is_negated(head, depth + 1)
        case "acomp" | "attr" | "dobj":
            return is_negated(head, depth + 1)
        case "conj":
            joiners = {word.text for word in head.find("cc")}
            if joiners & {"nor", "than"}:
                return True
            # "Did not win or lose" shares its negation; "did not win but smiled" does not.
            stands_alone = predicate.first("nsubj", "nsubjpass", "aux", "auxpass")
            is_shared = not stands_alone and "but" not in joiners and predicate.tag == head.tag
            return is_shared and is_negated(head, depth + 1)
    return False


def is_negative(argument: Word) -> bool:
    """Nobody won, won no medals, not one senator voted: each denies its event."""
    if argument.text in _NEGATIVE_ARGUMENTS:
        return True
    return any(
        child.text in ("no", "neither")
        or (child.text == "not" and child.index < word.index and not _is_not_only(child, word))
        for word in (argument, *(n for n in argument.find("nummod") if n.text == "one"))
        for child in word.find("det", "preconj", "neg")
    )


def _preposition_denies(preposition: Word, depth: int) -> bool:
    if preposition.text == "without" or _is_rather(preposition, preposition):
        return True
    governor = preposition.head
    if governor is None or preposition.text not in ("of", "from", "in"):
        return False
    is_ruled_out = preposition.text != "in" and bool(_RULES_OUT.fullmatch(governor.text))
    return is_ruled_out != is_negated(governor, depth + 1)


def _is_rather(word: Word, holder: Word) -> bool:
    """The second word of "rather than" or "instead of"."""
    near = (*word.children, *holder.children, *filter(None, [word.head]))
    return any(w.text in ("rather", "instead") and w.index == word.index - 1 for w in near)


def _has_own_tense(verb: Word) -> bool:
    return any(aux.tag != "TO" for aux in verb.find("aux"))


def _is_not_only(negation: Word, head: Word) -> bool:
    return negation.text == "not" and any(
        word.text in ("only", "just") and word.index == negation.index + 1
        for word in (*head.children, *negation.children)
    )
