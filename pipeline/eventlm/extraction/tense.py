"""A predicate's voice and tense, and its order in time against another of its sentence."""

from eventlm.extraction.arguments import ALLEGATIONS, MAX_INHERITANCE
from eventlm.extraction.mentions import Tense
from eventlm.extraction.tree import Word

_OPENS_EARLIER = frozenset("after once since because upon following".split())
_OPENS_LATER = frozenset("before until till".split())
_NEXT = frozenset("then later subsequently afterwards afterward eventually finally".split())
# One is accused of, fined for or sorry about what has already happened.
_LOOKS_BACK = {
    "of": frozenset("accuse convict suspect acquit guilty".split()) | ALLEGATIONS,
    "with": frozenset("charge credit".split()),
    "to": frozenset("admit confess plead guilty".split()),
    **dict.fromkeys(
        ("for", "over"),
        frozenset(
            """arrest detain indict charge try prosecute sue investigate convict sentence jail
            imprison execute fine punish penalize penalise suspend ban expel fire sack dismiss
            discipline reprimand scold sanction cite impeach blame criticize criticise condemn slam
            attack mock praise thank reward honor honour commend congratulate forgive apologize
            apologise resign sorry""".split()
        ),
    ),
}
_SIMPLE: dict[str, Tense] = {"VBD": "past", "VBP": "present", "VBZ": "present"}


def is_passive(predicate: Word) -> bool:
    if predicate.first("auxpass", "nsubjpass", "agent"):
        return predicate.is_verb
    if predicate.tag != "VBN" or predicate.first("aux", "nsubj"):
        return False
    if predicate.dep == "acl" and predicate.head and predicate.head.head is None:
        return not predicate.first("xcomp", "dobj")  # "The pilot elected to land" is a whole clause
    # "Was arrested and charged" shares its auxiliary, as "has come and gone" does.
    for ancestor in (predicate, *predicate.ancestors()):
        if ancestor.dep != "conj" or ancestor.first("aux", "auxpass", "nsubj"):
            is_reduced = ancestor.tag == "VBN" and not ancestor.first("aux", "nsubj")
            return is_reduced or bool(ancestor.first("auxpass"))
    return False


def tense_of(predicate: Word, depth: int = 0) -> Tense | None:
    """None for a modal or a non-finite verb: "would win", "to win", "a man holding a gun"."""
    verbs = [*(w for w in predicate.find("aux", "auxpass") if w.index < predicate.index), predicate]
    first = verbs[0]
    if first.text in ("will", "wo", "'ll", "shall"):
        return "future"
    if len(verbs) > 1 and verbs[1].tag in ("VBN", "VBD"):
        if first.text in ("had", "'d", "having"):
            return "past_perfect"
        if first.text in ("has", "have", "'ve") or (first.text == "'s" and first.dep == "aux"):
            return "present_perfect"
    if first.tag in _SIMPLE:
        return _SIMPLE[first.tag]
    head = predicate.head
    if head is None or depth > MAX_INHERITANCE or first.tag == "MD":
        return None
    if predicate.dep == "xcomp" and head.text == "going":
        return "future"
    is_shared = predicate.dep in ("conj", "xcomp", "attr", "acomp", "dobj")
    return tense_of(head, depth + 1) if is_shared else None


def order_of(predicate: Word) -> tuple[int | None, int | None]:
    """The character offsets of the predicates that this one (precedes, follows) in time."""
    head = predicate.head
    if head is None or not (predicate.is_verb or predicate.dep == "pobj"):
        return None, None
    openers = {word.text for word in predicate.find("mark", "advmod", "aux")}
    if predicate.dep == "conj":
        is_next = not _NEXT.isdisjoint(openers) or predicate.beside(-1) in _NEXT
        if not is_next and head.dep == "pcomp":  # "fined for missing a test and lying"
            return order_of(head)
        return None, head.span[0] if is_next and head.is_verb else None
    if predicate.dep in ("pcomp", "pobj"):
        openers = {"because" if _gives_grounds(head) else head.text}
        head = next(
            (word for word in head.ancestors() if word.is_verb and word.dep != "prep"), None
        )
    elif predicate.dep == "advcl":
        openers = {word.text for word in predicate.find("mark", "aux")} | (openers & {"once"})
        if not head.is_verb:  # "two days after she left" may hang on the days
            head = next((word for word in head.ancestors() if word.is_verb), None)
    else:
        head = None
    if head and not _OPENS_LATER.isdisjoint(openers):
        return None, head.span[0]
    if head and ("having" in openers or not _OPENS_EARLIER.isdisjoint(openers)):
        return head.span[0], None
    return None, None


def _gives_grounds(preposition: Word) -> bool:
    governor, lemmas = preposition.head, _LOOKS_BACK.get(preposition.text, ())
    if governor is None or (governor.lemma == "charge" and governor.beside(-1) == "in"):
        return False
    # "Fined the club for": the parser may take the nearest noun.
    verb = governor.head if governor.dep == "dobj" else None
    return governor.lemma in lemmas or bool(verb and verb.lemma in lemmas)
