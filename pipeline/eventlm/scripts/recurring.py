"""The scripts that recur in a corpus."""

from typing import NamedTuple

from eventlm.scripts.association import candidates_of, sample_of
from eventlm.scripts.finding import described, with_synonyms
from eventlm.scripts.relations import Relations, order_of
from eventlm.scripts.steps import choose_steps
from eventlm.scripts.store import Row, Store

SEEDS_TRIED, RECURRING, MIN_STEPS = 200, 40, 3
CORE = 6  # the first steps, which rank a script and tell it from others


class Outline(NamedTuple):
    merit: float
    word: str
    slots: list[str]  # the seed first


def recurring_scripts(store: Store) -> list[Row]:
    """The best first. Each has mostly steps that no earlier one has."""
    outlines = filter(None, (_outline(store, **seed) for seed in _likely_seeds(store)))
    scripts: list[Row] = []
    covered: set[str] = set()
    for _, word, slots in sorted(outlines, key=lambda each: -each.merit):
        if slots[0] in covered or len(covered.intersection(slots)) > len(slots) / 3:
            continue
        wordings = store.lookup("slots", "slot", with_synonyms(store, slots[0]))
        wordings.sort(key=lambda row: (-row["stories"], row["slot"]))
        sample = sample_of(store, [row["slot"] for row in wordings], word)
        script, _ = described(store, sample, candidates_of(store, sample), word, None)
        if len(script["steps"]) >= MIN_STEPS and script["order"]:
            scripts.append(script)
            covered.update(sample.slots, slots)
        if len(scripts) == RECURRING:
            break
    return scripts


def _outline(store: Store, slot: str, word: str) -> Outline | None:
    sample = sample_of(store, [slot], word)
    candidates = candidates_of(store, sample)
    if len(candidates) < MIN_STEPS - 1:
        return None
    relations = Relations(store, [slot, *(each.slot for each in candidates)])
    steps = choose_steps([slot], candidates, relations)[:CORE]
    edges = order_of(relations, [step.slots for step in steps], set())
    placed = {n for edge in edges for n in edge[:2]}
    fit = sum(step.fit * (1 if n in placed else 0.5) for n, step in enumerate(steps))
    stories = candidates[0].seed_stories
    merit = fit / (stories + 30) ** 0.4 * min(1, stories / sample.documents) ** 2
    return Outline(merit, word, [step.slots[0] for step in steps])


def _likely_seeds(store: Store) -> list[Row]:
    """Slots that share stories with a few others beyond chance, each with its usual filler."""
    return store.rows(
        f"""WITH surprising AS (
            SELECT slot, sqrt(observed * ln(observed / (expected + 0.2))) AS score FROM pairs
            WHERE stories > 1 AND observed > expected + 0.2
                AND regexp_matches(slot, '/(subject|object)$')
        ), best AS (
            SELECT slot, round(list_sum(max(score, {CORE})) / (stories + 30) ** 0.3, 3) AS strength
            FROM surprising JOIN slots USING (slot) WHERE stories >= 5 GROUP BY slot, stories
            ORDER BY strength DESC, slot LIMIT {SEEDS_TRIED}
        ), filled AS (
            SELECT slot, strength, filler, count(DISTINCT story) AS stories
            FROM best JOIN chains USING (slot) WHERE filler IS NOT NULL GROUP BY ALL
        )
        SELECT slot, first(filler ORDER BY stories DESC, filler) AS word
        FROM filled GROUP BY slot, strength ORDER BY strength DESC, slot"""
    )
