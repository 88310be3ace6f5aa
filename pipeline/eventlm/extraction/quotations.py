"""A paragraph's quotations: which words they hold, and which word names their speaker."""

from dataclasses import dataclass, field

from eventlm.extraction.arguments import subjects
from eventlm.extraction.tree import Word
from eventlm.lexicon.verbs import SAYING

_ENDS_SPEECH = frozenset(",?!")
MAX_TAG_WORDS = 8  # "muttered the old sailor from the north"


@dataclass(eq=False)
class Quotation:
    opening: Word
    words: list[Word] = field(default_factory=list)
    closing: Word | None = None  # none, where it runs on into the next paragraph


def quotations_in(paragraph: list[list[Word]]) -> list[Quotation]:
    """Also sets each word's `quoted`, and fixes the parse of tags such as "said the sailor"."""
    found: list[Quotation] = []
    current = None
    for sentence in paragraph:
        for word in sentence:
            if current is None:
                if word.text in "\"'" and _opens(word):
                    found.append(current := Quotation(word))
            elif word.text == current.opening.text and _closes(word):
                current.closing, current = word, None
            else:
                word.quoted = True
                current.words.append(word)
    for quotation in found:
        if quotation.closing and quotation.words and quotation.words[-1].text in _ENDS_SPEECH:
            _mend_tag(_after(quotation.closing, paragraph))
    return found


def speaker_of(quotation: Quotation, paragraph: list[list[Word]]) -> Word | None:
    """The subject of the verb of saying that follows the quotation, or else leads up to it."""
    if quotation.closing and quotation.words:
        is_tag = quotation.words[-1].text in _ENDS_SPEECH
        after = _after(quotation.closing, paragraph)
        if after and (is_tag or after[0].sentence is quotation.words[-1].sentence):
            is_tag &= quotation.words[-1].text == "," or after[0].written.islower()
            if speaker := _first_speaker(after, is_tag):
                return speaker
    before = quotation.opening.sentence[: quotation.opening.index]
    return _first_speaker([w for w in reversed(before) if not w.quoted], is_tag=False)


def _first_speaker(words: list[Word], is_tag: bool) -> Word | None:
    for word in words:
        is_main = word.is_verb and word.dep not in ("relcl", "acl", "amod", "aux", "auxpass")
        if is_main and (is_tag or word.lemma in SAYING or word.beside(1) == ":"):
            return None if word.first("nsubjpass") else next(iter(subjects(word)), None)
    return None


def _opens(mark: Word) -> bool:
    if mark.index + 1 == len(mark.sentence):  # the parser cut the sentence after it
        return mark.text == '"' and not _touches(mark, -1)
    return not _touches(mark, -1) and (_touches(mark, 1) or mark.text == '"')


def _closes(mark: Word) -> bool:
    """A single mark is also an apostrophe: "the boys' coats"."""
    return mark.text == '"' or not (mark.tag == "POS" and mark.beside(-1).endswith("s"))


def _touches(mark: Word, step: int) -> bool:
    if not mark.beside(step) or mark.beside(step) in "([:":
        return False
    other = mark.sentence[mark.index + step]
    return other.start == mark.end or other.end == mark.start


def _after(mark: Word, paragraph: list[list[Word]]) -> list[Word]:
    """Up to the next quotation. The parser may have begun a new sentence at the mark."""
    words = list(mark.sentence[mark.index + 1 :])
    if not words:
        place = next(i for i, sentence in enumerate(paragraph) if sentence is mark.sentence)
        words = paragraph[place + 1] if paragraph[place + 1 :] else []
    return words[: next((i for i, word in enumerate(words) if word.quoted), len(words))]


def _mend_tag(tag: list[Word]) -> None:
    """In '"It is late," muttered the sailor', the noun after the verb is its subject."""
    if not tag or not (verb := tag[0]).written.islower():
        return
    if verb.tag not in ("VBD", "VBN", "VBZ") and not verb.text.endswith("ed"):
        return
    if any(not word.quoted for word in verb.find("nsubj")):
        return
    phrase = tag[1 : MAX_TAG_WORDS + 1]
    nouns = (w for w in phrase if w.is_noun or w.tag in ("PRP", "IN", "TO", ",", "."))
    speaker = next((w for w in nouns if w.dep not in ("compound", "poss", "nmod")), None)
    if speaker is None or not (speaker.is_noun or speaker.tag == "PRP"):
        return
    if speaker in verb.ancestors():
        verb.attach(speaker.head, speaker.dep if speaker.head is None else "parataxis")
    for word in verb.find("nsubj", "nsubjpass"):
        word.attach(verb, "dep")
    verb.tag = "VBZ" if verb.tag == "VBZ" else "VBD"
    speaker.attach(verb, "nsubj")
    for word in speaker.find("conj", "advcl", "acl"):
        if word.is_verb and word.tag != "VBN":
            word.attach(verb, "conj" if word.dep == "conj" else "advcl")
