"""A chunk of mentions as events: who did what to whom, whichever voice the text has."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eventlm.lexicon.nouns import animacy_of, is_title
from eventlm.prepare.chunks import changes
from eventlm.scripts import verbs
from eventlm.scripts.store import (
    AGENT,
    ANIMATE,
    EVENT,
    NONE,
    NOWHERE,
    OBLIQUE,
    PATIENT,
    PERSON,
    RESERVED,
    SOMEONE,
    SOMETHING,
    TENSES,
    THING,
    UNKNOWN,
    pair_keys,
)

_PEOPLE = "i we you he she".split()
VAGUE = "this that these those one some more all any thing lot bit something everything".split()
_SLOT_FIELDS = [name for name in EVENT.names or () if EVENT[name].shape]


class Words:
    """Gives each word a number as it is met."""

    def __init__(self) -> None:
        self.codes = {word: code for code, word in enumerate(RESERVED)}

    def of(self, column: pa.ChunkedArray) -> np.ndarray:
        coded = column.fill_null("").combine_chunks().dictionary_encode()
        known = [self.codes.setdefault(w, len(self.codes)) for w in coded.dictionary.to_pylist()]
        return np.array(known, np.int32)[coded.indices.to_numpy()]

    def among(self, codes: np.ndarray, words: Iterable[str]) -> np.ndarray:
        return np.isin(codes, [self.codes[word] for word in words if word in self.codes])


def events_of(mentions: pa.Table, words: Words) -> np.ndarray:
    """An event for each mention, but for its passage, sentence and type."""
    events = np.zeros(len(mentions), EVENT)
    events["form"] = words.of(mentions["verb"])
    events["verb"] = words.of(pc.coalesce(mentions["lemma"], mentions["verb"]))
    for name in ("particle", "preposition"):
        events[name] = words.of(mentions[name])
    for name in ("verb_start", "verb_end", "precedes", "follows"):
        events[name.removeprefix("verb_")] = _offsets(mentions[name])
    events["tense"] = pc.index_in(mentions["tense"], pa.array(TENSES)).fill_null(0).to_numpy()
    passive = events["is_passive"] = _true(mentions["passive"])
    events["is_alleged"] = _true(mentions["alleged"])
    events["is_planned"] = _is(mentions["status"], "unrealised")
    events["is_noun"] = _is(mentions["source"], "noun")

    # The mentions of one predicate share its agent, its patient and its year.
    sentences = pair_keys(*(mentions[c].to_numpy() for c in ("document_number", "sentence")))
    events["is_first"] = changes(sentences) | changes(events["start"]) | changes(events["form"])
    events["is_first"] |= events["start"] == NOWHERE
    predicate = np.cumsum(events["is_first"]) - 1

    def shared(has: np.ndarray) -> np.ndarray:
        """Each row, if it has the thing. Else its predicate's first that has, or else -1."""
        firsts = np.full(len(events), -1)
        firsts[predicate[has][::-1]] = np.flatnonzero(has)[::-1]
        return np.where(has, np.arange(len(events)), firsts[predicate])

    kind = mentions["object_kind"]
    has_object = _true(mentions["object"].is_valid()) & ~_is(kind, "time", "amount", "clause")
    is_by = has_object & passive & _is(mentions["preposition"], "by")
    is_direct = has_object & (events["preposition"] == NONE)
    is_oblique = has_object & ~is_by & ~(is_direct & ~passive)  # "was elected mayor" too
    events["preposition"][~is_oblique] = NONE
    subject, obj = (_participants(mentions, role, words) for role in ("subject", "object"))
    agent, patient = shared(is_by), shared(is_direct & ~passive)
    for name in _SLOT_FIELDS:
        nothing = _nothing(name)
        objects = np.append(obj[name], nothing)
        events[name][:, AGENT] = np.where(passive, objects[agent], subject[name])
        events[name][:, PATIENT] = np.where(passive, subject[name], objects[patient])
        events[name][:, OBLIQUE] = np.where(is_oblique, obj[name], nothing)

    is_year = _true(pc.match_substring_regex(mentions["object"], r"^(1\d|20)\d\d$"))
    is_year &= _is(kind, "time") & _is(mentions["preposition"], "in", "on")
    years = pc.if_else(is_year, mentions["object"], "0").cast(pa.int32()).to_numpy()
    events["year"] = np.append(years, 0)[shared(is_year)]

    has_clause = shared(_is(kind, "clause") & ~has_object) >= 0
    events["is_step"] = ~(has_clause | _is(mentions["source"], "relation"))
    events["is_step"] &= ~words.among(events["verb"], verbs.EMPTY)
    has_thing = (general_words(events)[:, [PATIENT, OBLIQUE]] > SOMETHING).any(axis=1)
    is_bare = (events["particle"] == NONE) & ~has_thing
    events["is_step"] &= ~(is_bare & words.among(events["verb"], verbs.LIGHT))
    # "Made a landing" and its noun's own event are one step, and the noun words it better.
    nouns = pair_keys(np.cumsum(changes(sentences)), events["start"])[
        events["is_noun"] & (events["tense"] > 0)
    ]
    objects = pair_keys(np.cumsum(changes(sentences)), events["word_start"][:, PATIENT])
    events["is_step"] &= ~np.isin(objects, nouns)
    return events


