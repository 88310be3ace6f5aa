"""A found script as users get it: the JSON of `eventlm scripts --json`."""

from typing import Any

import numpy as np

from eventlm.scripts.cues import CUES
from eventlm.scripts.display import Script, documents
from eventlm.scripts.finding import Found
from eventlm.scripts.seeds import VERB
from eventlm.scripts.store import NOWHERE, SLOTS, Store, pair_keys
from eventlm.scripts.suggesting import suggestions_for, title_of

QUOTES = 5
THIN_DOCUMENTS = 10


def script_of(store: Store, found: Found, title: str | None, quotes: int | None) -> Script:
    """`quotes` is how many each step and each arrow has, or None for all."""
    place = found.places
    stating = len(documents_of(store, found.rows[0])) if found.rows else 0
    wider = len(np.unique(store.passages["document"][found.outline.situation.passages]))
    nearest = (
        suggestions_for(store, found.outline.seed, stating, found.outline.allowed)
        if stating < THIN_DOCUMENTS
        else []
    )
    quoter = Quoter(store, found)
    return {
        "id": found.outline.seed.id,
        "title": title or _title(store, found),
        "documents": stating,
        "situation_documents": wider,
        "note": _note(stating, wider, len(found.rows), nearest),
        "nearest": nearest,
        "roles": found.roles.described,
        "steps": [_step(quoter, step, quotes) for step in place],
        "order": [
            {
                "before": place[edge.before],
                "after": place[edge.after],
                "documents": len(edge.votes),
                "against": len(edge.against),
                "evidence": [quoter.of_vote(vote) for vote in edge.votes[:quotes]],
                "evidence_against": [quoter.of_vote(vote) for vote in edge.against[:quotes]],
            }
            for edge in sorted(found.edges, key=lambda e: (place[e.before], place[e.after]))
        ],
        "branches": [sorted(place[step] for step in pair) for pair in found.branches],
    }


def documents_of(store: Store, rows: np.ndarray) -> np.ndarray:
    return np.unique(store.passages["document"][store.events["passage"][rows]])


class Quoter:
    def __init__(self, store: Store, found: Found) -> None:
        self.store, self.found = store, found
        self._names = store.documents["document"]

    def of_event(self, step: int, row: int) -> dict[str, Any]:
        event = self.store.events[row]
        document = int(self.store.passages["document"][event["passage"]])
        return {
            "document": self._names[document].as_py(),
            "sentence": self.store.sentence_numbers(np.array([event["sentence"]])).item(),
            "text": self.store.text(event["sentence"]),
            "marks": self._marks(step, row),
            "metadata": self.store.metadata(document),
        }

    def of_vote(self, vote: np.void) -> dict[str, Any]:
        """The earlier event's quote, with the later one's as `then`."""
        before, after, earlier, later, cue = vote.item()
        then = self.of_event(after, later)
        del then["document"], then["metadata"]
        return self.of_event(before, earlier) | {"cue": CUES[cue][0], "then": then}

    def _marks(self, step: int, row: int) -> list[dict[str, Any]]:
        event, stated = self.store.events[row], self.found.outline.stated
        slot = stated.slots[np.searchsorted(stated.rows, row)] if step == 0 else VERB
        words = list(zip(event["word_start"].tolist(), event["word_end"].tolist(), strict=True))
        roles = self.found.roles.of_place
        spans: dict[tuple[int, int], int | None] = {
            words[each]: roles[step, each] for each in SLOTS if (step, each) in roles
        }
        spans[event[["start", "end"]].item() if slot == VERB else words[slot]] = None
        return [
            {"start": start, "end": end, "role": spans[start, end]}
            for start, end in sorted(spans)
            if end != NOWHERE
        ]


def _title(store: Store, found: Found) -> str:
    seed = found.outline.seed
    if found.rows and seed.verb and not seed.others:
        return title_of(store, seed, store.events[found.rows[0]])
    return " ".join(filter(None, (seed.others, seed.agent, seed.verb, *seed[2:6])))


def _step(quoter: Quoter, step: int, quotes: int | None) -> dict[str, Any]:
    store, found = quoter.store, quoter.found
    rows, wording = found.rows[step], found.wordings[step]
    roles = found.roles.of_place
    return {
        "lemma": wording.lemma,
        "paraphrases": wording.paraphrases,
        "phrase": wording.phrase,
        "parts": [
            {"text": text, "role": None if slot is None else roles.get((step, slot))}
            for text, slot in wording.parts
        ],
        "documents": len(documents_of(store, rows)),
        "mentions": len(rows),
        "is_seed": step == 0,
        "evidence": [quoter.of_event(step, row) for row in _likest(store, rows)[:quotes].tolist()],
    }


def _likest(store: Store, rows: np.ndarray) -> np.ndarray:
    """One from each document before any second, and those with the usual words first."""
    events = store.events[rows]
    usual = np.zeros(len(rows))
    for column, weight in (
        (pair_keys(events["verb"], events["particle"]), len(SLOTS)),
        *((events["lemma"][:, slot], 1) for slot in SLOTS),
    ):
        _, inverse, counts = np.unique(column, return_inverse=True, return_counts=True)
        usual += weight * (counts[inverse] == counts.max())
    # Multiplying by a large odd number scatters them, so that quotes are not all of one year.
    scattered = events["passage"].astype(np.uint32) * np.uint32(2654435761)
    order = np.lexsort((scattered, -usual))
    is_later = np.ones(len(rows), bool)
    owners = store.passages["document"][events["passage"][order]]
    is_later[np.unique(owners, return_index=True)[1]] = False
    return rows[order[np.argsort(is_later, kind="stable")]]


def _note(stating: int, wider: int, steps: int, nearest: list[dict[str, Any]]) -> str | None:
    held = f"{documents(stating)} hold{'s' * (stating == 1)} this event"
    if not stating:
        note = "No document holds this event."
    elif steps == 1:
        note = f"{held}, and no other event recurs with it."
    elif stating < THIN_DOCUMENTS:
        note = f"Only {held}, so the evidence is thin."
        if wider > stating:
            note += f" The other steps are also counted in {documents(wider - stating)} like it."
    else:
        return None
    offers = ", ".join(f'"{each["title"]}" ({each["documents"]:,})' for each in nearest)
    return note + f" The nearest seeds that the corpus holds: {offers}." * bool(nearest)
