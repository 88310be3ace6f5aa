"""The entities of one document, gathered sentence by sentence."""

import re
from collections import deque
from collections.abc import Container
from itertools import islice

from eventlm.extraction.entities import Entity
from eventlm.extraction.mentions import UNNAMED, Mention, Participant
from eventlm.extraction.names import Name, name_head, name_of
from eventlm.extraction.participants import kind_of
from eventlm.extraction.placeholders import REDACTED
from eventlm.extraction.pronouns import DECAY, GENDERS, PRONOUNS, antecedent, is_empty, prominence
from eventlm.extraction.tree import Word
from eventlm.lexicon.nouns import animacy_of, gender_of
from eventlm.lexicon.verbs import SAYING, SPEECH

# These bound the work for each word, so that time grows linearly with a document's length.
MAX_CANDIDATES = 150
MAX_NAMESAKES = 8
_INSIDE_A_PHRASE = frozenset({"compound", "nmod", "amod", "npadvmod"})
_NAMING = ("name", "noun")
_DEFINITE = frozenset("the this that these those".split())
_NUMBERED_MASK = re.compile(r"\d[\]>}]")  # [PERSON_2]


class Entities:
    """`read` each sentence in turn, which sets its words' `entity`."""

    def __init__(self) -> None:
        self._all: list[Entity] = []
        self._recent: dict[Entity, None] = {}  # in the order of their latest mention
        self._by_name_word: dict[str, deque[Entity]] = {}
        self._by_noun: dict[tuple[str, bool, int | None], Entity] = {}
        self._labels: dict[str, int] = {}
        self._sentence = 0

    def read(self, sentence: list[Word], speakers: Container[Word | None] = ()) -> None:
        self._sentence += 1
        for word in sentence:
            if word.text in PRONOUNS and word.tag in ("PRP", "PRP$"):
                if not is_empty(word):
                    self._note(word, self._of_pronoun(word))
            elif word.label and word.is_noun:
                self._note(word, self._of_labelled(word))
            elif word.is_noun and word.dep not in _INSIDE_A_PHRASE and kind_of(word) in _NAMING:
                entity = self._of_name(word) if word.is_name else self._of_noun(word)
                entity.speaks |= word in speakers
                self._note(word, entity)
                self._note_group(word)

    def unnamed(self) -> int:
        """A new entity that no "he", "she" or "they" can stand for."""
        return self._new(is_plural=False).number

    def of_speaker(self, label: str) -> int:
        """A transcript's label names its speaker, unless it is only "Q" or "Speaker 2"."""
        if label not in self._labels:
            words = tuple(label.split())
            if len(words[-1]) < 2 or not words[-1].replace("-", "").isalpha():
                self._labels[label] = self.unnamed()
            else:
                entity = self._namesake(Name(words, None, "person")) or self._new(is_plural=False)
                entity.animacy = "person"
                self._name(entity, words, words[-1])
                self._labels[label] = entity.number
        return self._labels[label]

    def described(self, mention: Mention) -> Mention:
        """Fill in each participant's entity name and noun. Call it after the whole document."""
        subject, obj = self._described(mention.subject), self._described(mention.object)
        return mention._replace(subject=subject, object=obj)

    def _described(self, participant: Participant) -> Participant:
        if participant.entity is None:
            return participant
        entity = self._all[participant.entity]
        referent = entity.head if participant.kind == "pronoun" else None
        # These are its last four fields. `_replace` is slow, and this is done for every mention.
        return Participant._make(
            (*participant[:-4], entity.head, entity.head_lemma, entity.noun, referent)
        )

    def _new(self, is_plural: bool) -> Entity:
        self._all.append(Entity(len(self._all), is_plural))
        return self._all[-1]

    def _note(self, word: Word, entity: Entity) -> None:
        word.entity = entity.number
        self._raise(entity, word, 0.1 if word.dep == "appos" else prominence(word))

    def _raise(self, entity: Entity, word: Word, salience: float) -> None:
        entity.salience = entity.salience * DECAY ** (self._sentence - entity.last_sentence)
        entity.salience += salience
        entity.last_sentence, entity.last_role = self._sentence, word.dep
        entity.mentions += 1
        self._recent.pop(entity, None)
        self._recent[entity] = None

    def _note_group(self, word: Word) -> None:
        """Make "Lee and Kim" a plural entity, so that "they" does not pick an earlier noun."""
        first = word.head
        if word.dep != "conj" or first is None or first.dep not in ("nsubj", "nsubjpass"):
            return
        if first.entity is not None and not self._all[first.entity].is_plural:
            self._raise(self._new(is_plural=True), word, prominence(first))

    def _of_pronoun(self, word: Word) -> Entity:
        pronoun = PRONOUNS[word.text]
        candidates = islice(reversed(self._recent), MAX_CANDIDATES)
        entity = antecedent(word, candidates, self._sentence) or self._new(pronoun == "they")
        entity.pronouns.add(pronoun)
        if pronoun in GENDERS:
            entity.animacy, entity.gender = "person", GENDERS[pronoun]
        elif pronoun == "it" and entity.head is None:
            entity.animacy = "thing"
        return entity

    def _of_labelled(self, word: Word) -> Entity:
        """ "Employee #2" is always the same one. Redactions are not, unless they are numbered."""
        if word.label == REDACTED:
            key = (
                word.written.lower() if _NUMBERED_MASK.search(word.written) else f"{len(self._all)}"
            )
        else:
            key = f"{word.lemma} #{word.label}"
        if key not in self._labels:
            self._labels[key] = self._new(word.tag == "NNS").number
        entity = self._all[self._labels[key]]
        if word.label != REDACTED:
            entity.head, entity.head_lemma, entity.noun = word.text, word.lemma, word.lemma
            entity.animacy = animacy_of(word.lemma)
            self._by_noun[word.lemma, entity.is_plural, None] = entity
        elif word.text != UNNAMED:
            entity.animacy = "thing"
        return entity

    def _of_name(self, word: Word) -> Entity:
        name = name_of(word)
        described = self._described_by(word)
        entity = self._namesake(name)
        if described and not described.name and described.agrees(name.animacy, name.gender):
            if entity and word.head:  # "the mayor, Lee", where Lee is already known
                word.head.entity, entity.noun = entity.number, entity.noun or described.noun
                self._raise(entity, word, described.salience)
                self._recent.pop(described, None)
            entity = entity or described
        entity = entity or self._new(word.tag == "NNPS" and name.animacy != "person")
        self._name(entity, name.words, name_head(word).surface)
        entity.animacy = entity.animacy or name.animacy or ("person" if _acts(word) else None)
        entity.gender = entity.gender or name.gender
        if name.title:  # after "Senator Lee", "the senator" is Lee
            entity.noun = entity.noun or name.title
            self._by_noun[name.title, False, None] = entity
        return entity

    def _name(self, entity: Entity, words: tuple[str, ...], head: str) -> None:
        """An entity goes by the fullest of its names."""
        if len(words) > len(entity.name):
            entity.name, entity.head, entity.head_lemma = words, head, head
            initials = "".join(each[0] for each in words) if words[2:] else words[0]
            for key in {words[0], words[-1], initials}:
                self._by_name_word.setdefault(key, deque(maxlen=MAX_NAMESAKES)).append(entity)

    def _namesake(self, name: Name) -> Entity | None:
        found = [
            entity
            for entity in self._by_name_word.get(name.words[-1], ())
            if _is_same_name(name, entity)
        ]
        return max(
            found,
            key=lambda entity: (entity.name == name.words, entity.last_sentence, entity.mentions),
            default=None,
        )

    def _of_noun(self, word: Word) -> Entity:
        is_plural = word.tag == "NNS" or word.text in ("police", "people")
        animacy, gender = animacy_of(word.lemma), gender_of(word.lemma)
        modifiers = frozenset(each.text for each in word.find("amod", "compound", "nummod"))
        modifiers |= {
            obj.text for of in word.find("prep") if of.text == "of" for obj in of.children
        }
        owner = word.first("poss")
        key = word.lemma, is_plural, owner.entity if owner else None
        entity = self._described_by(word)
        if entity and not (entity.is_plural == is_plural and entity.agrees(animacy, gender)):
            entity = None
        if entity is None and _is_definite(word, is_plural):
            known = self._by_noun.get(key)
            # "The second man" is not "the man"; but "the man" may be "a tall man".
            entity = known if known and modifiers <= known.modifiers else None
        if entity is None:
            entity = self._new(is_plural)
            entity.head, entity.head_lemma = word.surface, word.lemma
            if animacy == "thing" and _has_who(word):
                animacy = "person"
        entity.animacy, entity.gender = entity.animacy or animacy, entity.gender or gender
        entity.modifiers |= modifiers
        entity.noun = entity.noun or word.lemma
        self._by_noun[key] = entity
        return entity

    def _described_by(self, word: Word) -> Entity | None:
        """The entity that "Lee, a pilot" or "Lee is a pilot" says more of."""
        other = word.head if word.dep == "appos" else None
        if word.dep == "attr" and word.head and word.head.lemma in ("be", "become"):
            other = None if word.head.first("neg") else word.head.first("nsubj")
        return self._all[other.entity] if other and other.entity is not None else None


