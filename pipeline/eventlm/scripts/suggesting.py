"""Seeds that the corpus does hold, for one that it does not."""

from typing import Any

import numpy as np

from eventlm.scripts.seeds import Seed, statements_of
from eventlm.scripts.store import AGENT, OBLIQUE, PATIENT, SOMETHING, Store
from eventlm.scripts.wording import wording_of

OFFERS = 3


def seed_of_type(store: Store, code: int) -> Seed:
    verb, particle, preposition, slot, word, *_ = store.types[code].item()
    noun = store.word(word) if word > SOMETHING else ""
    agent, patient, oblique = (noun * (slot == each) for each in (AGENT, PATIENT, OBLIQUE))
    return Seed(
        store.word(verb), agent, patient, store.word(particle), store.word(preposition), oblique
    )


def suggestions_for(
    store: Store, seed: Seed, documents: int, allowed: np.ndarray | None
) -> list[dict[str, Any]]:
    """The seed less a word, and then the commonest events of its nouns or its verb."""
    choices = [seed._replace(others="")]
    choices += [seed._replace(others="", **{slot: ""}) for slot in ("agent", "oblique", "patient")]
    types = store.types[store.types["is_alleged"] == 0]
    known = np.flatnonzero(store.types["is_alleged"] == 0)
    for field, word in (
        *(("word", w) for w in (seed.patient, seed.oblique, seed.agent)),
        ("verb", seed.verb),
    ):
        own = np.flatnonzero((types[field] == store.codes([word])[0]) & bool(word))
        commonest = own[np.argsort(-types["passages"][own], kind="stable")[:2]]
        choices += [seed_of_type(store, code) for code in known[commonest]]
    offers: dict[str, dict[str, Any]] = {}
    for each in dict.fromkeys(choices):
        if len(offers) < OFFERS and each.verb and each != seed:
            events = store.events[statements_of(store, each).rows]
            events = events if allowed is None else events[allowed[events["passage"]]]
            count = len(np.unique(store.passages["document"][events["passage"]]))
            if count > documents:
                title = title_of(store, each, events)
                offers.setdefault(title, {"id": each.id, "title": title, "documents": count})
    return list(offers.values())


def title_of(store: Store, seed: Seed, events: np.ndarray) -> str:
    """Its phrase with no word but its own, so that its count is true of it and it can be typed."""
    own = {AGENT: seed.agent, PATIENT: seed.patient, OBLIQUE: seed.oblique}
    return wording_of(store, events, own).phrase
