"""Orders, log entries and headlines, which leave out subjects, articles and "was".

The parser misreads them, so it is shown each again with the missing words put in.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from eventlm.extraction.edits import Edit, insertion
from eventlm.extraction.mentions import UNNAMED
from eventlm.extraction.missing_words import (
    JOINERS,
    OPENS_AN_OBJECT,
    article,
    clause_edits,
    is_bare_noun,
    is_command,
    is_past,
    lowered,
    passive_edits,
)
from eventlm.extraction.tree import Word
from eventlm.lexicon.derivations import verb_of
from eventlm.lexicon.inflections import is_listed, past_of
from eventlm.lexicon.nouns import animacy_of
from eventlm.lexicon.verbs import AUXILIARIES, COMMANDS, DOING, DONE_TO_THINGS, SAYING
from eventlm.lexicon.wordnet import Lexicon

MAX_FRAGMENT_WORDS = 20
_LEAD_INS = frozenset("then next now first finally please just always never also later".split())
_UNMARKED_PLURALS = frozenset("police people men women children staff".split())
# Participles that open a heading or a phrase: "Related stories", "Based on the data".
_STATES = frozenset("related based located compared united sponsored featured".split())

Reparse = Callable[[list[Edit]], list[Word]]


def completed(words: list[Word], reparse: Reparse, lexicon: Lexicon) -> list[Word]:
    """The sentence as parsed with its missing words, if that gives it the expected main verb."""
    for verb, edits in _completions(words, lexicon):
        if words[-1].text[-1].isalnum():
            edits.append(insertion(words[-1].end, "."))
        parsed = reparse(edits)
        found = next((word for word in parsed if word.start == verb.start), None)
        is_whole = all(word.head is None or word.head.written for word in parsed)
        if is_whole and found and _is_main_verb(found):
            return parsed
    return words


def _is_main_verb(verb: Word) -> bool:
    """The root, or a clause beside it: "replaced the seal, it works now"."""
    is_clause = verb.dep in ("ccomp", "conj") and verb.first("nsubj", "nsubjpass") is not None
    return (verb.is_verb and (verb.head is None or is_clause)) or verb.dep in ("aux", "auxpass")


def _completions(words: list[Word], lexicon: Lexicon) -> Iterator[tuple[Word, list[Edit]]]:
    """Each likely main verb, with the edits that make a full sentence around it."""
    root = next(word for word in words if word.head is None)
    subject = root.first("nsubj", "nsubjpass", "csubj", "expl")
    has_clause = bool(subject and root.is_verb and root.is_finite and _is_verb(root, lexicon))
    place = _opening(words, has_clause)
    if place is None or words[-1].text == "?":
        return
    first, rest = words[place], words[place:]
    if subject and is_past(first, lexicon):
        # The parser may take a verb, or a list of what was done, for the subject.
        items = [w for mark, w in pairwise(rest) if mark.text == "," and mark.start < root.start]
        is_list = bool(items) and all(w.text == "and" or is_past(w, lexicon) for w in items)
        has_clause &= subject.start > first.start and not is_list
    if _lacks_subject(rest, has_clause, lexicon):
        lead = words[place - 1] if place and words[place - 1].text in ("never", "just") else first
        pronoun = "He " if first.text.endswith("s") else "I " if first.text == "am" else "We "
        opening = [insertion(lead.start, pronoun, UNNAMED), lowered(lead)]
        yield first, [*opening, *clause_edits(rest, is_past, lexicon)]
    elif _is_order(rest, has_clause, lexicon):
        edits = clause_edits(rest, is_command, lexicon)
        if edits or first is not root or first.tag != "VB":
            yield first, [insertion(first.start, "Please "), lowered(first), *edits]
    elif action := _action_after_a_fault(rest, lexicon):
        verb, (_, fault) = action[0], passive_edits(rest, lexicon) or (None, [])
        opening = [insertion(verb.start, "and "), insertion(verb.start, "we ", UNNAMED)]
        yield verb, [*fault, *opening, *clause_edits(action, is_past, lexicon)]
    elif passive := passive_edits(rest, lexicon):
        verb, edits = passive
        yield verb, [*edits, *clause_edits(rest[rest.index(verb) :], is_past, lexicon)]
    elif not has_clause and (at := _likeliest_verb(rest, lexicon)):
        verb, opening = rest[at], article(rest, lexicon, "The ")
        yield verb, [*opening, *article(rest[at + 1 :], lexicon)]
        # Failing that, the parser is shown a word that can only be a verb.
        ending = "d" if is_past(verb, lexicon) else "s" if verb.text.endswith("s") else ""
        yield verb, [*opening, Edit(verb.start, verb.end, f"receive{ending}")]


def _opening(words: list[Word], has_clause: bool) -> int | None:
    """The first word's index, after any lead-in: the verb in "1. In a bowl, gently whisk eggs"."""
    places = (place for place, word in enumerate(words) if not _leads_in(word))
    first = next(places, None)
    if first is not None and not has_clause:
        mark = "," if words[first].tag == "IN" else ":"
        end = next((place for place, word in enumerate(words) if word.text == mark), -1)
        if end > first and not any(word.is_verb and word.dep != "amod" for word in words[:end]):
            return next((place for place in places if place > end), None)
    return first


