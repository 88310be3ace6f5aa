"""Whether a sentence denies an event. "Did not win" must never pass as "win"."""

from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.participants import is_animate
from eventlm.extraction.placeholders import DENIED
from eventlm.extraction.tree import Word
from eventlm.lexicon.verbs import AUXILIARIES

NEGATIONS = frozenset("not n't never neither nor cannot".split())
_NEGATIVE_ARGUMENTS = frozenset("nobody none nothing neither".split())
# "Refused to sign": nothing was signed.
IMPLIES_NOT = frozenset(
    """fail refuse decline avoid neglect deny forget omit failure refusal inability unable
    unwilling""".split()
)
# "Did not hesitate to sign", "never stopped writing": denying these affirms what follows.
AFFIRMS_WHEN_DENIED = frozenset("hesitate scruple fail forget neglect stop cease quit".split())
# "Barred him from entering", "acquitted of killing".
RULES_OUT = frozenset(
    "prevent bar ban stop block prohibit deter keep refrain abstain acquit clear".split()
)
_DENIALS = frozenset("deny denial refute disprove dispute false untrue myth lie".split())
_DISMISSALS = frozenset("deny reject dismiss refute disprove dispute debunk".split())
_RECORDS = frozenset(
    """evidence proof sign indication suggestion record report history documentation trace mention
    recollection memory knowledge confirmation instance""".split()
)
_GROUNDS = _RECORDS - {"report"} | {"truth", "true", "case"}
_FALSELY = frozenset(
    """falsely wrongly incorrectly mistakenly erroneously inaccurately untruthfully false
    erroneous untrue mistaken""".split()
)


def is_negated(predicate: Word, depth: int = 0) -> bool:
    if answer_to(predicate) == DENIED:
        return True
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
            if is_denied(head, depth + 1):
                return head.lemma not in IMPLIES_NOT and head.lemma not in AFFIRMS_WHEN_DENIED
            is_ended = predicate.tag == "VBG" and head.lemma in ("stop", "cease", "quit")
            return is_pending or is_ended or head.lemma in IMPLIES_NOT or _is_false(head)
        case "ccomp" if predicate.tag in ("VB", "VBG") and not _has_own_tense(predicate):
            return is_negated(head, depth + 1)
        case "acl" | "relcl" if predicate.tag == "VB" and not predicate.is_finite:
            return head.lemma in IMPLIES_NOT or is_negative(head) or is_negated(head, depth + 1)
        case "ccomp" | "acl" | "relcl" if is_content_clause(predicate):
            return any(_rejects(word, depth + 1) for word in (head, *head.find("acomp", "attr")))
        case "acl" | "relcl":
            return _is_unattested(head, predicate, depth + 1)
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


def answer_to(predicate: Word) -> str:
    """A form's answer, if this is the main verb of its label: "Patient transferred: No"."""
    last = predicate.sentence[-1]
    if not last.label or last.tag != "." or predicate.dep == "relcl":
        return ""
    is_subordinate = any(w.is_verb and w.text not in AUXILIARIES for w in predicate.ancestors())
    return "" if is_subordinate else last.label


def is_denied(word: Word, depth: int = 0) -> bool:
    """Negated in its own clause, or by a negative subject: "nobody came"."""
    holders = [word, *word.find("nsubj", "nsubjpass")]
    return is_negated(word, depth) or any(map(is_negative, holders))


def is_content_clause(verb: Word) -> bool:
    """A true complement clause, not a relative or a run-on's first clause (also a ccomp)."""
    if verb.dep == "ccomp":
        return bool(verb.head and verb.head.index < verb.index)
    if verb.dep not in ("acl", "relcl"):
        return False
    # "The proof he took bribes" is whole, where "the bribes he took" has a gap for its noun.
    has_relative = any(
        word.tag[:1] == "W" or (word.dep == "prep" and word.index < verb.index)
        for word in verb.children
    )
    is_whole = bool(verb.first("nsubj") and verb.first("dobj")) and not has_relative
    return is_whole or any(word.text == "that" for word in verb.find("mark"))


def _rejects(holder: Word, depth: int) -> bool:
    """Denied that, no evidence that, not true that, falsely claimed that, rejected claims that."""
    if holder.lemma in _GROUNDS:
        return is_denied(holder, depth)
    governor = holder.head if holder.dep == "dobj" else None
    if governor and governor.lemma in _DISMISSALS:
        return not is_denied(governor, depth)
    return _is_false(holder) or (holder.lemma in _DENIALS and not is_denied(holder, depth))


def _is_unattested(noun: Word, verb: Word, depth: int) -> bool:
    """ "There was no payment made", and "no record of a payment made".

    "No sign of the man who fled" takes it for granted that he fled.
    """
    is_definite = noun.is_name or any(w.text == "the" or w.dep == "poss" for w in noun.children)
    if is_definite and (verb.dep == "relcl" or (is_animate(noun) and verb.tag != "VBG")):
        return False
    while noun.dep == "conj" and noun.head:
        noun = noun.head
    if noun.dep in ("attr", "dobj") and noun.head and noun.head.lemma in ("be", "have", "find"):
        return is_negative(noun) or (
            verb.dep == "acl" and _is_missing(noun, depth) and noun.head.first("expl") is not None
        )
    record = noun.head.head if noun.head and noun.head.text == "of" else None
    return bool(record and record.lemma in _RECORDS and _is_missing(record, depth))


def _is_missing(record: Word, depth: int) -> bool:
    """No record, did not find a record, without a record, a lack of records."""
    head = record.head
    is_lacked = head and head.text == "of" and head.head and head.head.lemma in ("lack", "absence")
    return is_denied(record, depth) or bool(is_lacked or (head and head.text == "without"))


def _is_false(claim: Word) -> bool:
    return any(word.text in _FALSELY for word in claim.find("advmod", "amod"))


def is_negative(argument: Word) -> bool:
    """Nobody won, won no medals, not one senator voted: each denies its event."""
    if argument.text in _NEGATIVE_ARGUMENTS:
        return True
    for child in argument.children:
        if child.dep in ("det", "preconj", "neg"):
            if child.text in ("no", "neither") or (
                child.text == "not"
                and child.index < argument.index
                and not _is_not_only(child, argument)
            ):
                return True
        elif child.dep == "nummod" and child.text == "one" and is_negative(child):
            return True
    return False


def _preposition_denies(preposition: Word, depth: int) -> bool:
    if preposition.text == "without" or _is_rather(preposition, preposition):
        return True
    governor = preposition.head
    if governor is None or preposition.text not in ("of", "from", "in"):
        return False
    if governor.lemma in _GROUNDS | _RECORDS:
        return _is_missing(governor, depth + 1)
    if governor.dep == "dobj" and governor.head and is_animate(governor):
        governor = governor.head
    is_ruled_out = preposition.text != "in" and (governor.lemma in RULES_OUT or _is_false(governor))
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
