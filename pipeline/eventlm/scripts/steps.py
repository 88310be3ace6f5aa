"""Choosing a script's steps among the candidates, and finding which are alternatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from eventlm.scripts.association import Candidate, predicate_of
from eventlm.scripts.relations import Relations
from eventlm.scripts.store import Row

CANDIDATES, MAX_STEPS = 30, 9
MIN_SCORE, MIN_SHARE_OF_BEST = 1.5, 0.04
ALTERNATIVE = 0.5  # the cosine of verbs that may be two outcomes of one thing
MIN_BRANCH_STORIES, MAX_SHARED = 4, 0.2


@dataclass
class Step:
    """A slot, then its paraphrases."""

    slots: list[str]
    found: list[tuple[Row, Row]]

    @property
    def stories(self) -> set[int]:
        return {chain["story"] for chain, _ in self.found}


def choose_steps(seed: Step, candidates: Sequence[Candidate], relations: Relations) -> list[Step]:
    """The seed first. A verb is used once, in the role that goes best with the seed."""
    steps, used = [seed], set[str]()
    floor = max(MIN_SCORE, MIN_SHARE_OF_BEST * candidates[0].score) if candidates else 0
    for each in candidates:
        if each.score < floor or predicate_of(each.slot) in used:
            continue
        used.add(predicate_of(each.slot))
        own = Step([each.slot], list(each.found))
        if same := next(
            (s for s in steps[1:] if relations.are_synonyms(s.slots[0], each.slot)), None
        ):
            same.slots.append(each.slot)
            same.found += own.found
        elif len(steps) < MAX_STEPS:
            steps.append(own)
    return steps


def branches_of(steps: Sequence[Step], relations: Relations) -> list[list[int]]:
    """Pairs of like steps, on one side of the seed, that a story seldom has together."""
    seed = steps[0].slots
    sides = [
        (relations.lead(seed, s.slots) > 0) - (relations.lead(s.slots, seed) > 0) for s in steps
    ]
    groups: list[list[int]] = []
    for a, b in combinations(range(1, len(steps)), 2):
        one, other = steps[a], steps[b]
        if (
            sides[a] == sides[b] != 0
            and not any({a, b} & set(group) for group in groups)
            and relations.similarity(one.slots[0], other.slots[0]) >= ALTERNATIVE
            and not relations.are_ordered(one.slots, other.slots)
            and _exclude(one, other)
            and relations.seldom_meet(one.slots[0], other.slots[0])
        ):
            groups.append([a, b])
    return groups


def _exclude(one: Step, other: Step) -> bool:
    ours, theirs = one.stories, other.stories
    fewer = min(len(ours), len(theirs))
    return fewer >= MIN_BRANCH_STORIES and len(ours & theirs) <= MAX_SHARED * fewer
