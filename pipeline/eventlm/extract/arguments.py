"""Who does what: the subject that a predicate has or inherits, and the head of an argument."""

from eventlm.extract.tree import Word

BE = frozenset("be am are is was were being been 's 're 'm".split())
AUXILIARIES = BE | frozenset(
    """have has had having 've 'd do does did doing dare ought can could may might must shall
    should will would 'll ca wo""".split()
)
NEGATIONS = frozenset("not n't never neither nor cannot".split())
_RELATIVES = frozenset("who whom which that".split())
_NEGATIVE_ARGUMENTS = frozenset("nobody none nothing neither".split())
_QUANTIFIERS = frozenset(
    """some many most all none both each several few any much half lot lots number majority
    dozens hundreds thousands millions tens couple percent % rest""".split()
)
# "Promised her to leave": the subject leaves, although there is an object.
_SUBJECT_CONTROL = frozenset("promise promises promised use uses used using".split())
# "Refused to sign": nothing was signed.
_IMPLY_NOT = frozenset(
    "fail fails failed failing refuse refuses refused refusing decline declines declined".split()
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
        case "xcomp" if head.text not in _SUBJECT_CONTROL and (obj := head.first("dobj")):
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
        if noun.dep == "attr" and (subject := noun.head.first("nsubj")):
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


def is_negated(predicate: Word, depth: int = 0) -> bool:
    for child in predicate.children:
        if child.text in NEGATIONS and child.dep in ("neg", "preconj", "advmod", "aux"):
            return not _is_not_only(child, predicate)
        if child.text in ("longer", "more") and any(w.text == "no" for w in child.children):
            return True
    head = predicate.head
    if head is None or depth > MAX_INHERITANCE:
        return False
    match predicate.dep:
        case "pcomp":
            return head.text == "without"
        case "xcomp":
            return head.text in _IMPLY_NOT or head.text == "unable" or is_negated(head, depth + 1)
        case "acomp" | "attr" | "dobj":
            return is_negated(head, depth + 1)
        case "conj":
            joiners = {word.text for word in head.find("cc")}
            if "nor" in joiners:
                return True
            # "Did not win or lose" shares its negation; "did not win but smiled" does not.
            stands_alone = predicate.first("nsubj", "nsubjpass", "aux", "auxpass")
            is_shared = not stands_alone and "but" not in joiners and predicate.tag == head.tag
            return is_shared and is_negated(head, depth + 1)
    return False


def is_negative(argument: Word) -> bool:
    """ "Nobody won" and "won no medals" deny their event as surely as "did not win"."""
    if argument.text in _NEGATIVE_ARGUMENTS:
        return True
    return any(
        child.text in ("no", "neither")
        or (child.text == "not" and not _is_not_only(child, argument))
        for child in argument.find("det", "preconj", "neg")
    )


def _is_not_only(negation: Word, head: Word) -> bool:
    return negation.text == "not" and any(
        word.text in ("only", "just") and word.index == negation.index + 1
        for word in (*head.children, *negation.children)
    )
