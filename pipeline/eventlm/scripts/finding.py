"""The script around a seed, with all of its evidence."""

from typing import NamedTuple

import numpy as np

from eventlm.scripts.order import Edge, order_of, votes_elsewhere, votes_of
from eventlm.scripts.roles import Roles, roles_of
from eventlm.scripts.seeds import VERB, Seed, Statements, statements_of
from eventlm.scripts.situations import MAX_READ, Situation, situation_of, spread_out
from eventlm.scripts.steps import Steps, are_stated, step_rows, steps_of
from eventlm.scripts.store import Store
from eventlm.scripts.wording import Wording, agreeing, commonest, wording_of


class Outline(NamedTuple):
    seed: Seed
    stated: Statements
    situation: Situation
    steps: Steps
    allowed: np.ndarray | None  # marks the passages that were looked in


class Found(NamedTuple):
    """Step 0 is the seed. With no statement of it, there are no steps."""

    outline: Outline
    rows: list[np.ndarray]  # each step's events
    wordings: list[Wording]
    roles: Roles
    edges: list[Edge]
    places: dict[int, int]  # where each step is shown, in that order
    z_scores: np.ndarray
    branches: list[tuple[int, int]]


def outline_of(store: Store, seed: Seed, allowed: np.ndarray | None = None) -> Outline:
    """`allowed` marks the passages to look in."""
    stated = statements_of(store, seed)
    if allowed is not None:
        is_allowed = allowed[store.events["passage"][stated.rows]]
        stated = Statements(stated.rows[is_allowed], stated.slots[is_allowed])
    situation = situation_of(store, np.unique(store.events["passage"][stated.rows]), allowed)
    return Outline(seed, stated, situation, steps_of(store, situation, stated.verbs), allowed)


def completed(store: Store, outline: Outline) -> Found:
    """The steps were learned from part of the situation, and are counted in all of it."""
    _, stated, situation, steps, _ = outline
    if not len(stated.rows):
        return Found(outline, [], [], Roles([], {}), [], {}, np.zeros((0, 0)), [])
    rows = step_rows(store, situation.passages)
    types = store.events["type"][rows]
    own = [rows[np.isin(types, step.types)] for step in steps.chosen]
    own = [each[~are_stated(store, each, stated.verbs)] for each in own]
    own = [stated.rows, *(each[agreeing(store, store.events[each])] for each in own)]
    events = [store.events[each] for each in own]
    wordings = [
        _seed_wording(store, outline, events[0]),
        *(wording_of(store, e) for e in events[1:]),
    ]
    is_narrative = situation.is_narrative
    votes = votes_of(store, [stated.verbs, *own[1:]], is_narrative)  # a thing has no time
    read = np.searchsorted(situation.read, store.events["passage"][votes["earlier"]])
    is_whole = len(situation.read) == len(situation.passages)
    stories = situation.stories[read] if is_whole else np.full(len(votes), situation.stories.mean())
    rivals = [(a + 1, b + 1) for a, b in steps.rivals]
    prior = votes[:0]
    if not is_narrative:  # few of its documents then have a cue
        step_types = [
            np.unique(store.events["type"][stated.verbs]),
            *(s.types for s in steps.chosen),
        ]
        prior = votes_elsewhere(store, step_types, situation.passages, outline.allowed)
    order = order_of(votes, stories, prior, len(own), {*rivals, *((b, a) for a, b in rivals)})
    roles = roles_of(store, [spread_out(each, MAX_READ * 5) for each in events], wordings)
    return Found(outline, own, wordings, roles, *order, rivals)


def _seed_wording(store: Store, outline: Outline, events: np.ndarray) -> Wording:
    if outline.seed.verb:
        return wording_of(store, events)
    slots = outline.stated.slots
    written = events["written"][slots != VERB, slots[slots != VERB]]
    noun = outline.seed.patient
    return Wording(noun, [], [(store.word(commonest(written)) or noun, None)])
