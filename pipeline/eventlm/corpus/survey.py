"""Warnings about documents that can be read, but will not give what their owner expects."""

import re
import warnings
from collections import Counter
from itertools import pairwise

from eventlm.corpus.language import foreign_language
from eventlm.corpus.records import Document

SAMPLE_CHARACTERS = 2000
LONG_CHARACTERS = 100_000
LARGE_SHARE = 0.05  # of the corpus: most of a default dev or test split
_FULL_STOP = re.compile(r"""\w\w[.!?]["'\u201d\u2019)]*(?:\s|$)""")


class Survey:
    """Warns of the first document with each fault at once, and of their number at the end."""

    def __init__(self) -> None:
        self._faults: Counter[str] = Counter()
        self._documents = self._characters = 0
        self._longest = (0, "")

    def add(self, document: Document, is_text_file: bool) -> None:
        size = document.characters
        self._documents += 1
        self._characters += size
        self._longest = max(self._longest, (size, document.id))
        sample = _sample(document)
        if language := foreign_language(sample):
            self._note(
                document,
                "not English",
                f'(it looks like "{language}"). The parser and the rules know only English, so its '
                "events will be nonsense: translate it or take it out.",
            )
        if is_text_file and _is_a_list_of_lines(sample):
            self._note(
                document,
                "made of lines with no full stops",
                "and is read as wrapped prose, so an event may span two lines. If each line is a "
                "headline or a sentence, set corpus.format to sentences (--format sentences).",
            )

    def finish(self) -> None:
        for fault, count in self._faults.items():
            if count > 1:
                _warn(f"{count:,} of {self._documents:,} documents are {fault}.")
        size, name = self._longest
        if size > max(LONG_CHARACTERS, LARGE_SHARE * self._characters):
            _warn(
                f"The long document {name} is {size / self._characters:.0%} of the corpus. A "
                "document lies in one split, so train, dev and test will differ in size and kind. "
                "To cut long documents into parts, set corpus.max_document_characters, to 20000 "
                "for example."
            )

    def _note(self, document: Document, fault: str, advice: str) -> None:
        self._faults[fault] += 1
        if self._faults[fault] == 1:
            _warn(f"The document {document.id} is {fault} {advice}")


def _sample(document: Document) -> str:
    """From the middle, past any title page or table of contents."""
    text = document.text or " ".join(sentence.text for sentence in document.sentences)
    start = max(0, len(text) - SAMPLE_CHARACTERS) // 2
    return text[start : start + SAMPLE_CHARACTERS]


def _is_a_list_of_lines(text: str) -> bool:
    lines = [line.strip() for line in text.strip().split("\n")]
    joins = sum(bool(first and second) for first, second in pairwise(lines))
    # Wrapped prose ends a sentence every two or three lines.
    return joins > lines.count("") and len(_FULL_STOP.findall(text)) < joins / 8


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
