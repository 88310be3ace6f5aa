"""What to say of a seed that few documents tell, and seeds that the corpus holds more of."""

from typing import Any

import numpy as np

from eventlm.scripts.documents.statements import statements_of
from eventlm.scripts.documents.titles import title_of
from eventlm.scripts.finding import Found
from eventlm.scripts.index.events import AGENT, PATIENT
from eventlm.scripts.index.store import Store
from eventlm.scripts.show.display import documents
from eventlm.scripts.steps.wording import by_count
from eventlm.typed.seeds import Seed

THIN_DOCUMENTS, OFFERS = 10, 3


def nearest_seeds(
    store: Store, seed: Seed, found: Found, is_allowed: np.ndarray
) -> list[dict[str, Any]]:
    """The seed less a word, and then the commonest events of its nouns."""
    if len(found.documents) >= THIN_DOCUMENTS:
        return []
    plain = seed._replace(others="")
    choices = [plain, *(plain._replace(**{slot: ""}) for slot in ("agent", "oblique", "patient"))]
    for noun in filter(None, (seed.patient, seed.oblique, seed.agent)):
        cast = store.participants(noun=[noun], slot=[PATIENT, AGENT])
        events = cast.join(
            store.events(event=cast.event, is_happening=[True]).verb, on="event", how="inner"
        )
        for pair in by_count(events.slot + " " + events.verb)[:OFFERS]:
            slot, _, verb = pair.partition(" ")
            choices.append(Seed(verb, **{slot: noun}))
    offers: dict[str, dict[str, Any]] = {}
    for each in dict.fromkeys([*choices, Seed(seed.verb)]):
        if len(offers) < OFFERS and each.verb and each != seed:
            events = statements_of(store, each)
            if (count := events.document[is_allowed[events.document]].nunique()) > len(
                found.documents
            ):
                title = title_of(store, each, events)
                offers.setdefault(title, {"id": each.id, "title": title, "documents": count})
    return list(offers.values())


def note_on(found: Found, nearest: list[dict[str, Any]]) -> str | None:
    count, notes = len(found.documents), []
    held = f"{documents(count)} hold{'s' * (count == 1)} this event"
    if not count:
        notes.append("No document holds this event.")
    elif count < THIN_DOCUMENTS:
        notes.append(f"Only {held}, so the evidence is thin.")
    elif all(step.is_seed for step in found.steps):
        notes.append(f"{held}, and no other event recurs with it.")
    if nearest:
        offers = ", ".join(f'"{each["title"]}" ({each["documents"]:,})' for each in nearest)
        notes.append(f"The nearest seeds that the corpus holds: {offers}.")
    if found.unmatched and count:
        notes.append(f"No mention is like {', '.join(each.source for each in found.unmatched)}.")
    return " ".join(notes) or None
