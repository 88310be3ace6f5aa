"""Orders, log entries and headlines, which leave out subjects, articles and "was".

The parser misreads them, so it is shown each again with the missing words put in.
"""

from collections.abc import Callable, Iterator
from itertools import dropwhile, pairwise, takewhile

from eventlm.extraction.edits import Edit, insertion
from eventlm.extraction.mentions import UNNAMED
from eventlm.extraction.tree import Word
from eventlm.lexicon.derivations import verb_of
from eventlm.lexicon.inflections import is_listed, past_of
from eventlm.lexicon.nouns import animacy_of
from eventlm.lexicon.verbs import (
    AUXILIARIES,
    COMMANDS,
    DOING,
    DONE_TO_THINGS,
    MOVING,
    SAYING,
    TRANSITIVE,
)
from eventlm.lexicon.wordnet import Lexicon

MAX_FRAGMENT_WORDS = 20
_LEAD_INS = frozenset("then next now first finally please just always never also later".split())
_JOINERS = frozenset(", ; / and & then but".split())
_OPENS_AN_OBJECT = frozenset(
    "the a an my our your his her their its it them him me all each both".split()
)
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
    if subject and _is_past(first, lexicon):
        # The parser may take a verb, or a list of what was done, for the subject.
        openers = [w for c, w in pairwise(rest) if c.text == "," and c.start < root.start]
        is_list = bool(openers) and all(w.text == "and" or _is_past(w, lexicon) for w in openers)
        has_clause &= subject.start > first.start and not is_list
    if _lacks_subject(rest, has_clause, lexicon):
        lead = words[place - 1] if place and words[place - 1].text in ("never", "just") else first
        pronoun = "He " if first.text.endswith("s") else "I " if first.text == "am" else "We "
        opening = [insertion(lead.start, pronoun, UNNAMED), _lowered(lead)]
        yield first, [*opening, *_clause_edits(rest, _is_past, lexicon)]
    elif _is_order(rest, has_clause, lexicon):
        edits = _clause_edits(rest, _is_command, lexicon)
        if edits or first is not root or first.tag != "VB":
            yield first, [insertion(first.start, "Please "), _lowered(first), *edits]
    elif action := _action_after_a_fault(rest, lexicon):
        verb = action[0]
        opening = [insertion(verb.start, "and "), insertion(verb.start, "we ", UNNAMED)]
        fault = _passive_edits(rest, lexicon)
        yield (
            verb,
            [*(fault[1] if fault else []), *opening, *_clause_edits(action, _is_past, lexicon)],
        )
    elif passive := _passive_edits(rest, lexicon):
        yield passive[0], [*passive[1], *_clause_edits(rest, _is_past, lexicon, passive[0])]
    elif (
        not has_clause
        and len(rest) <= MAX_FRAGMENT_WORDS
        and (at := _likeliest_verb(rest, lexicon))
    ):
        verb, edits = (
            rest[at],
            [*_article(rest, lexicon, "The "), *_article(rest[at + 1 :], lexicon)],
        )
        yield verb, edits
        # Failing that, the parser is shown a word that can only be a verb.
        ending = "d" if _is_past(verb, lexicon) else "s" if verb.text.endswith("s") else ""
        yield (
            verb,
            [*_article(rest, lexicon, "The "), Edit(verb.start, verb.end, f"receive{ending}")],
        )


def _opening(words: list[Word], has_clause: bool) -> int | None:
    """The place of the first word that counts: the verb in "1. In a bowl, gently whisk eggs"."""
    places = [place for place, word in enumerate(words) if not _leads_in(word)]
    if places and not has_clause:
        mark = "," if words[places[0]].tag == "IN" else ":"
        end = next((place for place, word in enumerate(words) if word.text == mark), -1)
        if end > 0 and not any(word.is_verb and word.dep != "amod" for word in words[:end]):
            places = [place for place in places if place > end]
    return places[0] if places else None


def _leads_in(word: Word) -> bool:
    """A bullet, a number, a date or an adverb."""
    is_adverb = word.text in _LEAD_INS or (word.tag == "RB" and word.text.endswith("ly"))
    return is_adverb or word.text[0].isdigit() or not any(map(str.isalpha, word.text))


