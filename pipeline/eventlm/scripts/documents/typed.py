"""An event that a user typed, as a seed or as an example of a step."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from eventlm.lexicon.inflections import past_of
from eventlm.scripts.documents.statements import read_seed, statements_of
from eventlm.scripts.index.events import PERSONAL_PRONOUNS
from eventlm.scripts.index.meanings import Request, encoded, meaning_of
from eventlm.scripts.index.store import Store
from eventlm.typed.seeds import Seed


class Typed(NamedTuple):
    seed: Seed
    statements: pd.DataFrame
    meaning: np.ndarray  # as an event's in the corpus
    is_alleged: bool = False
    source: str = ""  # an example's text and line, for messages


def typed_seed(store: Store, seed: Seed) -> Typed:
    """Its meaning comes from its lemmas, so that its `id` gives the same script as its text."""
    if not seed.verb:
        [phrase] = encoded(Request(str(seed)))
        return Typed(seed, statements_of(store, seed), meaning_of(phrase, phrase))
    form = past_of(seed.verb)[0]
    text = str(seed._replace(verb=form, agent=seed.agent or "someone", others=""))
    return Typed(seed, statements_of(store, seed), _meaning(f"{text} {seed.others}", form, seed))


def typed_example(store: Store, text: str) -> Typed:
    """In "He was *pronounced* dead after he arrived", the stars pick the event."""
    starred = re.search(r"\*(\w+)[\w ]*\*", text)
    plain = text.replace("*", "")
    seed, form = read_seed(store, plain, starred[1].lower() if starred else "", is_event=True)
    if not seed.verb:
        return typed_seed(store, seed)
    # With no noun, it is matched by meaning alone: "I put it" must not claim every "put".
    is_alleged = "allegedly" in plain.lower()
    has_noun = bool({seed.agent, seed.patient, seed.oblique} - {"", *PERSONAL_PRONOUNS})
    statements = (
        statements_of(store, seed) if has_noun and not is_alleged else store.events(event=[])
    )
    return Typed(seed, statements, _meaning(plain, form, seed), is_alleged)


def _phrase(seed: Seed) -> str:
    """As the index words an event."""
    return " ".join(
        word for word in str(seed._replace(others="")).split() if word not in PERSONAL_PRONOUNS
    )


def _meaning(text: str, form: str, seed: Seed) -> np.ndarray:
    verb = re.search(rf"(?<!\w){re.escape(form)}(?!\w)", text, re.IGNORECASE)
    vectors = encoded(Request(text, (verb.span() if verb else (0, len(text)),)))
    return meaning_of(vectors[1], encoded(Request(_phrase(seed)))[0])
