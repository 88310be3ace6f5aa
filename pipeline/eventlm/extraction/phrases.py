"""Other tools' triples of phrases, reduced to head words and put in discourse order."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from eventlm.corpus.records import Triple
from eventlm.extraction.arguments import is_nameable, referent
from eventlm.extraction.mentions import Mention, Participant
from eventlm.extraction.modality import CONDITIONS
from eventlm.extraction.negation import AFFIRMS_WHEN_DENIED, NEGATIONS, is_negative
from eventlm.extraction.participants import participant
from eventlm.extraction.sentence import mention_of
from eventlm.extraction.tree import ParsedSentence, Word
from eventlm.lexicon.prepositions import ANY_PREPOSITION, PARTICLES
from eventlm.lexicon.verbs import AUXILIARIES, MODALS

_DETERMINERS = frozenset("a an the this that these those his her its their my our your".split())
_TOKEN = re.compile(r"n't\b|'\w+|\w+(?=n't\b)|\w+(?:[-.,&]\w+)*")


class _Locator:
    """Finds a phrase among a sentence's words, however either was tokenised."""

    def __init__(self, parsed: ParsedSentence) -> None:
        self.text, sentence = parsed
        self.sentence = sentence
        self.letters = "".join(word.text for word in sentence)
        self.starts: dict[int, int] = {}
        offset = 0
        for index, word in enumerate(sentence):
            self.starts[offset] = index
            offset += len(word.text)
        self.starts[offset] = len(sentence)

    def span(self, phrase: str, near: int) -> list[Word]:
        """The occurrence closest to the word at index `near`, or nothing."""
        wanted = "".join(phrase.lower().split())
        spans = [
            self.sentence[self.starts[match.start()] : self.starts[match.end()]]
            for match in re.finditer(re.escape(wanted), self.letters)
            if wanted and match.start() in self.starts and match.end() in self.starts
        ]
        return min(spans, key=lambda span: abs(span[0].index - near), default=[])


def reduce_triples(
    sentence: ParsedSentence,
    triples: Iterable[Triple],
    min_confidence: float,
    dropped: Counter[str],
) -> list[Mention]:
    locator = _Locator(sentence)
    placed = []
    for triple in triples:
        if triple.confidence < min_confidence:
            dropped["low_confidence"] += 1
        elif reduced := _reduce(triple, locator):
            placed.append(reduced)
        else:
            dropped["missing_argument"] += 1
    # The surest of a predicate's triples comes first, since it is the one that filters keep.
    placed.sort(key=lambda item: item[:2])
    mentions: list[Mention] = []
    objects: dict[tuple[str, str], Word | None] = {}
    for *_, mention, obj in placed:
        first = objects.setdefault(mention.event[:2], obj)
        joined = first and obj and (obj in first.conjuncts()[1:] or first in obj.conjuncts()[1:])
        is_new = all(earlier.event != mention.event for earlier in mentions if earlier.conjunct)
        mentions.append(mention._replace(conjunct=bool(joined) and is_new))
    return mentions


def _reduce(triple: Triple, locator: _Locator) -> tuple[int, float, Mention, Word | None] | None:
    words = _TOKEN.findall(triple.relation.lower())
    object_phrase = triple.object
    opener, _, rest = object_phrase.partition(" ")
    preposition = None
    if len(words) > 1 and words[-1] in ANY_PREPOSITION:
        preposition = words.pop()
    elif opener.lower() in ANY_PREPOSITION and rest:
        preposition, object_phrase = opener.lower(), rest
    content = [word for word in words if word not in AUXILIARIES | NEGATIONS]
    particle = next((word for word in content[1:] if word in PARTICLES), None)
    if particle:
        content.remove(particle)
    if not words:
        return None
    verb, predicate = _predicate(content, locator) or (words[-1], None)
    place = predicate.index if predicate else 0
    subject, subject_word = _participant(triple.subject, locator, place)
    obj, object_word = _participant(object_phrase, locator, place)
    if not subject.word:
        return None
    mention = Mention(subject, obj, verb)
    if predicate:  # the tool may have left out a negation or a modal, which the sentence has
        mention = mention_of(predicate)._replace(subject=subject, object=obj, verb=verb)
    status = mention.status
    if _denies(words) or any(is_negative(w) for w in (subject_word, object_word) if w):
        status = "negated"
    elif status == "asserted" and (MODALS.intersection(words) or _is_conditional(triple)):
        status = "unrealised"
    mention = mention._replace(
        preposition=preposition,
        particle=particle,
        status=status,
        long_relation=len(content) > 1,
        source="triple",
    )
    return place, -triple.confidence, mention, object_word


def _denies(relation: list[str]) -> bool:
    return any(
        word in NEGATIONS | {"no"} and following != "only" and following not in AFFIRMS_WHEN_DENIED
        for word, following in pairwise([*relation, ""])
    )


def _is_conditional(triple: Triple) -> bool:
    """Ollie also gives "although ..." and "after ..." as enablers, and those did happen."""
    return not CONDITIONS.isdisjoint((triple.condition or "").lower().split()[:2])


def _predicate(content: list[str], locator: _Locator) -> tuple[str, Word | None] | None:
    """A relation's last verb ("wants to buy"), else its last noun ("the director of")."""
    phrase = locator.span(" ".join(content), 0)
    near = phrase[0].index if phrase else 0
    located = [(text, span[-1]) for text in content if (span := locator.span(text, near))]
    verbs = [pair for pair in located if pair[1].is_verb and pair[1].dep != "amod"]
    nominals = [pair for pair in located if pair[1].is_noun or pair[1].is_adjective]
    if best := verbs or nominals or located:
        return best[-1]
    return (content[-1], None) if content else None


def _participant(phrase: str, locator: _Locator, near: int) -> tuple[Participant, Word | None]:
    span = locator.span(phrase, near)
    if candidates := [word for word in span if is_nameable(word) and word.tag not in ("IN", "TO")]:
        head = min(candidates, key=lambda word: (sum(1 for _ in word.ancestors()), -word.index))
        named = referent(head)
        edges = span[0].start, span[-1].end
        return participant(named if named in span else head, locator.text, edges), head
    # The tool rewrote the phrase: an English noun phrase ends in its head, before any preposition.
    last = None
    for word in _TOKEN.findall(phrase.lower()):
        if word in ANY_PREPOSITION and last:
            break
        if word not in _DETERMINERS or not last:
            last = word
    return Participant(last, phrase=phrase if last else None), None