def _lacks_subject(words: list[Word], has_clause: bool, lexicon: Lexicon) -> bool:
    """ "Drained tank", "could not repeat the fault", "denies pain"."""
    if len(words) < 2:
        return False
    verb, after = words[:2]
    if verb.text in AUXILIARIES:
        is_finite = verb.text not in ("be", "do", "being", "having", "doing", "been", "dare")
        is_modal = verb.text in ("will", "could", "should") and after.written.islower()
        return is_finite and not has_clause and (after.is_verb or after.tag == "RB" or is_modal)
    if verb.text in past_of(verb.text):  # "reset password and emailed user"
        later = (word for joiner, word in pairwise(words) if joiner.text in _JOINERS)
        return not has_clause and any(_is_past(word, lexicon) for word in later)
    if not _is_past(verb, lexicon):
        return (
            verb.tag == "VBZ"
            and verb.head is None
            and not verb.first("nsubj", "expl")
            and _is_verb(verb, lexicon)
            and not lexicon.knows(verb.text, "noun")
        )
    lemma = lexicon.lemma(verb.text, "VBD")
    if verb.text in _STATES or after.text in ("by", ":") or (lemma in SAYING and after.is_name):
        return False
    if after.tag == "IN" and len(words) > MAX_FRAGMENT_WORDS:
        return False  # "Founded in 1900 by ..., the firm ..."
    # In "forced landing" and "armed robbery", the noun is the event.
    is_modifier = lexicon.is_base(verb.text, "adj") and lemma not in DOING | DONE_TO_THINGS
    if is_modifier and verb_of(after.text, is_listed):
        return False
    is_subjectless = verb.head is None and not verb.first("nsubj", "nsubjpass")
    return not has_clause or is_subjectless or after.text in _OPENS_AN_OBJECT


def _is_order(words: list[Word], has_clause: bool, lexicon: Lexicon) -> bool:
    if len(words) < 2 or not lexicon.is_base((verb := words[0]).text, "verb"):
        return False
    if (
        verb.text in AUXILIARIES
        or verb.tag in ("IN", "MD", "UH")
        or (_is_past(words[1], lexicon) and words[1].tag == "VBD")
    ):
        return False
    if (verb.tag == "VB" and verb.head is None) or words[1].text in _OPENS_AN_OBJECT:
        return True
    if has_clause or words[1].text in ("of", "to", "on", "at", ":"):  # "use of force"
        return False
    return _is_command(verb, lexicon) and not _passive_edits(words, lexicon)


