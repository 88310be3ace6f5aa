"""Schemas made of real events: a model chooses among those that follow the seed in the corpus."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from eventlm.events import NULL, Event
from eventlm.scripts.finding import Found, completed, outline_of
from eventlm.scripts.order import CONTRARY_Z
from eventlm.scripts.seeds import Seed, lemma_of, read_seed, statements_of
from eventlm.scripts.store import AGENT, NONE, OBLIQUE, PATIENT, PERSON, Store

WORDINGS = 4  # of each step
MIN_STATING = 3  # passages. A seed with fewer is made less particular.
MERIT_WEIGHT, FOLLOWS_WEIGHT = 2.0, 1.0  # beside the model's nats
Scorer = Callable[
    [Sequence[Event], Sequence[Event]], Sequence[float]
]  # a story, and what may follow


def attested_schema(store: Store, seed: Sequence[Event], events: int, score: Scorer) -> list[Event]:
    """Up to so many steps of the seed's script, each in words that a document has.

    No two are one step or each other's alternative, and no order is one that the corpus is against.
    """
    if not (found := _script(store, seed)):
        return []
    told = {lemma_of(store, event.verb, "verb") for event in seed}
    steps = enumerate(found.outline.steps.chosen, 1)
    left = {
        n: MERIT_WEIGHT * np.log(step.merit) + FOLLOWS_WEIGHT * min(found.z_scores[0, n], 2)
        for n, step in steps
        if found.z_scores[0, n] > -CONTRARY_Z
        and told.isdisjoint([found.wordings[n].lemma, *found.wordings[n].paraphrases])
    }
    chosen: dict[int, Event] = {}
    wordings = {n: list(_wordings(store, found.rows[n])) for n in left}
    while len(chosen) < events and (pairs := [(n, each) for n in left for each in wordings[n]]):
        scores = score([*seed, *chosen.values()], [event for _, event in pairs])
        best, event = pairs[
            int(np.argmax([s + left[n] for s, (n, _) in zip(scores, pairs, strict=True)]))
        ]
        chosen[best] = event
        left = {n: merit for n, merit in left.items() if _can_join(found, n, best)}
    return [chosen[n] for n in found.places if n in chosen]


def _script(store: Store, seed: Sequence[Event]) -> Found | None:
    """Around the latest event that the corpus holds, if need be whoever its subject is."""
    read = [read_seed(store, str(event)) for event in reversed(seed)]
    vaguer = [each._replace(agent="") for each in read if each.patient or each.oblique]
    for each in (*read, *vaguer):
        if (
            each != Seed()
            and len(np.unique(store.events["passage"][statements_of(store, each).rows]))
            >= MIN_STATING
        ):
            return completed(store, outline_of(store, each))
    return None


def _can_join(found: Found, step: int, other: int) -> bool:
    first, second = sorted((step, other), key=found.places.__getitem__)
    is_rival = {step, other} in map(set, found.branches)
    is_same = found.wordings[step].lemma == found.wordings[other].lemma
    return not (is_rival or is_same) and found.z_scores[first, second] > -CONTRARY_Z


def _wordings(store: Store, rows: np.ndarray) -> Iterator[Event]:
    """As the text has them, the commonest first. One with a name would be of another story."""
    events = store.events[rows]
    events = events[~events["is_alleged"] & ~events["is_noun"]]
    passive, every = events["is_passive"], np.arange(len(events))
    is_direct = ~passive & (events["lemma"][:, PATIENT] != NONE)
    subject, obj = np.where(passive, PATIENT, AGENT), np.where(is_direct, PATIENT, OBLIQUE)
    is_common = (events["noun"] == events["lemma"]) | (events["lemma"] == NONE)
    is_common |= (events["animacy"] == PERSON) & (events["lemma"] != events["name"])
    keys = np.column_stack(
        [
            events["form"],
            events["written"][every, subject],
            events["written"][every, obj],
            np.where(is_direct, NONE, events["preposition"]),
        ]
    )[is_common[every, subject] & is_common[every, obj] & (events["lemma"][every, subject] != NONE)]
    for key, _ in Counter(map(tuple, keys.tolist())).most_common(WORDINGS):
        verb, who, what, preposition = map(store.word, key)
        yield Event(verb, who, what or NULL, preposition or None)
