"""Cloze items that neither word matching nor a look at the candidates alone can answer.

An item's distractors are other items' true continuations. They have the same words of its seed as
its own has, and rank next to it by word vectors, a random number of them above it. So they rank next
to it by `lexical` too, whatever corpus gives that its word frequencies. They are dealt out so that
each continuation is a distractor five times.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.questions import Choice, Events, words_of
from eventlm.events import format_sequence
from eventlm.prepare.cloze import DISTRACTORS, ClozeItem

POOL = 2000  # items that lend each other distractors; time and memory grow with its square
_MISMATCH, _FORBIDDEN = 1e3, 1e9  # costs, in ranks


def hard_choices(items: Sequence[ClozeItem], vectors: Mapping[str, np.ndarray]) -> list[Choice]:
    # Of items with one continuation only the first is kept, lest a distractor equal an answer.
    prefixes: dict[Events, Events] = {}
    for seed, (true, *_) in items:
        prefixes.setdefault(true, (seed,))
    matcher = Matcher.counting((e for true, seed in prefixes.items() for e in seed + true), vectors)
    answers, pools = list(prefixes), math.ceil(len(prefixes) / POOL)
    return [
        choice
        for pool in (answers[start::pools] for start in range(pools))
        for choice in _matched([prefixes[true] for true in pool], pool, matcher)
    ]


def _matched(prefixes: list[Events], answers: list[Events], matcher: Matcher) -> list[Choice]:
    from scipy.optimize import linear_sum_assignment

    # Rounded, so that the processor's last bits decide nothing; ties then fall at random.
    left, right = (np.stack(list(map(matcher.direction, each))) for each in (prefixes, answers))
    cosines = (left @ right.T).round(6)
    cosines += np.random.default_rng(0).uniform(0, 1e-7, cosines.shape)
    is_alike = _has_the_same_words(prefixes, answers)
    if not len(kept := _with_rivals(cosines, is_alike)):
        return []
    cosines, is_alike = cosines[np.ix_(kept, kept)], is_alike[np.ix_(kept, kept)]
    ranks = np.where(is_alike, -cosines, np.inf).argsort(axis=1, kind="stable").argsort(axis=1)
    below = ranks - ranks.diagonal()[:, None]  # how far under the answer each continuation ranks
    texts = (format_sequence(prefixes[n] + answers[n]) for n in kept)
    above = np.array([random.Random(text).randint(0, DISTRACTORS) for text in texts])
    costs = np.abs(below) + _MISMATCH * ~is_alike + _FORBIDDEN * np.eye(len(kept))
    dealt = []
    for turn in range(DISTRACTORS):
        is_wrong_side = (below < 0) != (turn < above)[:, None]
        rows, columns = linear_sum_assignment(costs + _MISMATCH * is_wrong_side)
        costs[rows, columns] = _FORBIDDEN
        dealt.append(kept[columns])
    return [
        Choice(prefixes[own], [answers[n] for n in (own, *others)])
        for own, *others in zip(kept, *dealt, strict=True)
    ]


def _has_the_same_words(prefixes: list[Events], answers: list[Events]) -> np.ndarray:
    """(items, continuations): whether it has just those words of the seed that the answer has."""
    holders = defaultdict(list)
    for column, events in enumerate(answers):
        for word in words_of(events):
            holders[word].append(column)
    held = np.zeros((len(prefixes), len(answers)), np.uint8)
    for row, prefix in zip(held, prefixes, strict=True):
        for bit, word in enumerate(words_of(prefix)):
            row[holders[word]] += 1 << bit
    return held == held.diagonal()[:, None]


def _with_rivals(cosines: np.ndarray, is_alike: np.ndarray) -> np.ndarray:
    """The items that have five like continuations above their answer, and five below it."""
    own = cosines.diagonal()[:, None]
    sides, kept = is_alike & np.stack([cosines > own, cosines < own]), np.arange(len(cosines))
    while not (has_rivals := (sides[:, kept][..., kept].sum(axis=2) >= DISTRACTORS).all(0)).all():
        kept = kept[has_rivals]
    return kept
