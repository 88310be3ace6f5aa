"""Choosing a script's steps among the candidates, and finding which are alternatives."""

import math
from collections.abc import Sequence
from itertools import combinations

from eventlm.scripts.association import Candidate, predicate_of
from eventlm.scripts.relations import Relations

MAX_STEPS = 9
MIN_SCORE, MIN_SHARE_OF_BEST = 1.5, 0.04
ALTERNATIVE = 0.5  # the cosine of verbs that may be two outcomes of one thing
MIN_BRANCH_STORIES = 4
GROW = 1.0


def choose_steps(
    seed: list[str], candidates: Sequence[Candidate], relations: Relations
) -> list[list[str]]:
    """Each step's slot and then its paraphrases, the seed first. A verb is used once."""
    steps = [seed]
    floor = max(MIN_SCORE, MIN_SHARE_OF_BEST * candidates[0].score) if candidates else 0
    rest = [each for each in candidates if each.score >= floor]

    def fit(each: Candidate) -> float:
        others = [relations.score(step[0], each.slot) ** 0.5 for step in steps[1:]]
        return each.score**0.5 + GROW * sum(others) / max(1, len(others))

    while rest:
        best = max(rest, key=fit).slot
        rest = [each for each in rest if predicate_of(each.slot) != predicate_of(best)]
        if same := next((s for s in steps[1:] if relations.are_synonyms(s[0], best)), None):
            same.append(best)
        elif len(steps) < MAX_STEPS:
            steps.append([best])
    return steps


def branches_of(steps: Sequence[Sequence[str]], relations: Relations) -> list[list[int]]:
    """Pairs of like steps, on one side of the seed, that a story seldom has together."""
    seed = steps[0]
    sides = [(relations.lead(seed, s) > 0) - (relations.lead(s, seed) > 0) for s in steps]
    groups: list[list[int]] = []
    for a, b in combinations(range(1, len(steps)), 2):
        one, other = steps[a], steps[b]
        if (
            sides[a] == sides[b] != 0
            and not any({a, b} & set(group) for group in groups)
            and relations.similarity(one[0], other[0]) >= ALTERNATIVE
            and not relations.are_ordered(one, other)
            and relations.seldom_meet(one[0], other[0])
        ):
            groups.append([a, b])
    return groups
