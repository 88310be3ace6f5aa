"""Telling when a text is not English."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from eventlm.lexicon.inflections import is_word

# Round figures. In doubt a text counts as English, since a foreign one is dropped.
MIN_CHARACTERS = 15
MAX_ENGLISH_PROBABILITY = 0.001
# Function words that are common in English and rare elsewhere: "at" and "have" are also Danish.
_ENGLISH = frozenset("the and that with from she they it his were".split())
_ENGLISH_SHARE = 0.05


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