def general_words(events: np.ndarray) -> np.ndarray:
    """For each slot its common noun, but "someone" or "something" for a person or a bare name."""
    noun, animacy = events["noun"], events["animacy"]
    vague = np.where((animacy == PERSON) | (events["name"] != NONE), SOMEONE, SOMETHING)
    words = np.where((noun == NONE) | (animacy == PERSON), vague, noun)
    return np.where(events["lemma"] == NONE, NONE, words)


def type_keys(events: np.ndarray) -> np.ndarray:
    """Rows of `TYPE_KEY`."""
    words = general_words(events)
    is_thing, is_filled = words > SOMETHING, words != NONE
    # The most telling slot is the first of these.
    ranked: list[tuple[np.ndarray, int]] = [
        (is_thing[:, OBLIQUE] & (events["preposition"] == NONE), OBLIQUE),  # "was found guilty"
        (is_thing[:, PATIENT] | (words[:, PATIENT] == SOMEONE), PATIENT),
        (is_thing[:, OBLIQUE], OBLIQUE),
        (is_filled[:, PATIENT], PATIENT),
        (is_filled[:, OBLIQUE], OBLIQUE),
    ]
    slot = np.select([test for test, _ in ranked], [slot for _, slot in ranked], AGENT)
    preposition = np.where(slot == OBLIQUE, events["preposition"], NONE)
    word = words[np.arange(len(words)), slot]
    columns = events["verb"], events["particle"], preposition, slot, word, events["is_alleged"]
    return np.stack(columns, axis=1).astype(np.int32)


def _participants(mentions: pa.Table, role: str, words: Words) -> dict[str, np.ndarray]:
    def own(name: str) -> pa.ChunkedArray:
        return mentions[f"{role}_{name}"]

    lemma = pc.coalesce(own("lemma"), mentions[role])
    is_common = ~_is(own("kind"), "name", "pronoun") & ~_is(lemma, *VAGUE)
    noun = pc.if_else(is_common, lemma, own("noun"))
    has_name = _true(pc.not_equal(own("head_lemma"), own("noun").fill_null("")))
    name = pc.if_else(has_name, own("head_lemma"), pc.if_else(_is(own("kind"), "name"), lemma, ""))
    nouns = pc.unique(noun).drop_null().to_pylist()
    is_person = _is(lemma, *_PEOPLE) | _is(noun, *filter(is_title, nouns))
    is_animate = _is(noun, *(word for word in nouns if animacy_of(word) != "thing"))
    is_thing = _is(lemma, "it", *VAGUE) | _true(noun.is_valid())
    found = {
        "written": words.of(pc.coalesce(mentions[role], lemma)),
        "lemma": words.of(lemma),
        "noun": words.of(noun),
        "name": words.of(name),
        "entity": own("entity").fill_null(-1).to_numpy(),
        "word_start": _offsets(own("start")),
        "word_end": _offsets(own("end")),
        "phrase_start": _offsets(own("phrase_start")),
        "phrase_end": _offsets(pc.add(own("phrase_start"), pc.utf8_length(own("phrase")))),
        "animacy": np.select([is_person, is_animate, is_thing], [PERSON, ANIMATE, THING], UNKNOWN),
    }
    is_time = _is(own("kind"), "time")  # as a subject it is a misparse
    return {name: np.where(is_time, _nothing(name), values) for name, values in found.items()}


def _nothing(field: str) -> int:
    return NOWHERE if EVENT[field].base == np.uint16 else -(field == "entity")


def _offsets(column: pa.ChunkedArray) -> np.ndarray:
    return column.fill_null(NOWHERE).to_numpy().clip(max=NOWHERE)


def _is(column: pa.ChunkedArray, *words: str) -> np.ndarray:
    return _true(pc.is_in(column, pa.array(words, pa.string())))


def _true(marks: pa.ChunkedArray) -> np.ndarray:
    return marks.fill_null(False).to_numpy().astype(bool)
