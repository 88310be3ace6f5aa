"""A situation's steps: what is common in it, and much commoner than elsewhere."""

from typing import NamedTuple

import numpy as np

from eventlm.scripts.paraphrases import paraphrases_of
from eventlm.scripts.situations import Situation
from eventlm.scripts.store import AGENT, NONE, NOWHERE, PATIENT, Store, pair_keys

MAX_TYPES = 400  # bounds the clustering's time
# These five by F1 on InScript. The last is in standard errors.
MAX_STEPS, MIN_SHARE_OF_BEST = 20, 0.25
MIN_STORIES, MIN_LIFT, MIN_SURPRISE = 2.5, 2.5, 3.3
CANDIDATES, CANDIDATE_LIFT = 40, 1.5  # by recall on AllSides' validation split
# In a corpus of one situation its steps are everywhere, and would look like chance.
MAX_SHARE_ELSEWHERE = 0.05
STEADY, FOCUS_POWER = 0.85, 6  # so that `focus` is 1 in stories and reports, and 0.1 in news
MANY_IMPERATIVES = 0.3  # under half, since a parser gives many of them a neighbouring subject
USUALLY_CHAINED = 0.3  # the share of a step's mentions that have one of the seed's participants


class Step(NamedTuple):
    types: np.ndarray
    merit: float
    lift: float  # how many times commoner it is in the situation than in the corpus
    passive: float  # the share of its mentions that are


class Steps(NamedTuple):
    chosen: list[Step]  # the most telling first
    rivals: list[tuple[int, int]]  # pairs that are two outcomes of one thing
    candidates: list[Step]  # a longer ranking, with those whose evidence is too weak to show


def steps_of(store: Store, situation: Situation, stated: np.ndarray) -> Steps:
    """Besides the seed, whose events are the rows `stated`."""
    rows = step_rows(store, situation.read)
    passage = np.searchsorted(situation.read, store.events["passage"][rows])
    sizes = np.bincount(passage)
    place = (np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[passage] + 0.5) / sizes[passage]
    types, member = _common_types(store, store.events["type"][rows], situation.stories[passage])
    if len(types) < 2:
        return Steps([], [], [])
    rows, passage, place, member = (each[member >= 0] for each in (rows, passage, place, member))
    events = store.events[rows]
    of_type, holds, twins, rivals = paraphrases_of(
        store, events, member, passage, place, situation.steadiness
    )
    step = of_type[member]

    stories = holds @ situation.stories[: holds.shape[1]]
    elsewhere = np.bincount(of_type, store.types["passages"][types]) / len(store.passages)
    lift = holds.sum(axis=1) / len(situation.read) / elsewhere.clip(max=MAX_SHARE_ELSEWHERE)
    expected = stories / lift + 0.1
    surprise = np.sqrt(2 * (stories * np.log(stories / expected) - stories + expected).clip(min=0))
    # Text that strays from its tense strays from its story too. What it tells of other people, or
    # in a passage that does not state the seed, then counts for less.
    focus = min(1, (situation.steadiness / STEADY) ** FOCUS_POWER)
    weights = situation.stories * np.where(np.isin(situation.read, situation.stating), 1, focus)
    support = holds @ weights[: holds.shape[1]]
    chained = _chained(store, events, step, stated)
    closeness = (2 * focus + chained) / (2 * focus + USUALLY_CHAINED)
    beyond_luck = 1 - 1.5 / stories.clip(min=1.5)  # two stories may agree by chance
    merit = support / weights.sum() * beyond_luck * closeness * np.sqrt(np.log1p(lift))

    is_likely = (lift * closeness.clip(max=1) >= MIN_LIFT) & (stories >= MIN_STORIES)
    is_likely &= (support >= 1) & ~_are_of_one_name(store, events, step, stated)
    is_likely &= ~_are_asides(events, step)
    is_telling = is_likely & (surprise >= MIN_SURPRISE)
    # One outcome without the other would look like the only one.
    is_telling |= is_likely & rivals[:, is_telling].any(axis=1)
    is_seed = np.bincount(step, are_stated(store, rows, stated)) >= np.bincount(step) / 3
    is_telling &= ~is_seed & ~twins[:, is_seed].any(axis=1)

    ranked = np.argsort(-merit, kind="stable")
    chosen = _distinct(ranked[is_telling[ranked]].tolist(), merit, twins)
    pairs: list[tuple[int, int]] = []
    for a, b in np.argwhere(np.triu(rivals[np.ix_(chosen, chosen)])).tolist():
        if not any({a, b} & set(pair) for pair in pairs):
            pairs.append((a, b))
    candidates = ranked[((lift >= CANDIDATE_LIFT) & ~is_seed)[ranked]][:CANDIDATES].tolist()
    passive = np.bincount(step, events["is_passive"]) / np.bincount(step)
    made = {
        n: Step(types[of_type == n], merit[n], lift[n], passive[n]) for n in {*chosen, *candidates}
    }
    return Steps([made[n] for n in chosen], pairs, [made[n] for n in candidates])


