"""What else happens to the participants of an event (after Chambers and Jurafsky 2008)."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eventlm.scripts.store import Row, Store, marks

MAX_CHAINS = 3000  # of one seed, so that a query's time does not grow with the corpus
MAX_LINKS = 150  # of one slot, which is enough to choose its wording and its quotes
CANDIDATES = 40
MIN_STORIES = 2
LIKE_NOUN = 0.5  # the cosine at which one noun may stand for another
ENOUGH_DOCUMENTS = 300  # to do without like nouns, which blur a script: an election is no vote
NAMED_SHARE = 0.1  # a noun that is this often a person's matches any person's name


class Sample(NamedTuple):
    """The chains that hold a seed. They stay in the store, and `query` selects them."""

    slots: list[str]  # the seed's own, then its near synonyms'
    documents: int
    is_whole: bool
    query: str
    values: list[Any]


class Candidate(NamedTuple):
    slot: str
    stories: int
    seed_stories: int
    observed: float
    expected: float

    @property
    def score(self) -> float:
        return surprise(self.observed, self.expected)


def surprise(observed: float, expected: float) -> float:
    """The root of a Poisson log-likelihood ratio: high for what is common here, and only here."""
    expected += 0.2  # so that two stories prove little
    if observed <= expected:
        return 0
    return round(abs(observed * math.log(observed / expected) - observed + expected) ** 0.5, 6)


def sample_of(
    store: Store, slots: list[str], word: str | None = None, others: Sequence[str] = ()
) -> Sample:
    """With `word`, only chains whose participant is that, or something like it.

    With `others`, only those where the event's other participant is one of these words.
    """
    where = f"slot IN ({marks(slots)})"
    values: list[Any] = [*slots]
    if len(slots) > 1:  # a chain that holds two of them is taken once
        where += " AND slot = list_filter(slots, lambda each: list_contains(?, each))[1]"
        values.append(slots)
    if others:
        where += " AND list_contains(?, links[list_position(slots, slot)].other)"
        values.append(list(others))
    for condition, given in _conditions(store, word):
        own, own_values = f"{where} AND {condition}", [*values, *given]
        [counts] = store.rows(
            f"""SELECT count(DISTINCT document_number) AS documents, count(*) AS chains
            FROM chains WHERE {own}""",
            *own_values,
        )
        if counts["documents"] >= ENOUGH_DOCUMENTS:
            break
    query = f"FROM chains WHERE {own}"
    if not (is_whole := counts["chains"] <= MAX_CHAINS):
        query += f" ORDER BY hash(document_number), chain LIMIT {MAX_CHAINS}"
    return Sample(slots, counts["documents"], is_whole, query, own_values)


def _conditions(store: Store, word: str | None) -> Iterator[tuple[str, list[Any]]]:
    """Which participants may stand for the word: the strict choice, and then a looser one."""
    if not word:
        yield "true", []
        return
    fillers = store.lookup("fillers", "filler", [word])
    natures = ["person", "name"] if any(row["person"] >= NAMED_SHARE for row in fillers) else []
    condition = "(participant = ? OR list_contains(?, filler) OR list_contains(?, nature))"
    yield condition, [word, [word], natures]
    near = store.lookup("neighbours", "word", [word])
    if alike := [r["other"] for r in near if r["kind"] == "noun" and r["similarity"] >= LIKE_NOUN]:
        yield condition, [word, [word, *alike], natures]


def candidates_of(store: Store, sample: Sample) -> list[Candidate]:
    """The best first. A story told n times counts 1 + ln n, and a long chain's links for less."""
    own = sorted({predicate_of(slot) for slot in sample.slots})
    rows = store.rows(
        f"""WITH sampled AS (
            SELECT story, document_number, nature, count(*) OVER (PARTITION BY story) AS times,
                list_filter(slots, lambda s: NOT list_contains(?, split_part(s, '/', 1))) AS others,
                count(DISTINCT story) OVER () AS seed_stories
            FROM ({sample.query})
        ), counted AS (
            SELECT slot, count(DISTINCT story) AS stories, seed_stories,
                count(DISTINCT document_number) AS documents,
                sum(weight) AS observed, sum(observed) OVER () AS company,
                sum(sum(weight * (nature = 'person')::INT)) OVER () AS of_people
            FROM (
                SELECT *, unnest(others) AS slot,
                    ((1 + ln(times)) / times / sqrt(greatest(1, len(others))))::DECIMAL(18, 6)
                        AS weight
                FROM sampled
            ) GROUP BY slot, seed_stories
        )
        SELECT slot, c.stories, seed_stories, observed::DOUBLE AS observed,
            of_people * person_share + (company - of_people) * other_share AS expected
        FROM counted c JOIN slots s USING (slot)
        -- Among many stories, two agree by chance.
        WHERE least(c.stories, documents) >= {MIN_STORIES} + (seed_stories >= 50)::INT""",
        own,
        *sample.values,
    )
    found = (Candidate(**row) for row in rows)
    return sorted((c for c in found if c.score), key=lambda c: (-c.score, c.slot))[:CANDIDATES]


def links_of(
    store: Store, sample: Sample, steps: Sequence[Sequence[str]], prefer: Sequence[str]
) -> list[Row]:
    """Some of each step's mentions in the sample, first those whose other word is in `prefer`.

    Each has its chain's columns, its `step`, and how many `documents` hold that step.
    """
    slots = [slot for step in steps for slot in step]
    numbers = [n for n, step in enumerate(steps) for _ in step]
    return store.rows(
        f"""SELECT *, count(DISTINCT document_number) OVER (PARTITION BY step) AS documents
        FROM (
            SELECT *, (?::INT[])[list_position(?, slot)] AS step FROM (
                SELECT story, document_number, filler, unnest(slots) AS slot,
                    unnest(links, recursive := true)
                FROM ({sample.query})
            )
        ) WHERE step IS NOT NULL
        QUALIFY row_number() OVER (
            PARTITION BY slot
            ORDER BY (step = 0 AND list_contains(?::VARCHAR[], other)) IS NOT TRUE,
                hash(document_number), quote
        ) <= {MAX_LINKS}
        ORDER BY hash(document_number), quote""",
        numbers,
        slots,
        *sample.values,
        list(prefer),
    )


def predicate_of(slot: str) -> str:
    return slot.rpartition("/")[0]


def role_of(slot: str) -> str:
    return slot.rpartition("/")[2]
