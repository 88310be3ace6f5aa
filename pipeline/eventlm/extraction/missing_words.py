"""Where a fragment lacks "the", "and" or "was", and the word forms that show it."""

from collections.abc import Callable
from itertools import dropwhile, pairwise, takewhile

from eventlm.extraction.edits import Edit, insertion
from eventlm.extraction.tree import Word
from eventlm.lexicon.inflections import past_of
from eventlm.lexicon.nouns import animacy_of
from eventlm.lexicon.verbs import AUXILIARIES, COMMANDS, DONE_TO_THINGS, MOVING, TRANSITIVE
from eventlm.lexicon.wordnet import Lexicon

JOINERS = frozenset(", ; / and & then but".split())
OPENS_AN_OBJECT = frozenset(
    "the a an my our your his her their its it them him me all each both".split()
)
_AFTER_A_PASSIVE = frozenset("IN TO CC RB . , :".split())  # tags


def clause_edits(
    words: list[Word], is_verb: Callable[[Word, Lexicon], bool], lexicon: Lexicon
) -> list[Edit]:
    """An article after the first verb and each like it that opens a clause, and "and" between."""
    edits = [] if words[0].text in AUXILIARIES else article(words[1:], lexicon)
    for place, (joiner, word) in enumerate(pairwise(words), 1):
        if joiner.text not in JOINERS or word.text in JOINERS:
            continue
        after = words[place + 1 :]
        has_object = any(each.text in OPENS_AN_OBJECT for each in after[:1])
        is_parallel = is_verb is is_command and has_object and lexicon.is_base(word.text, "verb")
        if is_verb(word, lexicon) or (is_parallel and word.tag != "IN"):
            edits += [*_and(joiner, words[place - 2]), *article(after, lexicon)]
        elif joiner.text in ",;" and (passive := passive_edits(words[place:], lexicon)):
            edits += [*_and(joiner, words[place - 2]), *passive[1]]
    return edits


def _and(joiner: Word, before: Word) -> list[Edit]:
    if joiner.text in "&/":
        return [Edit(joiner.start, joiner.end, "and", "and")]
    if joiner.text == "then":
        return [] if before.text == "and" else [insertion(joiner.start, "and ")]
    if joiner.text in ",;":
        return [Edit(joiner.start, joiner.end, ","), insertion(joiner.end, " and")]
    return []


def passive_edits(words: list[Word], lexicon: Lexicon) -> tuple[Word, list[Edit]] | None:
    """ "Fuel filter replaced" becomes "the fuel filter was replaced"."""
    nouns = list(
        takewhile(lambda w: is_bare_noun(w, lexicon) and not _is_participle(w, lexicon), words)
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
    if rest[1:] and (rest[1].tag not in _AFTER_A_PASSIVE or rest[1].text == "that"):
        return None
    is_active = any(each.first("dobj") for each in verb.conjuncts()[1:])
    # In "water stored in tanks froze", the sentence has another verb.
    if is_active or (verb.dep == "acl" and verb.head and verb.head.dep.startswith("nsubj")):
        return None
    opening = [*article(words, lexicon, "The "), insertion(words[len(nouns)].start, "was ")]
    return verb, [*opening, Edit(verb.start, verb.end, "taken")]  # which is never an adjective


def _is_participle(word: Word, lexicon: Lexicon) -> bool:
    lemma = lexicon.lemma(word.text, "VBN")
    is_inflected = lemma != word.text or (lemma in COMMANDS and word.written.islower())
    return is_inflected and word.text in past_of(lemma, participle=True)


def article(words: list[Word], lexicon: Lexicon, shown: str = "the ") -> list[Edit]:
    """An article before these words, if they open with a common noun or its modifier."""
    if not words or not is_bare_noun(first := words[0], lexicon):
        return []
    if shown.istitle():
        return [insertion(first.start, shown), lowered(first)]
    is_participle = first.text.endswith("ing") and first.tag == "VBG" and first.dep == "xcomp"
    return [] if is_participle or not first.written.islower() else [insertion(first.start, shown)]


def lowered(word: Word) -> Edit:
    return Edit(word.start, word.end, word.written.lower())


def is_bare_noun(word: Word, lexicon: Lexicon) -> bool:
    if word.tag in ("DT", "IN", "RP", "RB", "TO", "CC", "CD", "MD", "PRP", "PRP$") or word.label:
        return False
    is_nominal = lexicon.knows(word.text, "noun") or lexicon.is_base(word.text, "adj")
    return is_nominal and word.text not in AUXILIARIES and lexicon.is_common(word.text)


def is_past(word: Word, lexicon: Lexicon) -> bool:
    """A form that can be the simple past, and is not also the base form."""
    lemma = lexicon.lemma(word.text, "VBD")
    if lexicon.is_base(lemma, "verb"):
        return lemma != word.text and word.text in past_of(lemma)
    return word.text.endswith("ed") and not lexicon.has(word.text)  # jargon: "retorqued"


def is_command(word: Word, lexicon: Lexicon) -> bool:
    """A base form that is unlikely to be a noun."""
    if not lexicon.is_base(word.text, "verb") or word.text in AUXILIARIES:
        return False
    is_ambiguous = lexicon.is_base(word.text, "noun") or lexicon.is_base(word.text, "adj")
    return word.text in COMMANDS or word.text in MOVING or not is_ambiguous
