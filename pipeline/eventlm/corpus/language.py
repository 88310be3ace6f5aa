"""Telling when a text is not English."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from eventlm.lexicon.inflections import is_word

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Round figures. In doubt a text counts as English, since a foreign one is dropped.
MIN_CHARACTERS = 15
MIN_PROBABILITY = 0.7
# Function words that are common in English and rare in other languages.
_ENGLISH = frozenset("the and that with from he she they it his were have has by at".split())
_ENGLISH_SHARE = 0.05


def foreign_language(text: str) -> str | None:
    """The language's ISO 639 code, or None if the text is English or too short to tell."""
    words = text.lower().split()
    # The identifier takes a second to load, which plain English need not pay.
    if len(text) < MIN_CHARACTERS or sum(w in _ENGLISH for w in words) > _ENGLISH_SHARE * len(
        words
    ):
        return None
    # The identifier misjudges short texts that are full of names, so try a dictionary first.
    plain = re.findall(r"[^\W\d_]{3,}", text)
    common = [word.lower() for word in plain if word.islower()] or [word.lower() for word in plain]
    if 2 * sum(word in _ENGLISH or is_word(word) for word in common) >= len(common):
        return None
    language, probability = _identifier().classify(text)
    return language if language != "en" and probability >= MIN_PROBABILITY else None


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
