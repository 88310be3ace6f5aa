"""The events that state a seed word for word, in any inflection and either voice."""

import re

import numpy as np
import pandas as pd

from eventlm.lexicon.derivations import verb_of
from eventlm.lexicon.inflections import is_listed
from eventlm.scripts.index.events import AGENT, COMPLEMENT, PATIENT
from eventlm.scripts.index.store import Store
from eventlm.typed.seeds import Seed, readings_of


def read_seed(store: Store, text: str, verb: str = "", is_event: bool = False) -> tuple[Seed, str]:
    """Of the ways to read it, the one that most events state, with its verb as it was typed."""
    readings = readings_of(text, store.usage, verb)
    if is_event:
        readings = {seed: form for seed, form in readings.items() if seed.verb} or readings
    best = max(readings, key=lambda seed: len(readings) == 1 or len(statements_of(store, seed)))
    return best, readings[best]


def statements_of(store: Store, seed: Seed) -> pd.DataFrame:
    """For a noun, the events that it takes part in. What is alleged or planned states nothing."""
    events = _with_verb(store, seed) if seed.verb else _with_noun(store, seed)
    return events[~events.is_alleged & ~events.is_planned]


def _with_verb(store: Store, seed: Seed) -> pd.DataFrame:
    events = store.events(verb=[seed.verb])
    if not any(seed[1:]):
        return events[events.particle == ""]
    cast = store.participants(event=events.index)

    def has(slot: str, word: str) -> np.ndarray:
        own = cast[cast.slot == slot]
        if word:
            own = own[(own.lemma == word) | (own.noun == word) | (own.name == word)]
        return events.index.isin(own.event) | (not word and slot in (AGENT, PATIENT, COMPLEMENT))

    is_plain = (events.particle == seed.particle) & has(PATIENT, seed.patient)
    is_plain &= has(seed.preposition or COMPLEMENT, seed.oblique)
    # The parser takes the "on" of "got on the bus" for a particle or for a preposition.
    is_phrasal = (events.particle == seed.preposition) & has(PATIENT, seed.oblique)
    is_phrasal &= bool(seed.preposition) and not (seed.particle or seed.patient)
    events = events[has(AGENT, seed.agent) & (is_plain | is_phrasal)]
    return events[_have_words(store.texts(events.line) if seed.others else [], seed, len(events))]


def _with_noun(store: Store, seed: Seed) -> pd.DataFrame:
    """ "Bombing" is also stated by "the bombing of the office", whose event is "bomb"."""
    cast = store.participants(lemma=[seed.patient])
    named = cast.event[_have_words(cast.phrase.tolist(), seed, len(cast))]
    verb, _, particle = (verb_of(seed.patient, is_listed) or "").partition(" ")
    derived = store.events(verb=[verb], particle=[particle], is_noun=[True])
    derived = derived[_have_words(store.texts(derived.line), seed, len(derived))]
    return store.events(event=[*named, *derived.index])


def _have_words(texts: list[str | None], seed: Seed, count: int) -> np.ndarray:
    marks = np.ones(count, bool)
    for word in seed.others.split():
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?:e?s)?(?!\w)", re.IGNORECASE)
        marks &= np.array([bool(pattern.search(text or "")) for text in texts], bool)
    return marks
