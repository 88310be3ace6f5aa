"""The order of a script's steps, by the votes of its situation's documents."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import repack_fields

from eventlm.scripts.cues import CUES, NO_CUE, cues_between
from eventlm.scripts.store import Store, pair_keys

MIN_Z, CONTRARY_Z = 1.4, 0.7  # in standard errors
MAJORITY = 2  # votes for an order to each against. In a large corpus, any split is significant.
PRIOR_VOTES, MAX_ELSEWHERE = (
    15,
    3000,
)  # the most that the rest of the corpus counts for, and is read
NEAR_EVENTS = 3  # a later mention is also compared with so many that follow it
VOTE = np.dtype([(name, np.int64) for name in ("before", "after", "earlier", "later", "cue")])
_WEIGHTS = np.array([weight for _, weight in CUES])


class Edge(NamedTuple):
    before: int
    after: int
    votes: np.ndarray  # one for each document that has this order, with its events' rows
    against: np.ndarray


class Order(NamedTuple):
    edges: list[Edge]
    places: dict[int, int]  # where each step is shown, in that order
    z_scores: np.ndarray  # how far the votes put each step before each other


def votes_of(store: Store, steps: Sequence[np.ndarray], is_narrative: bool) -> np.ndarray:
    """For each pair of steps, a vote from each document, by its surest cue."""
    rows, step = np.concatenate(steps), np.repeat(np.arange(len(steps)), [*map(len, steps)])
    order = np.argsort(rows, kind="stable")
    rows, step = rows[order], step[order]
    events = store.events[rows]
    passage = events["passage"]
    firsts = np.sort(np.unique(pair_keys(passage, step), return_index=True)[1])
    pairs = [(firsts[:-n], firsts[n:]) for n in range(1, len(steps))]
    every = np.arange(len(rows))
    for n in range(1, NEAR_EVENTS + 1):
        is_near = events["sentence"][n:] - events["sentence"][:-n] <= (not is_narrative)
        pairs.append((every[:-n][is_near], every[n:][is_near]))
    one, other = (np.concatenate(each) for each in zip(*pairs, strict=True))
    is_pair = (passage[one] == passage[other]) & (step[one] != step[other])
    one, other = one[is_pair], other[is_pair]
    cue, keeps = cues_between(_told(events, one), _told(events, other), is_narrative)
    earlier, later = np.where(keeps, [one, other], [other, one])
    votes = np.empty(len(cue), VOTE)
    votes["before"], votes["after"], votes["cue"] = step[earlier], step[later], cue
    votes["earlier"], votes["later"] = rows[earlier], rows[later]
    pair = np.minimum(step[one], step[other]) * len(steps) + np.maximum(step[one], step[other])
    surest = np.argsort(cue, kind="stable")[: np.count_nonzero(cue < NO_CUE)]
    keys = pair_keys(pair, store.passages["document"][passage[one]])[surest]
    return votes[surest[np.unique(keys, return_index=True)[1]]]


def votes_elsewhere(
    store: Store, types: Sequence[np.ndarray], counted: np.ndarray, allowed: np.ndarray | None
) -> np.ndarray:
    """Votes on these types that a situation does not count: by other passages, and by plans."""
    steps = []
    for own in types:
        verbs = np.unique(store.types["verb"][own]).tolist()
        rows = np.concatenate(
            [np.empty(0, int), *(store.rows_with(v)[:MAX_ELSEWHERE] for v in verbs)]
        )
        rows = rows[np.isin(store.events["type"][rows], own) & store.events["is_first"][rows]]
        if allowed is not None:
            rows = rows[allowed[store.events["passage"][rows]]]
        is_counted = np.isin(store.events["passage"][rows], counted)
        steps.append(rows[~is_counted | store.events["is_planned"][rows]])
    return votes_of(store, steps, is_narrative=False)


def order_of(
    votes: np.ndarray,
    stories: np.ndarray,
    prior: np.ndarray,
    count: int,
    apart: set[tuple[int, int]],
) -> Order:
    """The best-attested orders that agree with each other, less those that others imply.

    `stories` is what each vote counts for. The votes in `prior` help to settle an order that the
    situation's own favour, and are never counted in it. The pairs in `apart` stay unordered.
    """

    def tally(cast: np.ndarray, each: np.ndarray | float, power: int) -> np.ndarray:
        weights = each * _WEIGHTS[cast["cue"]] ** power
        cells = np.bincount(cast["before"] * count + cast["after"], weights, count**2)
        return cells.reshape(count, count)

    documents, elsewhere = tally(votes, 1, 0), tally(prior, 1, 0)
    scale = PRIOR_VOTES / (elsewhere + elsewhere.T).clip(min=PRIOR_VOTES)
    mass, variance = (tally(votes, stories, n) + scale * tally(prior, 1, n) for n in (1, 2))
    z_scores = (mass - mass.T) / np.sqrt(variance + variance.T).clip(min=1e-9)  # a sign test's z
    is_settled = (z_scores >= MIN_Z) & (mass > MAJORITY * mass.T) & (documents > documents.T)
    claims = [pair for pair in permutations(range(count), 2) if is_settled[pair]]
    later: list[set[int]] = [set() for _ in range(count)]
    kept = []
    for before, after in sorted(claims, key=lambda pair: -round(z_scores[pair], 6)):
        befores = [n for n, own in enumerate(later) if n == before or before in own]
        afters = {after, *later[after]}
        # A path of arrows must not imply an order that the documents lean against.
        implied = [(a, b) for a in befores for b in afters]
        if not any(a == b or (a, b) in apart or z_scores[a, b] <= -CONTRARY_Z for a, b in implied):
            kept.append((before, after))
            for step in befores:
                later[step] |= afters

    def cast(before: int, after: int) -> np.ndarray:
        own = votes[(votes["before"] == before) & (votes["after"] == after)]
        return own[np.argsort(own["cue"], kind="stable")]

    edges = [
        Edge(a, b, cast(a, b), cast(b, a))
        for a, b in kept
        if not any(b in later[between] for between in later[a])
    ]
    return Order(edges, _places(later, z_scores.clip(-2 * MIN_Z, 2 * MIN_Z)), z_scores)


def _places(later: list[set[int]], z_scores: np.ndarray) -> dict[int, int]:
    """Steps that have an arrow, each time the one that leans earliest, and then the rest."""
    left = [n for n, own in enumerate(later) if own or any(n in other for other in later)]
    shown = []
    while left:
        ready = [n for n in left if not any(n in later[other] for other in left)]
        shown.append(max(ready, key=lambda n: round(z_scores[n, left].sum(), 6)))
        left.remove(shown[-1])
    return {step: n for n, step in enumerate(dict.fromkeys([*shown, *range(len(later))]))}


def _told(events: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Only the fields that cues read, since there are many times more pairs than events."""
    fields = (
        "sentence start precedes follows year tense is_passive is_planned entity word_start".split()
    )
    return repack_fields(events[fields])[places]
