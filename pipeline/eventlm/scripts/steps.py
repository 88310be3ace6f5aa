"""Choosing a script's steps among the candidates, and finding which are alternatives."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from eventlm.scripts.association import Candidate, predicate_of, role_of
from eventlm.scripts.relations import Relations

MAX_STEPS, MAX_OTHER_OUTCOMES = 9, 2
MIN_FIT, MIN_SHARE_OF_BEST = 1.2, 0.2
ALTERNATIVE = 0.5  # the cosine of verbs that may be two outcomes of one thing
MIN_CHANCE_MEETINGS = 3


class Choice(NamedTuple):
    slots: list[str]  # its own, then its paraphrases
    fit: float


def choose_steps(
    seed: list[str], candidates: Sequence[Candidate], relations: Relations
) -> list[Choice]:
    """The seed, then each time what goes best with it and with the steps so far.

    A verb is used once, in the role that fits best.
    """
    steps, rest = [Choice(seed, 0)], list(candidates)
    floor = max(MIN_FIT, MIN_SHARE_OF_BEST * rest[0].score) if rest else 0

    def fit(each: Candidate) -> float:
        ties = [relations.score(step.slots[0], each.slot) for step in steps[1:]]
        # Capped, or the script would drift from the seed to what the corpus tells most.
        return each.score + min(sum(ties) / max(2, len(ties)), 2 * each.score)

    while rest and fit(best := max(rest, key=fit)) >= floor:
        rest = [each for each in rest if predicate_of(each.slot) != predicate_of(best.slot)]
        if same := [s for s in steps[1:] if relations.are_synonyms(s.slots[0], best.slot)]:
            same[0].slots.append(best.slot)
        elif len(steps) < MAX_STEPS:
            steps.append(Choice([best.slot], fit(best)))
    return steps + _other_outcomes(steps, candidates, relations)[:MAX_OTHER_OUTCOMES]


def _other_outcomes(
    steps: Sequence[Choice], candidates: Sequence[Candidate], relations: Relations
) -> list[Choice]:
    """The rarer side of a branch, which would not be chosen for itself."""
    used = {predicate_of(slot) for step in steps for slot in step.slots}
    found = []
    for own, *_ in (step.slots for step in steps[1:]):
        for each in candidates:
            if (
                predicate_of(each.slot) not in used
                and role_of(each.slot) == role_of(own)
                and each.score >= MIN_FIT
                and relations.are_alternatives(own, each.slot)
                and not relations.are_ordered([own], [each.slot])
            ):
                found.append(Choice([each.slot], each.score))
                used.add(predicate_of(each.slot))
                break
    return found


def branches_of(
    steps: Sequence[Sequence[str]], candidates: Sequence[Candidate], relations: Relations
) -> list[list[int]]:
    """Pairs of steps in no order that the text joins by "or", or that exclude each other."""
    by_slot = {each.slot: each for each in candidates}
    sides = [(relations.lead(steps[0], s) > 0) - (relations.lead(s, steps[0]) > 0) for s in steps]
    groups: list[list[int]] = []
    for a, b in combinations(range(1, len(steps)), 2):
        one, other = by_slot[steps[a][0]], by_slot[steps[b][0]]
        if (
            sides[a] * sides[b] >= 0
            and not any({a, b} & set(group) for group in groups)
            and not relations.are_ordered(steps[a], steps[b])
            and (
                relations.are_alternatives(one.slot, other.slot) or _exclude(one, other, relations)
            )
        ):
            groups.append([a, b])
    return groups


def _exclude(one: Candidate, other: Candidate, relations: Relations) -> bool:
    """Like verbs that are common enough to meet by chance, and seldom do."""
    by_chance = one.stories * other.stories / one.seed_stories
    met = relations.votes([one.slot], [other.slot])["stories"]
    return (
        by_chance >= MIN_CHANCE_MEETINGS * (1 + met)
        and relations.similarity(one.slot, other.slot) >= ALTERNATIVE
    )
