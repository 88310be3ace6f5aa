"""One thing that a document speaks of, and what is known of it so far."""

from dataclasses import dataclass, field

from eventlm.lexicon.nouns import Animacy, Gender


@dataclass(slots=True, eq=False)
class Entity:
    number: int
    is_plural: bool = False
    animacy: Animacy | None = None
    gender: Gender | None = None
    name: tuple[str, ...] = ()
    head: str | None = None  # None while only pronouns have stood for it
    head_lemma: str | None = None
    noun: str | None = None
    modifiers: frozenset[str] = frozenset()
    pronouns: set[str] = field(default_factory=set)  # of he, she, it and they
    speaks: bool = False  # has a quotation, so may be "he" or "she" whatever its noun
    mentions: int = 0
    salience: float = 0.0  # as it was in `last_sentence`
    last_sentence: int = 0
    last_role: str = ""

    def agrees(self, animacy: Animacy | None, gender: Gender | None) -> bool:
        if self.gender and gender and self.gender != gender:
            return False
        return not (self.animacy and animacy) or (self.animacy == "person") == (animacy == "person")
