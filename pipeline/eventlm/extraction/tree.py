"""A dependency tree of plain objects, which rules walk far faster than spaCy's tokens."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(slots=True, eq=False)
class Word:
    index: int
    text: str  # lower case
    tag: str  # Penn Treebank
    dep: str
    is_joined: bool  # no space follows
    head: Word | None = None
    children: list[Word] = field(default_factory=list)
    compound: str | None = None  # the hyphenated word that this is a part of

    def find(self, *deps: str) -> list[Word]:
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> Word | None:
        for child in self.children:
            if child.dep in deps:
                return child
        return None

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
        return self.compound or self.text

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_adjective(self) -> bool:
        return self.tag.startswith("JJ")


def sentences_of(doc: Doc) -> list[list[Word]]:
    strings = doc.vocab.strings
    labels = doc.to_array(["LOWER", "TAG", "DEP", "SPACY"]).tolist()
    structure = doc.to_array(["HEAD", "SENT_START"]).astype("int64").tolist()
    words = [
        Word(index, strings[text], strings[tag], strings[dep], not space)
        for index, (text, tag, dep, space) in enumerate(labels)
    ]
    sentences: list[list[Word]] = []
    for word, (offset, start) in zip(words, structure, strict=True):
        if offset:
            word.head = words[word.index + offset]
            word.head.children.append(word)
        if start == 1 or not sentences:
            sentences.append([])
        sentences[-1].append(word)
    _join_hyphenated(words)
    return sentences


def _join_hyphenated(words: list[Word]) -> None:
    """spaCy cuts "co-founded" in three, and any of the three may be the head."""
    runs: list[list[Word]] = []
    for hyphen in words[1:-1]:
        if hyphen.text == "-" and hyphen.is_joined and words[hyphen.index - 1].is_joined:
            before, after = words[hyphen.index - 1], words[hyphen.index + 1]
            if not (before.text[-1].isalnum() and after.text[0].isalnum()):
                continue
            if not runs or runs[-1][-1] is not before:
                runs.append([before])
            runs[-1] += [hyphen, after]
    for run in runs:
        compound = "".join(word.text for word in run)
        for word in run:
            word.compound = compound
