"""Cloze items that neither word matching nor a look at the candidates alone can answer.

An item's distractors are other items' true continuations that `lexical` ranks next to its own, a
random number of them above it. They are dealt out so that each continuation is a distractor five
times. Word frequencies come from the set itself, so that it is the same for every training corpus.
"""

import math
import random
from collections.abc import Mapping, Sequence

import numpy as np

from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.questions import Choice, Events
from eventlm.events import format_sequence
from eventlm.prepare.cloze import DISTRACTORS, ClozeItem

POOL = 2000  # items that lend each other distractors; time and memory grow with its square
_WRONG_SIDE, _FORBIDDEN = 1e3, 1e9  # costs, in ranks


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
    scores = matcher.every_lexical(prefixes, answers).round(6)
    scores += np.random.default_rng(0).uniform(0, 1e-7, scores.shape)
    if not len(kept := _with_rivals(scores)):
        return []
    ranks = (-scores[np.ix_(kept, kept)]).argsort(axis=1).argsort(axis=1)
    below = ranks - ranks.diagonal()[:, None]  # how far under the answer each continuation ranks
    texts = (format_sequence(prefixes[n] + answers[n]) for n in kept)
    above = np.array([random.Random(text).randint(0, DISTRACTORS) for text in texts])
    costs = np.abs(below) + _FORBIDDEN * np.eye(len(kept))
    dealt = []
    for turn in range(DISTRACTORS):
        is_wrong_side = (below < 0) != (turn < above)[:, None]
        rows, columns = linear_sum_assignment(costs + _WRONG_SIDE * is_wrong_side)
        costs[rows, columns] = _FORBIDDEN
        dealt.append(kept[columns])
    return [
        Choice(prefixes[own], [answers[n] for n in (own, *others)])
        for own, *others in zip(kept, *dealt, strict=True)
    ]


def _with_rivals(scores: np.ndarray) -> np.ndarray:
    """The items whose answer at least five of the others' outrank."""
    outranks, kept = scores > scores.diagonal()[:, None], np.arange(len(scores))
    while not (has_rivals := outranks[np.ix_(kept, kept)].sum(axis=1) >= DISTRACTORS).all():
        kept = kept[has_rivals]
    return kept