def step_rows(store: Store, passages: np.ndarray) -> np.ndarray:
    rows = store.rows_of(passages)
    return rows[store.events["is_step"][rows] & store.events["is_first"][rows]]


def are_stated(store: Store, rows: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """Which rows are the seed's predicates, or their objects: the "bath" of "took a bath"."""
    sentence, start = store.events["sentence"], store.events["start"]
    starts = np.column_stack([start[stated], store.events["word_start"][stated, PATIENT]])
    places = pair_keys(sentence[stated, None], starts)[starts != NOWHERE]
    return np.isin(rows, stated) | np.isin(pair_keys(sentence[rows], start[rows]), places)


def _distinct(ranked: list[int], merit: np.ndarray, twins: np.ndarray) -> list[int]:
    chosen: list[int] = []
    for each in ranked:
        # The best one or two may only reword the seed, and then dwarf the rest.
        is_minor = len(chosen) >= 3 and merit[each] < MIN_SHARE_OF_BEST * merit[chosen[2]]
        if is_minor or len(chosen) == MAX_STEPS:
            break
        if not twins[each, chosen].any():
            chosen.append(each)
    return chosen


def _chained(store: Store, events: np.ndarray, step: np.ndarray, stated: np.ndarray) -> np.ndarray:
    """How often each step shares a participant with the seed (Chambers and Jurafsky 2008)."""
    passages, entities = store.events["passage"][stated], store.events["entity"][stated]
    cast = pair_keys(passages[:, None], entities)[entities >= 0]
    is_shared = np.isin(pair_keys(events["passage"][:, None], events["entity"]), cast).any(axis=1)
    beside = np.bincount(step, np.isin(events["passage"], passages))
    return (np.bincount(step, is_shared) + USUALLY_CHAINED) / (beside + 1)


def _are_asides(events: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Marks imperatives outside of instructions. They address the reader: "click here"."""
    is_unwritten = events["word_start"][:, AGENT] == NOWHERE
    is_imperative = is_unwritten & (events["lemma"][:, AGENT] != NONE)
    shares = np.bincount(step, is_imperative) / np.bincount(step)
    return (shares >= MANY_IMPERATIVES) & (shares.mean() < MANY_IMPERATIVES / 2)


def _are_of_one_name(
    store: Store, events: np.ndarray, step: np.ndarray, stated: np.ndarray
) -> np.ndarray:
    """Marks the steps that mostly have one name, which the seed has not: that is one story."""
    names, uses = np.unique(store.events["name"][stated], return_counts=True)
    keys, counts = np.unique(pair_keys(step[:, None], events["name"]), return_counts=True)
    steps, named = np.divmod(keys, 2**32)
    is_usual = (named != NONE) & (counts > np.bincount(step)[steps] / 2)
    return np.bincount(steps, is_usual & ~np.isin(named, names[uses > len(stated) / 2])) > 0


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
