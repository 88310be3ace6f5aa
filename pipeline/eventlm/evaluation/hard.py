"""Cloze items that neither word matching nor a look at the candidates alone can answer.

An item's distractors are other items' true continuations that `lexical` ranks next to its own, a
random number of them above it. They are dealt out so that each continuation is a distractor five
times. Word frequencies come from the set itself, so that it is the same for every training corpus.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from eventlm.evaluation.matching import RARITY_WEIGHT, Matcher
from eventlm.evaluation.questions import Choice, Events, words_of
from eventlm.events import format_sequence
from eventlm.prepare.cloze import DISTRACTORS, ClozeItem

POOL = 2000  # items that lend each other distractors; time and memory grow with its square
# A distractor costs its distance in rank from the answer, plus these penalties. It should share the
# same words with the seed as the answer does, so that they score alike under any word weights.
_OTHER_WORDS, _WRONG_SIDE, _FORBIDDEN = 1e3, 1e5, 1e12


def hard_choices(items: Sequence[ClozeItem], vectors: Mapping[str, np.ndarray]) -> list[Choice]:
    # Keep one item for each distinct continuation, so that no distractor equals its answer.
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

    scores, held = _every_match(prefixes, answers, matcher)
    # Rounded, so that the processor's last bits decide nothing; ties then fall at random.
    scores = scores.round(6) + np.random.default_rng(0).uniform(0, 1e-7, scores.shape)
    is_alike = held == held.diagonal()[:, None]
    if not len(kept := _with_rivals(scores > scores.diagonal()[:, None], is_alike)):
        return []
    scores, is_alike = scores[np.ix_(kept, kept)], is_alike[np.ix_(kept, kept)]
    ranks = (-scores).argsort(axis=1).argsort(axis=1)
    below = ranks - ranks.diagonal()[:, None]  # how far under the answer each continuation ranks
    texts = (format_sequence(prefixes[n] + answers[n]) for n in kept)
    above = np.array([random.Random(text).randint(0, DISTRACTORS) for text in texts])
    costs = np.abs(below) + _OTHER_WORDS * ~is_alike
    np.fill_diagonal(costs, _FORBIDDEN)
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


def _every_match(
    prefixes: list[Events], answers: list[Events], matcher: Matcher
) -> tuple[np.ndarray, np.ndarray]:
    """(items, continuations): `lexical`'s scores, and a bit mask of the seed's words shared."""
    holders = defaultdict(list)
    for column, events in enumerate(answers):
        for word in words_of(events):
            holders[word].append(column)
    left, right = (np.stack(list(map(matcher.direction, each))) for each in (prefixes, answers))
    scores, held = left @ right.T, np.zeros((len(prefixes), len(answers)), np.uint8)
    for row, prefix in enumerate(prefixes):
        for bit, word in enumerate(sorted(words_of(prefix))):
            scores[row, holders[word]] += RARITY_WEIGHT * matcher.rarity(word)
            held[row, holders[word]] |= 1 << bit
    return scores, held


def _with_rivals(outranks: np.ndarray, is_alike: np.ndarray) -> np.ndarray:
    """Items with five higher-scoring rivals that share the same seed words, and five kept."""
    kept = np.flatnonzero((outranks & is_alike).sum(axis=1) >= DISTRACTORS)
    while not (has_rivals := outranks[np.ix_(kept, kept)].sum(axis=1) >= DISTRACTORS).all():
        kept = kept[has_rivals]
    return kept
