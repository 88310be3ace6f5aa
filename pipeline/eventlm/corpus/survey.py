"""Documents that can be read, but will not give what their owner expects."""

import re
import warnings
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from eventlm.corpus.language import foreign_language
from eventlm.corpus.records import Document
from eventlm.errors import UserError

SAMPLE_CHARACTERS = 2000
_FULL_STOP = re.compile(r"""\w\w[.!?]["'\u201d\u2019)]*(?:\s|$)""")


class Survey:
    """Warns of the first document with each fault at once, and of their number at the end."""

    def __init__(self) -> None:
        self._faults: Counter[str] = Counter()
        self._documents = self._characters = self._foreign_characters = 0

    def judged(self, document: Document) -> Document:
        self._documents += 1
        self._characters += document.characters
        sample = _sample(document)
        if language := foreign_language(sample):
            self._foreign_characters += document.characters
            self._note(document, "not English", f'(it looks like "{language}"), and is left out.')
            return replace(document, drop_reason="not_english")
        if document.is_text_file and _is_a_list_of_lines(sample):
            self._note(
                document,
                "made of lines with no full stops",
                "and is read as wrapped prose, so an event may span two lines. If each line is a "
                "headline or a sentence, set corpus.format to sentences (--format sentences).",
            )
        return document

    def finish(self) -> None:
        if 2 * self._foreign_characters > self._characters:
            raise UserError(
                f"Most of the corpus is not English ({self._faults['not English']:,} of "
                f"{self._documents:,} documents). The parser and the rules know only English: "
                "translate it, or give only its English documents."
            )
        for fault, count in self._faults.items():
            if count > 1:
                _warn(f"{count:,} of {self._documents:,} documents are {fault}.")

    def _note(self, document: Document, fault: str, advice: str) -> None:
        self._faults[fault] += 1
        if self._faults[fault] == 1:
            _warn(f"The document {document.id} is {fault} {advice}")


def _sample(document: Document) -> str:
    """From four places, since a book's title page or a quoted poem says little about it."""
    text = document.text or " ".join(sentence.text for sentence in document.sentences)
    if len(text) <= SAMPLE_CHARACTERS:
        return text
    starts = ((len(text) - SAMPLE_CHARACTERS // 4) * fifth // 5 for fifth in range(1, 5))
    return " ".join(text[start : start + SAMPLE_CHARACTERS // 4] for start in starts)


def _is_a_list_of_lines(text: str) -> bool:
    lines = [line.strip() for line in text.strip().split("\n")]
    joins = sum(bool(first and second) for first, second in pairwise(lines))
    # Wrapped prose ends a sentence every two or three lines.
    return joins > lines.count("") and len(_FULL_STOP.findall(text)) < joins / 8


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
