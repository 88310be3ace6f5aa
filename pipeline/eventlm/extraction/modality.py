"""Whether the text says that an event happened. "Tried to win" must never pass as "won"."""

from eventlm.extraction.allegations import is_hearsay
from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.mentions import ADDRESSEE, Status
from eventlm.extraction.negation import (
    AFFIRMS_WHEN_DENIED,
    answer_to,
    is_content_clause,
    is_denied,
    is_negated,
)
from eventlm.extraction.placeholders import UNANSWERED
from eventlm.extraction.tree import Word
from eventlm.lexicon.verbs import MODALS

CONDITIONS = frozenset("if unless whether lest provided providing assuming supposing".split())
_HEDGES = frozenset("almost nearly perhaps maybe possibly hopefully potentially".split())
# "Managed to win": if the first happened, so did the second (Karttunen's implicative verbs).
_IMPLIES_SO = frozenset(
    """manage begin start continue proceed happen come get dare bother remember cease use tend
    help force compel oblige cause lead prompt make let see hear watch feel find turn prove rush
    hasten able first last""".split()
)
# What is wanted, feared or only thought of, whether a clause or an "-ing" follows.
_PROSPECTS = frozenset(
    """hope wish want fear worry expect predict forecast anticipate doubt wonder imagine dream
    pretend suppose assume speculate propose recommend demand request urge ask plan intend aim
    ensure threaten risk consider contemplate possible likely unlikely afraid possibility chance
    prospect likelihood proposal intention expectation speculation rumor rumour""".split()
)
PROSPECTS_OF_DOING = _PROSPECTS | frozenset(
    """suggest discuss think talk try oppose support favor favour advocate require mean involve
    commit commitment interested interest capable idea goal way purpose effort attempt threat
    danger option close verge brink""".split()
)
# "Did not know that she won": she won all the same.
_FACTIVES = frozenset(
    "know realize realise regret forget remember notice mention reveal disclose aware".split()
)


def status_of(predicate: Word) -> Status:
    if is_negated(predicate):
        return "negated"
    return "unrealised" if _is_unrealised(predicate) else "asserted"


def _is_unrealised(word: Word, depth: int = 0) -> bool:
    if _is_marked(word):
        return True
    head = word.head
    if head is None or depth > MAX_INHERITANCE:
        return False
    if word.is_infinitive and word.dep != "conj":
        return not _is_implied(word, head) or _is_unrealised(head, depth + 1)
    match word.dep:
        case "conj" if word.is_verb and word.is_finite:
            is_shared = not word.first("nsubj", "nsubjpass") or head.head is not None
            is_shared &= word.tag == head.tag and not any(w.text == "but" for w in head.find("cc"))
            return is_shared and _is_unrealised(head, depth + 1)
        case "xcomp" if head.lemma in PROSPECTS_OF_DOING:
            return True
        case "ccomp" | "acl" | "relcl" if is_content_clause(word):
            return _is_only_entertained(word, head, depth)
        case "pcomp" if head.head:
            if head.text in ("against", "toward", "towards") or (
                head.head.lemma in PROSPECTS_OF_DOING and head.text not in ("after", "by", "since")
            ):
                return True
            return head.text not in ("after", "since", "despite", "for") and _is_unrealised(
                head.head, depth + 1
            )
        case "advcl" if word.is_finite:
            # "Will leave when it ends": the present tense here stands for the future.
            is_timed = any(w.text in ("when", "once", "until", "before") for w in word.children)
            return is_timed and word.tag in ("VBP", "VBZ") and _is_unrealised(head, depth + 1)
        case "conj" | "xcomp" | "advcl" | "acomp" | "attr" | "dobj" | "oprd":
            return _is_unrealised(head, depth + 1)
    return False


def _is_marked(word: Word) -> bool:
    """Whether the word's own clause has a modal, a hedge, a condition or a question."""
    for child in word.children:
        match child.dep:
            case "aux" if child.text in MODALS or child.tag == "MD":
                return not (child.text == "'d" and word.tag == "VBN" and not word.find("aux")[1:])
            case "nsubj" if word.quoted and not child.written and child.text == ADDRESSEE:
                return True  # a quoted order may not have been obeyed
            case "intj" if child.text == "please" and child.written:  # nor a request granted
                return True
            case "advmod" if child.text in _HEDGES and child.index < word.index and word.is_verb:
                return True
            case "advcl" if _is_condition(child) and word.tag in ("VB", "VBP", "VBZ"):
                return True
            case "punct" if child.text == "?" and _is_asked(word):
                return True
    if answer_to(word) == UNANSWERED:
        return True
    is_last_question = word.head is None and word.sentence[-1].text == "?"
    return _is_condition(word) or is_last_question or (word.dep == "ccomp" and _is_inverted(word))


def _is_asked(word: Word) -> bool:
    """In '"Did he win?" she asked', the parser may attach the question mark to "asked"."""
    return not any(clause.index < word.index for clause in word.find("ccomp"))


def _is_condition(verb: Word) -> bool:
    for mark in verb.find("mark"):
        if mark.text in CONDITIONS or (mark.text == "as" and mark.beside(-1) == "long"):
            return True
    return verb.dep == "advcl" and _is_inverted(verb)


def _is_inverted(verb: Word) -> bool:
    """Subject-auxiliary inversion: "had he known", "did he win"."""
    aux, subject = verb.first("aux", "auxpass"), verb.first("nsubj", "nsubjpass")
    if not (aux and subject and aux.index < subject.index):
        return False
    return aux.tag != "TO" and aux.beside(-1) not in ("only", "so", "nor", "neither", "as")


def _is_implied(infinitive: Word, head: Word) -> bool:
    if head.lemma in AFFIRMS_WHEN_DENIED and is_denied(head):
        return True
    if is_hearsay(infinitive, head):  # it is marked as alleged instead
        return True
    if head.text == "got" and head.beside(1) == "to":  # an obligation, unless "got to see it"
        is_perfect = any(aux.lemma in ("have", "be") for aux in head.find("aux", "auxpass"))
        return not is_perfect and head.sentence[head.index + 1].written != "ta"
    if infinitive.dep == "advcl" or head.is_verb:
        if any(word.text == "only" for word in infinitive.find("advmod")):  # "only to find"
            return True
        if head.lemma == "go":
            return head.beside(1) == "on"
        if head.text in ("had", "confirmed", "discovered", "observed", "shown", "noted"):
            return True
        # "Came to believe" says what happened; "came home to rest" says what for.
        if head.lemma in ("come", "use", "turn", "make", "find", "see"):
            return head.beside(1) in ("to", "out")
    is_ranked = any(word.text in ("first", "last", "only") for word in head.find("amod"))
    return is_ranked or head.lemma in _IMPLIES_SO


def _is_only_entertained(clause: Word, head: Word, depth: int) -> bool:
    """Whether a complement clause is hoped, feared or supposed, and not stated as fact."""
    holders = (head, *head.find("acomp"))
    if any(holder.lemma in _FACTIVES for holder in holders):
        return False
    if head.lemma in ("doubt", "deny", "dispute") and is_denied(head):
        return False
    if any(holder.lemma in _PROSPECTS for holder in holders):
        return True
    if clause.tag == "VB" and not clause.is_finite and head.lemma not in _IMPLIES_SO:
        return clause.first("mark") is not None  # a subjunctive: "insisted that he resign"
    return head.is_verb and (is_denied(head) or _is_unrealised(head, depth + 1))
