"""How two slots stand to each other: the same step, alternatives, or one after the other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import permutations
from typing import NamedTuple

from eventlm.scripts.association import predicate_of, role_of, surprise
from eventlm.scripts.store import VOTES, Row, Store, marks

SAME_VERB = 0.6  # a cosine of word vectors
MAX_IN_ONE_SENTENCE = 0.4  # "killed and wounded" are two things
# What a story's vote counts for. Tense and the text's order are right about twice in three.
WEIGHTS = {"cued": 1.0, "tensed": 0.5, "told": 0.3}
SETTLED, LEANING = 1.4, 0.7  # in standard errors
MAJORITY = 2  # votes for an order to each against. In a large corpus, any split is significant.
MAX_OBJECT_GAP = 0.4  # "bear" takes an object, and "die" does not
_ROLES = ("subject", "object")


class Edge(NamedTuple):
    before: int
    after: int
    stories: int


class Relations:
    """Between these slots, from the whole corpus."""

    def __init__(self, store: Store, slots: Sequence[str]) -> None:
        among = f"slot IN ({marks(slots)}) AND other IN ({marks(slots)})"
        pairs = store.rows(f"FROM pairs WHERE {among}", *slots, *slots)
        self._pairs = {(row["slot"], row["other"]): row for row in pairs}
        self._store, self._verbs = store, sorted(set(map(predicate_of, slots)))

    @cached_property
    def _stories(self) -> Counter[str]:
        slots = [f"{verb}/{role}" for verb in self._verbs for role in _ROLES]
        return Counter(
            {r["slot"]: r["stories"] for r in self._store.lookup("slots", "slot", slots)}
        )

    @cached_property
    def _near(self) -> dict[str, dict[str, float]]:
        """Each verb's neighbours, the nearest first."""
        near: dict[str, dict[str, float]] = defaultdict(dict)
        rows = self._store.lookup("neighbours", "word", self._verbs)
        for row in sorted(rows, key=lambda row: (-row["similarity"], row["other"])):
            if row["kind"] == "verb":
                near[row["word"]][row["other"]] = row["similarity"]
        return near

    @cached_property
    def _alternatives(self) -> set[frozenset[str]]:
        rows = self._store.lookup("alternatives", "verb", self._verbs)
        return {frozenset(row.values()) for row in rows}

    def votes(self, ones: Sequence[str], others: Sequence[str]) -> Row:
        rows = [self._pairs[a, b] for a in ones for b in others if (a, b) in self._pairs]
        return {key: sum(row[key] for row in rows) for key in VOTES}

    def score(self, one: str, other: str) -> float:
        row = self._pairs.get((one, other))
        return surprise(row["observed"], row["expected"]) if row else 0

    def similarity(self, one: str, other: str) -> float:
        a, b = predicate_of(one), predicate_of(other)
        if role_of(one) != role_of(other):
            return 0
        return max(self._near[a].get(b, 0), self._near[b].get(a, 0))

    def are_synonyms(self, one: str, other: str) -> bool:
        """Each verb is the other's nearest, and stories use either for one event.

        Word vectors put opposites and successors almost as close, so this errs towards two steps.
        """
        a, b = predicate_of(one), predicate_of(other)
        votes = self.votes([one], [other])
        return (
            votes["stories"] > 0  # opposites exclude each other, but a story rewords itself
            and self.similarity(one, other) >= SAME_VERB
            and [*self._near[a]][:1] + [*self._near[b]][:1] == [b, a]
            and abs(self.object_share(a) - self.object_share(b)) <= MAX_OBJECT_GAP
            and votes["in_one_sentence"] <= MAX_IN_ONE_SENTENCE * votes["stories"]
            and not self.are_ordered([one], [other])
            and not self.are_alternatives(one, other)
        )

    def are_alternatives(self, one: str, other: str) -> bool:
        """The text joins them by "or"."""
        return frozenset(map(predicate_of, (one, other))) in self._alternatives

    def lean(self, ones: Sequence[str], others: Sequence[str]) -> float:
        """How far stories put the first before the second: a weighted sign test's z."""
        votes = self.votes(ones, others)
        margin = variance = 0.0
        for kind, weight in WEIGHTS.items():
            before, after = votes[f"{kind}_before"], votes[f"{kind}_after"]
            margin += weight * (before - after)
            variance += weight**2 * (before + after)
        return margin / (variance or 1) ** 0.5

    def lead(self, ones: Sequence[str], others: Sequence[str]) -> int:
        """The stories that put the first before the second, or zero if that is not settled."""
        votes = self.votes(ones, others)
        # The cues' majority is enough, where the text's own order runs against them.
        is_clear = _is_majority(votes, WEIGHTS) or _is_majority(votes, ("cued", "tensed"))
        if not is_clear or self.lean(ones, others) < SETTLED:
            return 0
        return max(votes[f"{kind}_before"] for kind in WEIGHTS)

    def are_ordered(self, ones: Sequence[str], others: Sequence[str]) -> bool:
        return bool(self.lead(ones, others) or self.lead(others, ones))

    def object_share(self, verb: str) -> float:
        subjects, objects = (self._stories[f"{verb}/{role}"] for role in _ROLES)
        return objects / max(subjects + objects, 1)


def _is_majority(votes: Row, kinds: Collection[str]) -> bool:
    before, after = (
        sum(WEIGHTS[kind] * votes[f"{kind}_{side}"] for kind in kinds)
        for side in ("before", "after")
    )
    return before > MAJORITY * after


def order_of(
    relations: Relations, steps: Sequence[Sequence[str]], unordered: set[tuple[int, int]]
) -> list[Edge]:
    """The best-attested orders that agree with each other, less those that others imply."""
    pairs = list(permutations(range(len(steps)), 2))
    leans = {(a, b): relations.lean(steps[a], steps[b]) for a, b in pairs}
    claims = [Edge(a, b, lead) for a, b in pairs if (lead := relations.lead(steps[a], steps[b]))]
    # A path of arrows must not imply an order that the stories lean against.
    refused = unordered | {pair for pair in pairs if leans[pair] <= -LEANING}
    later: list[set[int]] = [set() for _ in steps]
    kept = []
    for edge in sorted(claims, key=lambda edge: -round(leans[edge.before, edge.after], 6)):
        befores = [n for n, own in enumerate(later) if n == edge.before or edge.before in own]
        afters = {edge.after, *later[edge.after]}
        if not any(a == b or (a, b) in refused for a in befores for b in afters):
            kept.append(edge)
            for step in befores:
                later[step] |= afters
    return [e for e in kept if not any(e.after in later[between] for between in later[e.before])]


def in_order(count: int, edges: Sequence[Edge]) -> Iterator[int]:
    """Steps with a place in time, the earliest first, and then the rest."""
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for edge in edges:
        sorter.add(edge.after, edge.before)
    sorter.prepare()
    while ready := sorted(sorter.get_ready()):
        yield from ready
        sorter.done(*ready)
    placed = {step for edge in edges for step in edge[:2]}
    yield from (step for step in range(count) if step not in placed)
