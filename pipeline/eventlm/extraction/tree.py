"""A dependency tree of plain objects, which rules walk far faster than spaCy's tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from eventlm.lexicon.wordnet import Lexicon

_FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})


class Compound(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Word:
    index: int
    start: int  # in characters
    written: str
    text: str  # lower case
    tag: str  # Penn Treebank
    dep: str
    lemma: str = ""
    head: Word | None = None
    children: list[Word] = field(default_factory=list)
    sentence: Sequence[Word] = field(default=(), repr=False)
    compound: Compound | None = None  # the hyphenated word that this is a part of
    entity: int | None = None

    def find(self, *deps: str) -> list[Word]:
        found = []
        for child in self.children:  # called so often that a comprehension's frame would show
            if child.dep in deps:
                found.append(child)
        return found

    def first(self, *deps: str) -> Word | None:
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def beside(self, step: int) -> str:
        """The text of the word so many places on, or nothing beyond the sentence's ends."""
        place = self.index + step
        return self.sentence[place].text if 0 <= place < len(self.sentence) else ""

    def conjuncts(self) -> list[Word]:
        """This word and those coordinated with it: "jewels, coins and paintings"."""
        found = [self]
        for word in found:
            if not any(joiner.text == "&" for joiner in word.find("cc")):  # one firm's name
                found += word.find("conj")
        return found

    def ancestors(self) -> Iterator[Word]:
        word = self
        while word.head:
            word = word.head
            yield word

    @property
    def surface(self) -> str:
        return self.compound.text if self.compound else self.text

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def span(self) -> tuple[int, int]:
        """Where `surface` is."""
        return self.compound[1:] if self.compound else (self.start, self.end)

    @property
    def is_name(self) -> bool:
        return self.tag in ("NNP", "NNPS")

    @property
    def is_finite(self) -> bool:
        return self.tag in _FINITE or any(aux.tag in _FINITE for aux in self.find("aux", "auxpass"))

    @property
    def is_infinitive(self) -> bool:
        return any(aux.tag == "TO" for aux in self.find("aux"))

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_adjective(self) -> bool:
        return self.tag.startswith("JJ")


class ParsedSentence(NamedTuple):
    text: str
    words: list[Word]


def words_of(doc: Doc) -> list[Word]:
    """The words of a parsed text, with indices and offsets that count from its start."""
    labels = doc.to_array(["ORTH", "TAG", "DEP", "IDX"])
    strings = {key: doc.vocab.strings[int(key)] for key in set(labels[:, :3].ravel().tolist())}
    words = [
        Word(index, start, (written := strings[text]), written.lower(), strings[tag], strings[dep])
        for index, (text, tag, dep, start) in enumerate(labels.tolist())
    ]
    for word, offset in zip(words, doc.to_array("HEAD").astype("int64").tolist(), strict=True):
        if offset:
            word.head = words[word.index + offset]
            word.head.children.append(word)
    return words


def sentence_of(text: str, words: list[Word], lexicon: Lexicon) -> ParsedSentence:
    """Cut a run of words out of their text, and count from the first of them."""
    start, end = words[0].start, words[-1].end
    for index, word in enumerate(words):
        word.index, word.start, word.sentence = index, word.start - start, words
    if "-" in text[start:end]:
        _join_hyphenated(words)
    for word in words:
        word.lemma = lexicon.lemma(word.surface, word.tag)
    return ParsedSentence(text[start:end], words)


def joined(parts: list[ParsedSentence]) -> ParsedSentence:
    """One sentence from the pieces in which it was parsed."""
    if len(parts) == 1:
        return parts[0]
    words: list[Word] = []
    offset = 0
    for part in parts:
        for word in part.words:
            word.index, word.start, word.sentence = len(words), word.start + offset, words
            words.append(word)
        offset += len(part.text) + 1
    _join_hyphenated(words)  # again, since their offsets have moved
    return ParsedSentence(" ".join(part.text for part in parts), words)


def _join_hyphenated(words: list[Word]) -> None:
    """spaCy cuts "co-founded" in three, and any of the three may be the head."""
    runs: list[list[Word]] = []
    for before, hyphen, after in zip(words, words[1:], words[2:], strict=False):
        if hyphen.text == "-" and before.end == hyphen.start and hyphen.end == after.start:
            if not (before.text[-1].isalnum() and after.text[0].isalnum()):
                continue
            if not runs or runs[-1][-1] is not before:
                runs.append([before])
            runs[-1] += [hyphen, after]
    for run in runs:
        compound = Compound("".join(word.text for word in run), run[0].start, run[-1].end)
        for word in run:
            word.compound = compound
