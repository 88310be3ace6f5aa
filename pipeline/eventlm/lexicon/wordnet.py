"""Lemmas and word classes, from the WordNet tables that come with spaCy's English pipelines.

spaCy's own lemmatiser needs the attribute ruler, and searches these tables as lists.
"""

import json
from functools import cached_property, lru_cache
from pathlib import Path

from eventlm.errors import warn
from eventlm.lexicon.inflections import is_listed, is_word
from eventlm.lexicon.nouns import CACHED_WORDS, SUBJECT_FORMS

_CLASS_OF_INFLECTED_TAG = {
    **dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb"),
    "NNS": "noun",
}
_NOT_IN_WORDNET = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_PRESENT_OF_BE = frozenset({"am", "are", "'re", "'m", "'ve"})
# WordNet derives these from a rarer word: "data" from "datum", "species" from "specie".
_OWN_LEMMAS = frozenset("data media species news politics series means headquarters".split())
_ENDINGS = ("ed", "ing", "ion", "ment", "ly", "ive", "able", "tor")  # of jargon, seldom of names


class Lexicon:
    def __init__(self, pipeline: Path) -> None:
        from spacy.lang.en.stop_words import STOP_WORDS
        from spacy.lookups import Lookups

        lookups = Lookups().from_disk(pipeline / "lemmatizer" / "lookups")
        if not lookups.has_table("lemma_index"):
            warn(
                f"The spaCy pipeline in {pipeline} has no rule lemmatizer, so words stand for "
                "their lemmas and fewer events are marked negated or unrealised."
            )
        index, self._exceptions, self._rules = (
            lookups.get_table(f"lemma_{name}", {}) for name in ("index", "exc", "rules")
        )
        self._words = {kind: frozenset(index.get(kind, ())) for kind in ("verb", "noun", "adj")}
        self.stop_words, self._pipeline = STOP_WORDS, pipeline
        self.lemma = lru_cache(CACHED_WORDS)(self._lemma)

    def knows(self, word: str, kind: str) -> bool:
        """Whether some form of a common "verb", "noun" or "adj" is spelt so."""
        return word in self._words[kind] or self._base(word, kind) in self._words[kind]

    def is_base(self, word: str, kind: str) -> bool:
        return word in self._words[kind]

    def has(self, word: str) -> bool:
        """Whether WordNet or the parser's vocabulary has it, if only as a name."""
        return word in self._strings or any(word in words for words in self._words.values())

    def is_only_noun(self, word: str) -> bool:
        if not self.is_base(word, "noun") or self.knows(word, "verb") or is_listed(word):
            return False
        return not self.has(f"{word}ing")  # the dictionaries lack new verbs, such as "text"

    def is_common(self, word: str) -> bool:
        """Whether it is written in lower case in any of its senses."""
        if word in self.stop_words or is_word(word):
            return True
        # WordNet has names and acronyms too, in lower case.
        if is_word(word.capitalize()) or self._is_acronym(word):
            return False
        if any(self.knows(word, kind) for kind in self._words):
            return True
        return word not in self._capitalised and (word in self._strings or word.endswith(_ENDINGS))

    def as_name(self, word: str) -> str:
        """With the capitals that the parser's vocabulary gives it: Lee, FBI, McCain."""
        is_acronym = self._is_acronym(word) and not is_word(word.capitalize())
        return word.upper() if is_acronym else self._capitalised.get(word, word.capitalize())

    def _is_acronym(self, word: str) -> bool:
        return len(word) <= 4 and word.upper() in self._strings

    @cached_property
    def _strings(self) -> frozenset[str]:
        file = self._pipeline / "vocab" / "strings.json"
        return frozenset(json.loads(file.read_text(encoding="utf-8")))

    @cached_property
    def _capitalised(self) -> dict[str, str]:
        # Sorted, so that "Obama" replaces "OBAMA".
        return {word.lower(): word for word in sorted(self._strings) if word != word.lower()}

    def _lemma(self, word: str, tag: str) -> str:
        if tag == "PRP":
            return SUBJECT_FORMS.get(word, word)
        kind = "verb" if word in _PRESENT_OF_BE else _CLASS_OF_INFLECTED_TAG.get(tag)
        if kind is None or (kind == "noun" and word in _OWN_LEMMAS):
            return word
        prefix, hyphen, last = word.rpartition("-")
        return prefix + hyphen + (_NOT_IN_WORDNET.get(last) or self._base(last, kind))

    def _base(self, word: str, kind: str) -> str:
        if irregular := self._exceptions.get(kind, {}).get(word):
            is_doubled = word.startswith(longer := f"{irregular[0]}l")  # "install", not "instal"
            return longer if is_doubled and longer in self._words[kind] else str(irregular[0])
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
        if kind == "verb" and word.startswith("re") and self.knows(word[2:], kind):
            return "re" + self._base(word[2:], kind)
        return str(forms[0] if kind == "noun" or word.endswith("s") else forms[-1])
