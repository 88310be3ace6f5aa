"""Which entity a pronoun stands for: by agreement, syntax and salience (after Lappin and Leass)."""

from collections.abc import Iterable

from eventlm.extraction.arguments import referent, subjects
from eventlm.extraction.entities import Entity
from eventlm.extraction.tree import Word
from eventlm.lexicon.nouns import Animacy, Gender

PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves",
    )
    for form in forms.split()
}
GENDERS: dict[str, Gender] = {"he": "male", "she": "female"}

# Salience by grammatical role. These and the thresholds below are round figures.
_ROLE_WEIGHTS = {
    "nsubj": 1.0,
    "nsubjpass": 1.0,
    "dobj": 0.6,
    "attr": 0.6,
    "dative": 0.5,
    "poss": 0.5,
}
_OTHER_ROLE_WEIGHT = 0.3
DECAY = 0.4  # the share of its salience that an entity keeps from one sentence to the next
# How many sentences back each pronoun's antecedent may be.
REACH = {"he": 30, "she": 30, "they": 3, "it": 2}
# How many times likelier than the next candidate the best must be. Below it, no answer is given.
MARGIN = {"he": 1.15, "she": 1.15, "they": 1.3, "it": 1.5}
MIN_SCORE_OF_IT = 0.2  # with no likely noun about, "it" stands for a clause or for nothing
# Shell nouns, which "it" seldom refers to.
_SHELLS = frozenset("thing idea way lot bit part kind sort fact reason point step one".split())
_WEATHER = frozenset("rain snow hail seem appear".split())


def prominence(word: Word) -> float:
    """What a mention adds to its entity's salience."""
    weight = _ROLE_WEIGHTS.get(word.dep, _OTHER_ROLE_WEIGHT)
    head = word.head
    if head and word.dep == "pobj" and head.head and head.head.is_noun:
        return weight * 0.6
    is_subordinate = head and head.dep in ("relcl", "advcl", "acl", "pcomp")
    return weight * 0.8 if is_subordinate else weight


def is_empty(word: Word) -> bool:
    """Pleonastic "it", as in "it rained", "it is hard to say" and "made it clear that"."""
    verb = word.head
    if word.text != "it" or verb is None:
        return False
    if word.dep == "dobj":
        return verb.lemma == "make"
    if word.dep not in ("nsubj", "nsubjpass"):
        return False
    if verb.is_adjective or (verb.lemma in _WEATHER and not verb.first("xcomp", "acomp", "oprd")):
        return True
    if verb.lemma in ("be", "become", "take", "turn") or word.dep == "nsubjpass":
        holders = (verb, *verb.find("acomp", "attr"))
        deps = ("ccomp",) if word.dep == "nsubjpass" else ("ccomp", "xcomp")
        return any(each.index > verb.index for holder in holders for each in holder.find(*deps))
    return False


def antecedent(word: Word, candidates: Iterable[Entity], sentence: int) -> Entity | None:
    pronoun = PRONOUNS[word.text]
    is_reflexive = word.text.endswith(("self", "selves"))
    partners = _coarguments(word)
    speaker = _speaker(word)
    scored = []
    for entity in candidates:
        age = sentence - entity.last_sentence
        if age > REACH[pronoun] or not (fit := _fit(entity, pronoun)):
            continue
        if (entity.number in partners) != is_reflexive:
            continue
        score = entity.salience * DECAY**age
        if entity.number == speaker:
            score *= 2
        if word.dep == "dobj" == entity.last_role:  # "took off his coat and folded it"
            score *= 2
        scored.append((score * fit, entity))
    scored.sort(key=lambda each: each[0], reverse=True)
    best, runner_up, *_ = (*(each[0] for each in scored[:2]), 0.0, 0.0)
    if best <= MARGIN[pronoun] * runner_up or (pronoun == "it" and best < MIN_SCORE_OF_IT):
        return None
    return scored[0][-1]


def _fit(entity: Entity, pronoun: str) -> float:
    """From 0, where number, gender or animacy rules the entity out, to above 1."""
    if pronoun in entity.pronouns:
        return 1.5
    if pronoun == "they":
        if entity.is_plural:
            return 0.5 if entity.animacy == "thing" else 1.0
        return 0.25 if entity.animacy == "group" else 0.0
    if entity.is_plural:
        return 0.0
    if pronoun == "it":
        if entity.head in _SHELLS:
            return 0.2
        return 0.0 if entity.animacy == "person" else 0.5 if entity.animacy is None else 1.0
    wanted: Animacy | None = None if entity.speaks and entity.animacy == "thing" else "person"
    if not entity.agrees(wanted, GENDERS[pronoun]) or "it" in entity.pronouns:
        return 0.0
    if entity.gender:
        return 1.2
    # Most of the people in news and history are men, and most names in -a are women's.
    likelier = "she" if entity.name and entity.name[0].endswith("a") else "he"
    return (0.7 if entity.animacy else 0.4) * (1.0 if pronoun == likelier else 0.5)


def _coarguments(word: Word) -> set[int | None]:
    """In "Lee saw him", he is not Lee; in "Lee saw himself", he is."""
    verb = word.head
    if verb and word.dep == "pobj" and verb.head:
        if verb.text in ("with", "around", "behind", "before") and verb.head.first("dobj"):
            return set()  # "took the book with him"
        verb = verb.head
    if verb is None or word.dep == "poss":
        return {each.entity for each in word.ancestors() if each.is_noun}
    if verb.dep == "ccomp" and verb.head and not verb.is_finite and word.index < verb.index:
        verb = verb.head  # "wants him to leave"
    if not verb.is_verb:
        return {verb.entity}
    others = [*subjects(verb), *verb.find("dobj", "dative")]
    return {referent(each).entity for each in others if each is not word}


def _speaker(word: Word) -> int | None:
    """The subject of the clause above: "Lee said that he ...", "Lee sold his ..."."""
    for verb in word.ancestors():
        if verb.is_verb:
            for subject in subjects(verb):
                if subject.index < word.index and subject.entity is not None:
                    return subject.entity
    return None
