"""Documents that can be read, but will not give what their owner expects."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from eventlm.corpus.records import Document
from eventlm.errors import UserError, warn
from eventlm.lexicon.inflections import is_word

SAMPLE_CHARACTERS = 2000
_FULL_STOP = re.compile(r"""\w\w[.!?]["'\u201d\u2019)]*(?:\s|$)""")
# Round figures. In doubt a text counts as English, since a foreign one is dropped.
MIN_CHARACTERS = 15
MAX_ENGLISH_PROBABILITY = 0.001
# Function words that are common in English and rare elsewhere: "at" and "have" are also Danish.
_ENGLISH = frozenset("the and that with from she they it his were".split())
_ENGLISH_SHARE = 0.05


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
                warn(f"{count:,} of {self._documents:,} documents are {fault}.")

    def _note(self, document: Document, fault: str, advice: str) -> None:
        self._faults[fault] += 1
        if self._faults[fault] == 1:
            warn(f"The document {document.id} is {fault} {advice}")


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


def foreign_language(text: str) -> str | None:
    """The language's ISO 639 code, or None if the text is English or too short to tell."""
    words = text.lower().split()
    own = sum(word in _ENGLISH for word in words)
    # The identifier takes a second to load, which plain English need not pay.
    if len(text) < MIN_CHARACTERS or own > _ENGLISH_SHARE * len(words):
        return None
    # The identifier misjudges short texts that are full of names, so try a dictionary first.
    plain = [word for word in re.findall(r"[^\W\d_]{3,}", text) if word.strip("Xx")]  # redacted
    common = [word.lower() for word in plain if word.islower()] or [word.lower() for word in plain]
    if 3 * sum(word in _ENGLISH or is_word(word) for word in common) >= 2 * len(common):
        return None
    # Close languages (Danish, Norwegian) split the probability, so ask only about English.
    ranked = _identifier().rank(text)
    return ranked[0][0] if dict(ranked)["en"] < MAX_ENGLISH_PROBABILITY else None


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
