"""Who does what: the subject that a predicate has or inherits, and the head of an argument."""

from eventlm.extraction.participants import is_animate, kind_of
from eventlm.extraction.tree import Word
from eventlm.lexicon.verbs import BE

_RELATIVES = frozenset("who whom which that".split())
_QUANTIFIERS = frozenset(
    """some many most all none both each several few any much half lot lots number majority
    dozens hundreds thousands millions tens couple percent % rest series string handful pair
    variety plenty scores""".split()
)
# "Urged her to leave": the object leaves. After any other verb it is the subject who acts.
_OBJECT_CONTROL = frozenset(
    """advise allow appoint ask authorise authorize beg cause challenge choose command compel
    convince dare direct elect empower enable encourage expect forbid force get help hire implore
    inspire instruct invite lead lobby nominate oblige order pay permit persuade press pressure
    prompt push recruit remind require send spur summon teach tell train urge want warn""".split()
)
# "Called on her to leave": the same, through a preposition.
_PREPOSITIONAL_CONTROL = {
    **dict.fromkeys(("on", "upon"), "call count depend rely prevail lean pressure".split()),
    "to": "appeal signal gesture motion shout".split(),
    "with": ["plead"],
    "at": "shout yell scream".split(),
    "for": "call wait ask arrange push press appeal wish hope".split(),
}
# "Charged Lee with stealing", but "filled the day with reading".
_ATTRIBUTING = frozenset("charge credit task entrust help implicate involve".split())
ALLEGATIONS = frozenset("suspicion charge count accusation allegation".split())
# "In the process of selling", "despite plans to sell": whoever the clause is about sells.
_UNDERTAKINGS = frozenset(
    "process stage course intention aim hope goal purpose plan effort attempt bid move".split()
)
MAX_INHERITANCE = 30  # bounds the walk up a runaway parse


def subjects(predicate: Word, depth: int = 0) -> list[Word]:
    """The predicate's own subjects, or those it inherits by control, coordination and the like."""
    if own := predicate.find("nsubj", "nsubjpass"):
        return [] if _is_placeholder(own[0], predicate) else own[:1]
    head = predicate.head
    if head is None or depth > MAX_INHERITANCE or predicate.first("csubj", "expl"):
        return []
    if predicate.is_infinitive and (controller := _controller(predicate, head)):
        return [controller]
    match predicate.dep:
        case "acl" | "relcl" if predicate.tag == "VB":
            return _owners(head, depth + 1)
        case "acl" if (
            kind_of(head) == "time" and head.dep == "pobj" and head.head and head.head.head
        ):
            # "Worked into the night mending nets": the parser took the nearest noun.
            holder = head.head.head
            return subjects(holder, depth + 1) if holder.is_verb else [holder]
        case "acl" | "relcl":
            return [_identity(head)]
        case "xcomp" if head.lemma in _OBJECT_CONTROL and (obj := head.first("dobj")):
            return [obj]
        case "conj" | "xcomp" | "advcl" | "acomp" if head.is_verb or head.is_adjective:
            return subjects(head, depth + 1)
        case "pcomp" if head.head and (head.head.is_verb or head.head.is_adjective):
            # "Accused Lee of stealing": Lee steals. "Helped Lee by paying": the helper pays.
            if head.dep == "agent":  # "was caused by burning coal": by someone else
                return []
            is_of_object = head.text in ("of", "for", "from", "into") or (
                head.text in ("with", "in") and head.head.lemma in _ATTRIBUTING
            )
            obj = head.head.first("dobj") if is_of_object else None
            return [obj] if obj else subjects(head.head, depth + 1)
        case "pcomp" if head.head and head.head.dep == "dobj" and is_animate(head.head):
            return [head.head] if head.text in ("of", "for", "from") else []
        case "pcomp" if head.head and head.head.lemma in ALLEGATIONS:
            # "Arrested Lee on suspicion of stealing", and "Lee faces charges of stealing".
            if verb := next((word for word in head.ancestors() if word.is_verb), None):
                obj = verb.first("dobj") if head.head.dep == "pobj" else None
                return [obj] if obj else subjects(verb, depth + 1)
        case "pcomp" if head.head and head.text == "of" and head.head.lemma in _UNDERTAKINGS:
            return _owners(head.head, depth + 1)
    return []


def _controller(infinitive: Word, head: Word) -> Word | None:
    """The "her" of "urged her to go", whether the infinitive is attached to it or to the verb."""
    if head.dep == "dobj" and head.head and not head.is_verb:
        is_asked = head.head.lemma in _OBJECT_CONTROL and is_animate(head)
        return head if is_asked else None
    prepositions = [head.head] if head.dep == "pobj" and head.head else head.find("prep")
    for preposition in prepositions:
        asking = preposition.head
        if asking and asking.lemma in _PREPOSITIONAL_CONTROL.get(preposition.text, ()):
            asked = preposition.first("pobj")
            if asked and asked.index < infinitive.index:
                return asked if preposition.text != "for" or is_animate(asked) else None
    return None


def _is_placeholder(subject: Word, predicate: Word) -> bool:
    """The "it" of "it is believed that ..." stands for no one."""
    is_impersonal = subject.dep == "nsubjpass" or predicate.text in BE
    return subject.text == "it" and is_impersonal and bool(predicate.first("ccomp"))


def _owners(noun: Word, depth: int) -> list[Word]:
    """Who acts in "Lee's plan to sell" and "Lee made a plan to sell": Lee, not the plan."""
    if (owner := noun.first("poss")) and owner.is_noun:
        return [owner]
    if noun.lemma in _UNDERTAKINGS:
        if agents := [w for by in noun.find("prep") if by.text == "by" for w in by.find("pobj")]:
            return agents[:1]
        verb = noun.head.head if noun.dep == "pobj" and noun.head else None
        if verb and verb.is_verb and noun.head and noun.head.text in ("in", "with", "despite"):
            return subjects(verb, depth)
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
