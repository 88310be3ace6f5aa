"""A situation's steps: what is common in it, and much commoner than elsewhere."""

from typing import NamedTuple

import numpy as np

from eventlm.scripts.paraphrases import paraphrases_of
from eventlm.scripts.situations import Situation
from eventlm.scripts.store import NOWHERE, PATIENT, Store, pair_keys

MAX_TYPES = 400  # bounds the clustering's time
MAX_STEPS, MIN_SHARE_OF_BEST = 20, 0.25  # by F1 on InScript
MIN_STORIES, MIN_LIFT, MIN_SURPRISE = 2.5, 2.5, 2.8  # the last in standard errors
# Standard errors more, for text that strays from its story as it does from its tense.
DIGRESSION = 3.0
# In a corpus of one situation its steps are everywhere, and would look like chance.
MAX_SHARE_ELSEWHERE = 0.05


class Step(NamedTuple):
    types: np.ndarray
    merit: float


class Steps(NamedTuple):
    chosen: list[Step]  # the most telling first
    rivals: list[tuple[int, int]]  # pairs that are two outcomes of one thing


def steps_of(store: Store, situation: Situation, stated: np.ndarray) -> Steps:
    """Besides the seed, whose events are the rows `stated`."""
    rows = step_rows(store, situation.read)
    passage = np.searchsorted(situation.read, store.events["passage"][rows])
    sizes = np.bincount(passage)
    place = (np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[passage] + 0.5) / sizes[passage]
    types, member = _common_types(store, store.events["type"][rows], situation.stories[passage])
    if len(types) < 2:
        return Steps([], [])
    rows, passage, place, member = (each[member >= 0] for each in (rows, passage, place, member))
    events, steadiness = store.events[rows], store.passages["steadiness"][situation.read].mean()
    of_type, holds, twins, rivals = paraphrases_of(
        store, events, member, passage, place, steadiness
    )
    step = of_type[member]

    stories = holds @ situation.stories[: holds.shape[1]]
    elsewhere = np.bincount(of_type, store.types["passages"][types]) / len(store.passages)
    lift = holds.sum(axis=1) / len(situation.read) / elsewhere.clip(max=MAX_SHARE_ELSEWHERE)
    expected = stories / lift + 0.1
    surprise = np.sqrt(2 * (stories * np.log(stories / expected) - stories + expected).clip(min=0))
    is_likely = (lift >= MIN_LIFT) & (surprise >= MIN_SURPRISE) & (stories >= MIN_STORIES)
    is_telling = is_likely & (surprise >= MIN_SURPRISE + DIGRESSION * (1 - steadiness))
    # One outcome without the other would look like the only one.
    is_telling |= is_likely & rivals[:, is_telling].any(axis=1)
    # Two stories may agree by luck, so they count for little.
    merit = (stories - 1.5) / situation.stories.sum() * np.sqrt(np.log1p(lift))
    merit *= 1 + _chained(store, events, step, stated) / 2

    is_seed = np.bincount(step, are_stated(store, rows, stated)) >= np.bincount(step) / 3
    chosen: list[int] = []
    for each in np.argsort(-merit, kind="stable").tolist():
        # The best one or two may only reword the seed, and then dwarf the rest.
        is_minor = len(chosen) >= 3 and merit[each] < MIN_SHARE_OF_BEST * merit[chosen[2]]
        if is_minor or len(chosen) == MAX_STEPS:
            break
        if is_telling[each] and not (
            is_seed[each] or twins[each, is_seed].any() or twins[each, chosen].any()
        ):
            chosen.append(each)
    pairs: list[tuple[int, int]] = []
    for a, b in np.argwhere(np.triu(rivals[np.ix_(chosen, chosen)])).tolist():
        if not any({a, b} & set(pair) for pair in pairs):
            pairs.append((a, b))
    return Steps([Step(types[of_type == n], merit[n]) for n in chosen], pairs)


def step_rows(store: Store, passages: np.ndarray) -> np.ndarray:
    rows = store.rows_of(passages)
    return rows[store.events["is_step"][rows] & store.events["is_first"][rows]]


def are_stated(store: Store, rows: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """Which rows are the seed's predicates, or their objects: the "bath" of "took a bath"."""
    sentence, start = store.events["sentence"], store.events["start"]
    starts = np.column_stack([start[stated], store.events["word_start"][stated, PATIENT]])
    places = pair_keys(sentence[stated, None], starts)[starts != NOWHERE]
    return np.isin(rows, stated) | np.isin(pair_keys(sentence[rows], start[rows]), places)


def _chained(store: Store, events: np.ndarray, step: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """How often each step shares a participant with the seed (Chambers and Jurafsky 2008)."""
    passages, entities = store.events["passage"][stated], store.events["entity"][stated]
    cast = pair_keys(passages[:, None], entities)[entities >= 0]
    is_shared = np.isin(pair_keys(events["passage"][:, None], events["entity"]), cast).any(axis=1)
    beside = np.bincount(step, np.isin(events["passage"], passages))
    return (np.bincount(step, is_shared) + 0.3) / (beside + 1)


def _common_types(
    store: Store, own: np.ndarray, stories: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The types, and each event's place among them or -1. A common verb's rare types are kept."""
    types, inverse = np.unique(own, return_inverse=True)
    counts = np.bincount(inverse, stories)
    verbs = np.unique(store.types["verb"][types], return_inverse=True)[1]
    rank = np.argsort(-counts * np.bincount(verbs, counts)[verbs] ** 0.5, kind="stable")
    kept, places = np.sort(rank[:MAX_TYPES]), np.full(len(types), -1)
    places[kept] = np.arange(len(kept))
    return types[kept], places[inverse]