def _action_after_a_fault(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """The end of "unit would not start, replaced starter", which the unit did not do."""
    nouns = list(takewhile(lambda word: word.is_noun, words))
    if not nouns or not _is_bare_noun(nouns[-1], lexicon) or animacy_of(nouns[-1].text) != "thing":
        return []
    for place, (comma, verb) in enumerate(pairwise(words), 1):
        if comma.text in ",;" and _is_past(verb, lexicon):
            is_done = lexicon.lemma(verb.text, "VBD") in COMMANDS
            return words[place:] if is_done and _article(words[place + 1 :], lexicon) else []
    return []


def _clause_edits(
    words: list[Word],
    is_verb: Callable[[Word, Lexicon], bool],
    lexicon: Lexicon,
    first_verb: Word | None = None,
) -> list[Edit]:
    """An article after the first verb and each like it that opens a clause, and "and" between."""
    edits = [] if first_verb or words[0].text in AUXILIARIES else _article(words[1:], lexicon)
    for place, (joiner, word) in enumerate(pairwise(words), 1):
        if (
            joiner.text not in _JOINERS
            or word.text in _JOINERS
            or (first_verb and word.start < first_verb.start)
        ):
            continue
        after = words[place + 1 :]
        has_object = any(each.text in _OPENS_AN_OBJECT for each in after[:1])
        is_parallel = is_verb is _is_command and has_object and lexicon.is_base(word.text, "verb")
        if is_verb(word, lexicon) or (is_parallel and word.tag != "IN"):
            edits += [*_and(joiner, words[place - 2]), *_article(after, lexicon)]
        elif joiner.text in ",;" and (passive := _passive_edits(words[place:], lexicon)):
            edits += [*_and(joiner, words[place - 2]), *passive[1]]
    return edits


def _and(joiner: Word, before: Word) -> list[Edit]:
    if joiner.text in "&/":
        return [Edit(joiner.start, joiner.end, "and" if joiner.text == "&" else " and ", "and")]
    if joiner.text == "then":
        return [] if before.text == "and" else [insertion(joiner.start, "and ")]
    if joiner.text in ",;":
        return [Edit(joiner.start, joiner.end, ","), insertion(joiner.end, " and")]
    return []


def _passive_edits(words: list[Word], lexicon: Lexicon) -> tuple[Word, list[Edit]] | None:
    """ "Fuel filter replaced" becomes "the fuel filter was replaced"."""
    nouns = list(
        takewhile(lambda w: _is_bare_noun(w, lexicon) and not _is_participle(w, lexicon), words)
    )
    rest = list(dropwhile(lambda word: word.text in ("not", "never"), words[len(nouns) :]))
    if not (nouns and rest and _is_participle(verb := rest[0], lexicon)):
        return None
    if any(noun.written.istitle() for noun in nouns[1:]):
        return None
    may_be_name = nouns[-1].is_name and any(word.tag == "IN" for word in rest[1:2])
    is_thing = animacy_of(lexicon.lemma(nouns[-1].text, "NNS")) == "thing" and not may_be_name
    if lexicon.lemma(verb.text, "VBN") not in (DONE_TO_THINGS if is_thing else TRANSITIVE):
        return None
    if rest[1:] and (
        rest[1].tag not in ("IN", "TO", "CC", "RB", ".", ",", ":") or rest[1].text == "that"
    ):
        return None
    is_active = any(each.first("dobj") for each in verb.conjuncts()[1:])
    # In "water stored in tanks froze", the sentence has another verb.
    if is_active or (verb.dep == "acl" and verb.head and verb.head.dep.startswith("nsubj")):
        return None
    opening = [*_article(words, lexicon, "The "), insertion(words[len(nouns)].start, "was ")]
    return verb, [*opening, Edit(verb.start, verb.end, "taken")]  # which is never an adjective


def _is_participle(word: Word, lexicon: Lexicon) -> bool:
    lemma = lexicon.lemma(word.text, "VBN")
    is_inflected = lemma != word.text or (lemma in COMMANDS and word.written.islower())
    return is_inflected and word.text in past_of(lemma, participle=True)


def _article(words: list[Word], lexicon: Lexicon, article: str = "the ") -> list[Edit]:
    """If these words open with a common noun or its modifier."""
    if not words or not _is_bare_noun(first := words[0], lexicon):
        return []
    if article.istitle():
        return [insertion(first.start, article), _lowered(first)]
    is_participle = first.text.endswith("ing") and first.tag == "VBG" and first.dep == "xcomp"
    return [] if is_participle or not first.written.islower() else [insertion(first.start, article)]


def _lowered(word: Word) -> Edit:
    return Edit(word.start, word.end, word.written.lower())


def _is_bare_noun(word: Word, lexicon: Lexicon) -> bool:
    if word.tag in ("DT", "IN", "RP", "RB", "TO", "CC", "CD", "MD", "PRP", "PRP$") or word.label:
        return False
    is_nominal = lexicon.knows(word.text, "noun") or lexicon.is_base(word.text, "adj")
    return is_nominal and word.text not in AUXILIARIES and lexicon.is_common(word.text)


def _is_verb(word: Word, lexicon: Lexicon) -> bool:
    return word.text in AUXILIARIES or lexicon.knows(word.text, "verb") or word.text.endswith("ed")


def _is_past(word: Word, lexicon: Lexicon) -> bool:
    """A form that can be the simple past, and is not also the base form."""
    lemma = lexicon.lemma(word.text, "VBD")
    if lexicon.is_base(lemma, "verb"):
        return lemma != word.text and word.text in past_of(lemma)
    return word.text.endswith("ed") and not lexicon.has(word.text)  # jargon: "retorqued"


def _is_command(word: Word, lexicon: Lexicon) -> bool:
    """A base form that is unlikely to be a noun."""
    if not lexicon.is_base(word.text, "verb") or word.text in AUXILIARIES:
        return False
    is_ambiguous = lexicon.is_base(word.text, "noun") or lexicon.is_base(word.text, "adj")
    return word.text in COMMANDS or word.text in MOVING or not is_ambiguous


def _likeliest_verb(words: list[Word], lexicon: Lexicon) -> int | None:
    """The first word that agrees with the noun before it. One that is never a noun comes first."""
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
        if (agrees or _is_past(word, lexicon)) and lexicon.knows(word.text, "verb"):
            is_noun_too = lexicon.knows(word.text, "noun")
            has_object = place + 1 < len(words) and words[place + 1].text.isalnum()
            if not is_noun_too or (has_object and words[place + 1].text not in ("of", "and")):
                found.append((is_noun_too, place))
    return min(found)[1] if found else None
