"""Who "I", "we" and "you" are: the narrator, a quotation's speaker, or a transcript's."""

from eventlm.extraction.coreference import Entities
from eventlm.extraction.imperatives import is_imperative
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