def _leads_in(word: Word) -> bool:
    """A bullet, a number, a date or an adverb."""
    is_adverb = word.text in _LEAD_INS or (word.tag == "RB" and word.text.endswith("ly"))
    return is_adverb or word.text[0].isdigit() or not any(map(str.isalpha, word.text))


def _lacks_subject(words: list[Word], has_clause: bool, lexicon: Lexicon) -> bool:
    """ "Drained tank", "could not repeat the fault", "denies pain"."""
    if len(words) < 2:
        return False
    verb, after = words[:2]
    is_subjectless = verb.head is None and not verb.first("nsubj", "nsubjpass")
    if verb.text in AUXILIARIES:
        is_finite = verb.text not in ("be", "do", "being", "having", "doing", "been", "dare")
        is_modal = verb.text in ("will", "could", "should") and after.written.islower()
        return is_finite and not has_clause and (after.is_verb or after.tag == "RB" or is_modal)
    if verb.text in past_of(verb.text):  # "reset password and emailed user"
        later = (word for joiner, word in pairwise(words) if joiner.text in JOINERS)
        return not has_clause and any(is_past(word, lexicon) for word in later)
    if not is_past(verb, lexicon):
        is_only_verb = _is_verb(verb, lexicon) and not lexicon.knows(verb.text, "noun")
        return is_subjectless and verb.tag == "VBZ" and is_only_verb and not verb.first("expl")
    lemma = lexicon.lemma(verb.text, "VBD")
    if verb.text in _STATES or after.text in ("by", ":") or (lemma in SAYING and after.is_name):
        return False
    if after.text in AUXILIARIES:  # "Attached are the papers"
        return False
    if after.tag == "IN" and len(words) > MAX_FRAGMENT_WORDS:
        return False  # "Founded in 1900 by ..., the firm ..."
    # In "forced landing" and "armed robbery", the noun is the event.
    is_modifier = lexicon.is_base(verb.text, "adj") and lemma not in DOING | DONE_TO_THINGS
    if is_modifier and verb_of(after.text, is_listed):
        return False
    return not has_clause or is_subjectless or after.text in OPENS_AN_OBJECT


def _is_order(words: list[Word], has_clause: bool, lexicon: Lexicon) -> bool:
    if len(words) < 2 or not lexicon.is_base((verb := words[0]).text, "verb"):
        return False
    is_subject = words[1].tag == "VBD" and is_past(words[1], lexicon)  # "Price blamed them"
    if is_subject or verb.text in AUXILIARIES or verb.tag in ("IN", "MD", "UH"):
        return False
    if (verb.tag == "VB" and verb.head is None) or words[1].text in OPENS_AN_OBJECT:
        return True
    if has_clause or words[1].text in ("of", "to", "on", "at", ":"):  # "use of force"
        return False
    return is_command(verb, lexicon) and not passive_edits(words, lexicon)


def _action_after_a_fault(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """The end of "unit would not start, replaced starter", which the unit did not do."""
    nouns = list(takewhile(lambda word: word.is_noun, words))
    if not nouns or not is_bare_noun(nouns[-1], lexicon) or animacy_of(nouns[-1].text) != "thing":
        return []
    for place, (comma, verb) in enumerate(pairwise(words), 1):
        if comma.text in ",;" and is_past(verb, lexicon):
            is_done = lexicon.lemma(verb.text, "VBD") in COMMANDS
            return words[place:] if is_done and article(words[place + 1 :], lexicon) else []
    return []


def _is_verb(word: Word, lexicon: Lexicon) -> bool:
    return word.text in AUXILIARIES or lexicon.knows(word.text, "verb") or word.text.endswith("ed")


def _likeliest_verb(words: list[Word], lexicon: Lexicon) -> int | None:
    """The first word that agrees with the noun before it. One that is never a noun comes first."""
    if len(words) > MAX_FRAGMENT_WORDS:
        return None
    found = []
    for place, (before, word) in enumerate(pairwise(words), 1):
        if place == 1 and before.tag == "DT":
            continue
        if before.text in lexicon.stop_words or not before.text[0].isalpha():
            break
        is_plural = (
            before.text in _UNMARKED_PLURALS or lexicon.lemma(before.text, "NNS") != before.text
        )
        is_inflected = lexicon.lemma(word.text, "VBZ") != word.text
        agrees = (is_inflected and word.text.endswith("s")) if not is_plural else not is_inflected
        if (agrees or is_past(word, lexicon)) and lexicon.knows(word.text, "verb"):
            is_noun_too = lexicon.knows(word.text, "noun")
            has_object = place + 1 < len(words) and words[place + 1].text.isalnum()
            if not is_noun_too or (has_object and words[place + 1].text not in ("of", "and")):
                found.append((is_noun_too, place))
    return min(found)[1] if found else None
