"""Who "I", "we" and "you" are: the narrator, a quotation's speaker, or a transcript's."""

from eventlm.extraction.arguments import MAX_INHERITANCE
from eventlm.extraction.coreference import Entities
from eventlm.extraction.mentions import ADDRESSEE, UNNAMED
from eventlm.extraction.quotations import Quotation, quotations_in, speaker_of
from eventlm.extraction.tree import Word, left_out

PERSONS = {
    form: forms.split()[0]
    for forms in ("i me my mine myself", "we us our ours ourselves", "you your yours yourself")
    for form in forms.split()
}
# An entity's number, a quotation whose speaker is not named, or None for the narrator.
Speaker = int | Quotation | None
_BEFORE_AN_ORDER = frozenset("`` '' , : -LRB- CC RB UH HYPH LS NFP VB VBP".split())  # tags
# "Let's go", "thank you" and "mind you" instruct no one.
_FORMULAS = frozenset("let thank mind bless damn suppose say imagine guess hope love".split())


class Voices:
    """`read` each paragraph of a document in turn, which sets its words' `entity`."""

    def __init__(self, entities: Entities) -> None:
        self.entities = entities
        self._persons: dict[tuple[Speaker, str], int] = {}
        self._unfinished: Speaker = None  # of a quotation that the last paragraph left open

    def read(self, paragraph: list[list[Word]], label: str | None) -> None:
        narrator = self.entities.of_speaker(label) if label else None
        quotations = {each: speaker_of(each, paragraph) for each in quotations_in(paragraph)}
        named, unplaced = set(quotations.values()), []
        for sentence in paragraph:
            for word in sentence:
                if word.tag in ("VB", "VBP") and is_imperative(word):
                    word.children.insert(0, left_out(ADDRESSEE, word))
                    unplaced.append((word.children[0], word))
                elif word.text in PERSONS and (word.tag in ("PRP", "PRP$") or word.text == "i"):
                    unplaced.append((word, word))
                elif word.children and not (first := word.children[0]).written:
                    unplaced += [(first, word)] if first.text == UNNAMED else []
            self.entities.read(sentence, named)
        speakers = self._speakers(quotations, narrator)
        inside = {word: speaker for each, speaker in speakers.items() for word in each.words}
        for pronoun, place in unplaced:
            pronoun.entity = self._entity(
                inside.get(place, narrator), PERSONS.get(pronoun.text, UNNAMED)
            )

    def _speakers(
        self, quotations: dict[Quotation, Word | None], narrator: Speaker
    ) -> dict[Quotation, Speaker]:
        speakers: dict[Quotation, Speaker] = {}
        for each, word in quotations.items():
            if word and word.text in ("i", "we"):
                speakers[each] = narrator
            elif word and word.entity is not None:
                speakers[each] = word.entity
        # One paragraph is one person's turn, unless it names two.
        named = set(speakers.values())
        last = named.pop() if len(named) == 1 else next(iter(quotations), None)
        if not speakers and self._unfinished is not None:
            last = self._unfinished
        for each in quotations:
            last = speakers.setdefault(each, last)
        self._unfinished = last if quotations and not list(quotations)[-1].closing else None
        return speakers

    def _entity(self, speaker: Speaker, person: str) -> int:
        if person == "i" and isinstance(speaker, int):
            return speaker
        if (speaker, person) not in self._persons:
            self._persons[speaker, person] = self.entities.unnamed()
        return self._persons[speaker, person]


def is_imperative(verb: Word, depth: int = 0) -> bool:
    """Whether it is an instruction, whose "you" is left out."""
    if verb.tag not in ("VB", "VBP") or verb.first("nsubj", "nsubjpass", "csubj", "expl"):
        return False
    if any(aux.text != "do" for aux in verb.find("aux", "auxpass")) or verb.lemma in _FORMULAS:
        return False
    before = verb.sentence[verb.index - 1] if verb.index else None
    after = verb.sentence[verb.index + 1 : verb.index + 2]
    if (before and before.tag not in _BEFORE_AN_ORDER) or any(
        w.tag in ("VBD", "VBN") and w.dep != "amod" for w in after
    ):
        return False
    if verb.head is None:
        earlier = [word for word in verb.children if word.index < verb.index]
        is_bare = all(w.dep in ("advmod", "intj", "punct", "aux", "neg", "cc") for w in earlier)
        is_set = verb.tag == "VB" and not any(w.dep in ("dep", "ccomp", "mark") for w in earlier)
        return (is_bare or is_set) and verb.sentence[-1].text != "?"
    if verb.dep in ("conj", "dep", "advcl", "ccomp") and depth < MAX_INHERITANCE:
        opens_quotation = verb.quoted and verb.beside(-1) == '"' and verb.written.istitle()
        return opens_quotation or is_imperative(verb.head, depth + 1)
    return False
