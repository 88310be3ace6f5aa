"""A dependency tree of plain objects, which rules walk far faster than spaCy's tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eventlm.extraction.parser import Parse
from eventlm.lexicon.wordnet import Lexicon

_FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
_INFORMAL_ENDINGS = {"nt": "n't", "na": "to", "ta": "to", "a": "have", "m": "'m", "ve": "'ve"}
_INFORMAL_STEMS = {"wan": "want", "gon": "going", "fin": "going", "haf": "have", "ough": "ought"}


class Compound(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Word:
    index: int
    start: int  # in characters
    written: str  # in ordinary letter case; empty for a word that the text left out
    text: str  # lower case
    tag: str  # Penn Treebank
    dep: str
    lemma: str = ""
    head: Word | None = None
    children: list[Word] = field(default_factory=list)
    sentence: Sequence[Word] = field(default=(), repr=False)
    compound: Compound | None = None  # the hyphenated word that this is a part of
    entity: int | None = None
    quoted: bool = False
    label: str = ""  # the "2" of "Employee #2", a form's answer, or a redaction's mark

    def find(self, *deps: str) -> list[Word]:
        found = []
        for child in self.children:  # a hot path, where a loop is faster than a comprehension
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

    def attach(self, head: Word | None, dep: str) -> None:
        """Move this word, with all that hangs on it."""
        if self.head:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head:
            head.children = sorted([*head.children, self], key=lambda word: word.index)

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


def left_out(pronoun: str, verb: Word) -> Word:
    """A subject with no place in the text, such as the "you" of an order."""
    return Word(
        verb.index, verb.start, "", pronoun, "PRP", "nsubj", pronoun, verb, [], verb.sentence
    )


class ParsedSentence(NamedTuple):
    text: str
    words: list[Word]


def words_of(parse: Parse) -> list[Word]:
    """The words of a parsed text, with indices and offsets that count from its start."""
    texts = [written.lower() for written in parse.written]
    columns = parse.starts, parse.written, texts, parse.tags, parse.deps
    words = list(map(Word, range(len(texts)), *columns))
    for word, offset in zip(words, parse.heads, strict=True):
        if offset:
            word.head = words[word.index + offset]
            word.head.children.append(word)
        if word.text in _INFORMAL_ENDINGS and word.index:
            _respell(words[word.index - 1], word)
    return words


def _respell(before: Word, ending: Word) -> None:
    """The halves of "cant" and "gonna" become the words that rules know."""
    if before.end == ending.start and before.text.isalpha():
        ending.text = _INFORMAL_ENDINGS[ending.text]
        before.text = _INFORMAL_STEMS.get(before.text, before.text)


def sentence_of(text: str, words: list[Word], lexicon: Lexicon) -> ParsedSentence:
    """Make these words a sentence: rebase their indices and offsets, and set their lemmas."""
    start, end = words[0].start, words[-1].end
    for index, word in enumerate(words):
        _place(word, words, index, -start)
    if "-" in text[start:end] or "/" in text[start:end]:
        _join_hyphenated(words)
    for word in words:
        if word.tag in ("VB", "VBP") and lexicon.is_only_noun(word.text):  # "preheat oven"
            word.tag = "NN"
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
            _place(word, words, len(words), offset)
            words.append(word)
        offset += len(part.text) + 1
    _join_hyphenated(words)  # again, since their offsets have moved
    return ParsedSentence(" ".join(part.text for part in parts), words)


def _place(word: Word, sentence: list[Word], index: int, shift: int) -> None:
    """A word that the text left out moves with its head."""
    word.index, word.start, word.sentence = index, word.start + shift, sentence
    for child in word.children:
        if not child.written:
            child.lemma = child.text
            _place(child, sentence, index, shift)


def _join_hyphenated(words: list[Word]) -> None:
    """spaCy cuts "co-founded" in three, and any of the three may be the head."""
    runs: list[list[Word]] = []
    for before, hyphen, after in zip(words, words[1:], words[2:], strict=False):
        is_joiner = hyphen.text == "-" or (hyphen.text == "/" and len(after.text) <= 2)  # mg/dl
        if is_joiner and before.end == hyphen.start and hyphen.end == after.start:
            if not (before.text[-1].isalnum() and after.text[0].isalnum()):
                continue
            if not runs or runs[-1][-1] is not before:
                runs.append([before])
            runs[-1] += [hyphen, after]
    for run in runs:
        compound = Compound("".join(word.text for word in run), run[0].start, run[-1].end)
        for word in run:
            word.compound = compound
