"""How two slots stand to each other: the same step, alternatives, or one after the other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import permutations
from typing import NamedTuple

from eventlm.scripts.association import likelihood_ratio, predicate_of, role_of
from eventlm.scripts.store import VOTES, Row, Store, marks

SAME_VERB = 0.6  # a cosine of word vectors
MAX_IN_ONE_SENTENCE = 0.4  # "killed and wounded" are two things
TELLING_WEIGHT = 0.3  # of the text's own order against a cue: news often tells the end first
MIN_CUES, MIN_TELLINGS, TELLING_SHARE = 2, 4, 0.8
SETTLED, LEANING = 1.4, 0.7  # in standard errors
SELDOM = 0.03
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
        verbs = sorted(set(map(predicate_of, slots)))
        used = store.lookup(
            "slots", "slot", [f"{verb}/{role}" for verb in verbs for role in _ROLES]
        )
        self._stories = Counter({row["slot"]: row["stories"] for row in used})
        self._near: dict[str, dict[str, float]] = defaultdict(dict)
        rows = store.lookup("neighbours", "word", verbs)
        for row in sorted(rows, key=lambda row: (-row["similarity"], row["other"])):
            if row["kind"] == "verb":
                self._near[row["word"]][row["other"]] = row["similarity"]

    def votes(self, ones: Sequence[str], others: Sequence[str]) -> Row:
        rows = [self._pairs[a, b] for a in ones for b in others if (a, b) in self._pairs]
        return {key: sum(row[key] for row in rows) for key in VOTES}

    def score(self, one: str, other: str) -> float:
        row = self._pairs.get((one, other))
        return likelihood_ratio(row["observed"], row["expected"]) if row else 0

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
            self.similarity(one, other) >= SAME_VERB
            and [*self._near[a]][:1] + [*self._near[b]][:1] == [b, a]
            and abs(self._object_share(a) - self._object_share(b)) <= MAX_OBJECT_GAP
            and votes["stories"] > 0  # opposites exclude each other, but a story rewords itself
            and votes["in_one_sentence"] <= MAX_IN_ONE_SENTENCE * votes["stories"]
            and not self.are_ordered([one], [other])
        )

    def seldom_meet(self, one: str, other: str) -> bool:
        """In the whole corpus, since among one seed's few stories any two may fail to."""
        fewer = min(self._stories[one], self._stories[other])
        return self.votes([one], [other])["stories"] <= SELDOM * fewer

    def lean(self, ones: Sequence[str], others: Sequence[str]) -> float:
        """How far stories put the first before the second: a weighted sign test's z."""
        votes = self.votes(ones, others)
        cued, told = ((votes[f"{v}_before"], votes[f"{v}_after"]) for v in ("cued", "told"))
        margin = cued[0] - cued[1] + TELLING_WEIGHT * (told[0] - told[1])
        return margin / (sum(cued) + TELLING_WEIGHT**2 * sum(told) or 1) ** 0.5

    def lead(self, ones: Sequence[str], others: Sequence[str]) -> int:
        """The stories that put the first before the second, or zero if that is not settled."""
        votes = self.votes(ones, others)
        if self.lean(ones, others) < SETTLED:
            return 0
        if votes["cued_before"] >= max(MIN_CUES, votes["cued_after"] + 1):
            return votes["cued_before"]
        tellings = votes["told_before"] + votes["told_after"]
        is_settled = votes["told_before"] >= max(MIN_TELLINGS, TELLING_SHARE * tellings)
        return votes["told_before"] if is_settled and not votes["cued_after"] else 0

    def are_ordered(self, ones: Sequence[str], others: Sequence[str]) -> bool:
        return bool(self.lead(ones, others) or self.lead(others, ones))

    def _object_share(self, verb: str) -> float:
        subjects, objects = (self._stories[f"{verb}/{role}"] for role in _ROLES)
        return objects / max(subjects + objects, 1)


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