def _is_same_name(name: Name, entity: Entity) -> bool:
    if entity.gender and name.gender and entity.gender != name.gender:
        return False
    if name.words == entity.name:
        return True
    if len(name.words) == 1 and name.words[0] == "".join(word[0] for word in entity.name):
        return True
    shorter, longer = sorted((name.words, entity.name), key=len)
    if entity.noun == "company":
        return longer[: len(shorter)] == shorter
    # Only people go by a part of their name: Virginia is not West Virginia.
    if not {entity.animacy, name.animacy} <= {"person", None} or not set(shorter) < set(longer):
        return False
    return shorter[-1] == longer[-1] or (shorter == longer[:1] and entity.animacy == "person")


def _is_definite(word: Word, is_plural: bool) -> bool:
    """Bare plurals count: "police" twice in one story are the same police."""
    if determiner := word.first("det"):
        return determiner.text in _DEFINITE
    return bool(word.first("poss")) or (is_plural and not word.first("nummod"))


def _acts(name: Word) -> bool:
    """Whether it is the subject of a speech verb or takes "who", which marks it as a person."""
    verb = name.head if name.dep == "nsubj" else None
    speaks = verb and (verb.lemma in SPEECH or (verb.lemma in SAYING and verb.first("ccomp")))
    return bool(speaks) or _has_who(name)


def _has_who(noun: Word) -> bool:
    return any(each.text == "who" for clause in noun.find("relcl") for each in clause.children)
