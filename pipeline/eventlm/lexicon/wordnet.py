"""Lemmas and word classes, from the WordNet tables that come with spaCy's English pipelines.

spaCy's own lemmatiser needs the attribute ruler, and searches these tables as lists.
"""

import warnings
from functools import lru_cache
from pathlib import Path

_CLASS_OF_INFLECTED_TAG = {
    **dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb"),
    "NNS": "noun",
}
_NOT_IN_WORDNET = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_PRESENT_OF_BE = frozenset({"am", "are", "'re", "'m", "'ve"})
_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they", "me": "i", "us": "we"}
# WordNet derives these from a rarer word: "data" from "datum", "species" from "specie".
_OWN_LEMMAS = frozenset("data media species news politics series means headquarters".split())
CACHED_WORDS = 50_000


class Lexicon:
    def __init__(self, pipeline: Path) -> None:
        from spacy.lang.en.stop_words import STOP_WORDS
        from spacy.lookups import Lookups

        lookups = Lookups().from_disk(pipeline / "lemmatizer" / "lookups")
        if not lookups.has_table("lemma_index"):
            warnings.warn(
                f"The spaCy pipeline in {pipeline} has no rule lemmatizer, so words stand for "
                "their lemmas and fewer events are marked negated or unrealised.",
                stacklevel=2,
            )
        index, self._exceptions, self._rules = (
            lookups.get_table(f"lemma_{name}", {}) for name in ("index", "exc", "rules")
        )
        self._words = {kind: frozenset(index.get(kind, ())) for kind in ("verb", "noun", "adj")}
        self.stop_words = STOP_WORDS
        self.lemma = lru_cache(CACHED_WORDS)(self._lemma)

    def knows(self, word: str, kind: str) -> bool:
        """Whether some form of a common "verb", "noun" or "adj" is spelt so."""
        return word in self._words[kind] or self._base(word, kind) in self._words[kind]

    def is_base(self, word: str, kind: str) -> bool:
        return word in self._words[kind]

    def _lemma(self, word: str, tag: str) -> str:
        if tag == "PRP":
            return _SUBJECT_FORMS.get(word, word)
        kind = "verb" if word in _PRESENT_OF_BE else _CLASS_OF_INFLECTED_TAG.get(tag)
        if kind is None or (kind == "noun" and word in _OWN_LEMMAS):
            return word
        prefix, hyphen, last = word.rpartition("-")
        return prefix + hyphen + (_NOT_IN_WORDNET.get(last) or self._base(last, kind))

    def _base(self, word: str, kind: str) -> str:
        if irregular := self._exceptions.get(kind, {}).get(word):
            return str(irregular[0])
        forms = [
            word.removesuffix(ending) + replacement
            for ending, replacement in self._rules.get(kind, ())
            if word.endswith(ending) and len(word) > len(ending) + 1
        ]
        if known := [form for form in forms if form in self._words[kind]]:
            # "Singe" gives "singeing", so "singing" is of "sing"; but "hoping" is of "hope".
            return str(known[-1] if word.endswith(("inging", "nning")) else known[0])
        if word in self._words[kind] or not forms:
            return word
        return str(forms[0] if kind == "noun" or word.endswith("s") else forms[-1])
