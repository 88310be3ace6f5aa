"""What else happens to the participants of an event (after Chambers and Jurafsky 2008)."""

import math
from collections import Counter
from dataclasses import dataclass, field

from eventlm.scripts.store import Row, Store, marks

MAX_CHAINS = 3000  # of one seed, so that a query's time does not grow with the corpus
MIN_STORIES = 2
LIKE_NOUN = 0.5  # the cosine at which one noun may stand for another
SOMEONE_SHARE = 0.1  # a noun that is this often named, or called he or she, may be any name


@dataclass
class Sample:
    """The chains that hold a seed."""

    slots: list[str]  # the seed's own, then its near synonyms'
    documents: int
    chains: list[Row]
    is_whole: bool


@dataclass
class Candidate:
    slot: str
    observed: float = 0.0
    expected: float = 0.0
    found: list[tuple[Row, Row]] = field(default_factory=list)  # each chain, and its link

    @property
    def stories(self) -> set[int]:
        return {chain["story"] for chain, _ in self.found}

    @property
    def tellings(self) -> int:
        return min(len(self.stories), len({chain["document_number"] for chain, _ in self.found}))

    @property
    def score(self) -> float:
        """A Poisson log-likelihood ratio: high for what is frequent here and rare elsewhere."""
        observed, expected = self.observed, self.expected + 0.2  # so that two stories prove little
        return (
            observed * math.log(observed / expected) - observed + expected
            if observed > expected
            else 0
        )


def sample_of(store: Store, slots: list[str], word: str | None = None) -> Sample:
    """With `word`, only chains whose participant is that, or something like it."""
    where = f"slot IN ({marks(slots)})"
    values: list[str | bool] = [*slots]
    if word:
        near = store.lookup("neighbours", "word", [word])
        nouns = [
            word,
            *(r["other"] for r in near if r["kind"] == "noun" and r["similarity"] >= LIKE_NOUN),
        ]
        is_someone = any(
            r["someone_share"] >= SOMEONE_SHARE for r in store.lookup("fillers", "filler", [word])
        )
        where += f" AND (participant = ? OR filler IN ({marks(nouns)}) OR (? AND is_someone))"
        values += [word, *nouns, is_someone]
    [counts] = store.rows(
        f"""SELECT count(DISTINCT document_number) AS documents, count(*) AS chains
        FROM chains WHERE {where}""",
        *values,
    )
    chains = store.rows(
        f"""FROM chains WHERE {where}
        ORDER BY hash(document_number), participant, links[1].quote, slot LIMIT {MAX_CHAINS}""",
        *values,
    )
    distinct = {chain["links"][0]["quote"]: chain for chain in chains}  # one may hold two synonyms
    return Sample(
        slots, counts["documents"], list(distinct.values()), counts["chains"] <= MAX_CHAINS
    )


def candidates_of(store: Store, sample: Sample) -> list[Candidate]:
    """The best first. A story told n times counts 1 + ln n, and a long chain's links for less."""
    times = Counter(chain["story"] for chain in sample.chains)
    own = {predicate_of(slot) for slot in sample.slots}
    found: dict[str, Candidate] = {}
    total = 0.0
    for chain in sample.chains:
        links = [link for link in chain["links"] if predicate_of(link["slot"]) not in own]
        n = times[chain["story"]]
        weight = (1 + math.log(n)) / n / math.sqrt(len(links) or 1)
        total += weight * len(links)
        for link in links:
            candidate = found.setdefault(link["slot"], Candidate(link["slot"]))
            candidate.observed += weight
            candidate.found.append((chain, link))
    needed = MIN_STORIES + (len(times) >= 50)  # among many stories, two agree by chance
    kept = {slot: each for slot, each in found.items() if each.tellings >= needed}
    for row in store.lookup("slots", "slot", list(kept)):
        kept[row["slot"]].expected = total * row["share"]
    return sorted((c for c in kept.values() if c.score), key=lambda c: (-round(c.score, 6), c.slot))


def predicate_of(slot: str) -> str:
    return slot.rpartition("/")[0]


def role_of(slot: str) -> str:
    return slot.rpartition("/")[2]
