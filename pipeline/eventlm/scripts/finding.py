"""The script around an event, and the scripts that recur in a corpus."""

from eventlm.scripts.association import (
    Candidate,
    Sample,
    candidates_of,
    predicate_of,
    role_of,
    sample_of,
)
from eventlm.scripts.display import documents
from eventlm.scripts.relations import Relations, in_order, order_of
from eventlm.scripts.seeds import Seed
from eventlm.scripts.steps import CANDIDATES, Step, branches_of, choose_steps
from eventlm.scripts.store import Row, Store
from eventlm.scripts.wording import commonest, evidence_of, frame_of, parts_of, roles_of

THIN_DOCUMENTS = 30
OBJECT_WEIGHT = 3  # what befalls a participant makes a tighter script than all that one does
SEEDS_TRIED, RECURRING, MIN_STEPS = 250, 40, 3


def script_around(store: Store, seed: Seed, title: str) -> Row:
    """Its protagonist is the participant whose other events are the most telling."""
    roles = seed.words if any(seed.words.values()) else {"object": None, "subject": None}
    samples = {
        role: sample_of(store, _synonyms(store, seed.slot(role)), word)
        for role, word in roles.items()
    }
    found = {
        role: candidates_of(store, sample) for role, sample in samples.items() if sample.chains
    }
    if not found:
        return _script(title, 0, "No document holds this event.")
    role = max(
        found,
        key=lambda r: (
            _strength(found[r]) * (1 if r == "subject" else OBJECT_WEIGHT),
            r != "subject",
        ),
    )
    others = [word for other, word in roles.items() if other != role and word]
    script = _described(store, samples[role], found[role], roles[role], next(iter(others), None))
    seen = {
        link["other"]
        for chain in samples[role].chains
        for link in chain["links"]
        if link["slot"] in samples[role].slots
    }
    if absent := [w for r, w in roles.items() if w and r not in found and w not in seen]:
        ignored = f'No document has "{absent[0]}" in this event, so that word is ignored.'
        script["note"] = " ".join(filter(None, (ignored, script["note"])))
    return script | {"title": title}


def recurring_scripts(store: Store) -> list[Row]:
    """The best-attested first. Each has mostly steps that no earlier one has."""
    scored = []
    for slot, word in map(dict.values, _likely_seeds(store)):
        sample = sample_of(store, _synonyms(store, slot), word)
        candidates = candidates_of(store, sample)
        scored.append(
            (_strength(candidates) / (sample.documents + 30) ** 0.4, sample, candidates, word)
        )
    scripts: list[Row] = []
    covered: set[str] = set()
    for _, sample, candidates, word in sorted(scored, key=lambda each: -each[0]):
        own = [sample.slots[0], *(each.slot for each in candidates[:5])]
        if own[0] in covered or len(covered.intersection(own)) > len(own) / 3:
            continue
        script = _described(store, sample, candidates, word, None)
        if len(script["steps"]) >= MIN_STEPS and script["order"]:
            scripts.append(script)
            covered.update(sample.slots, own)
        if len(scripts) == RECURRING:
            break
    return scripts


def _likely_seeds(store: Store) -> list[Row]:
    """Slots that share stories with a few others beyond chance, each with its usual filler."""
    return store.rows(
        f"""WITH surprise AS (
            SELECT p.slot, p.stories, sum(p.stories) OVER (PARTITION BY p.slot) * s.share AS chance
            FROM pairs p JOIN slots s ON s.slot = p.other
            WHERE p.stories > 1 AND regexp_matches(p.slot, '/(subject|object)$')
        ), best AS (
            SELECT slot, round(list_sum(max(stories * ln(stories / chance), 4)), 3) AS strength
            FROM surprise GROUP BY slot ORDER BY strength DESC, slot LIMIT {SEEDS_TRIED}
        ), filled AS (
            SELECT slot, strength, filler, count(DISTINCT story) AS stories
            FROM best JOIN chains USING (slot) WHERE filler IS NOT NULL GROUP BY ALL
        )
        SELECT slot, first(filler ORDER BY stories DESC, filler) AS word
        FROM filled GROUP BY slot, strength ORDER BY strength DESC, slot"""
    )


def _synonyms(store: Store, slot: str) -> list[str]:
    """The slot, then its near synonym if it has one."""
    near = [
        r for r in store.lookup("neighbours", "word", [predicate_of(slot)]) if r["kind"] == "verb"
    ]
    others = [f"{row['other']}/{role_of(slot)}" for row in near[:1]]
    relations = Relations(store, [slot, *others])
    return [slot, *(other for other in others if relations.are_synonyms(slot, other))]


def _strength(candidates: list[Candidate]) -> float:
    return sum(each.score**0.5 for each in candidates[:5])


def _described(
    store: Store, sample: Sample, candidates: list[Candidate], word: str | None, other: str | None
) -> Row:
    candidates = candidates[:CANDIDATES]
    relations = Relations(store, [*sample.slots, *(each.slot for each in candidates)])
    own = [
        (chain, link)
        for chain in sample.chains
        for link in chain["links"]
        if link["slot"] in sample.slots
    ]
    present = [slot for slot in sample.slots if any(link["slot"] == slot for _, link in own)]
    steps = choose_steps(Step(present, own), candidates, relations)
    branches = branches_of(steps, relations)
    apart = {(a, b) for group in branches for a in group for b in group}
    edges = order_of(relations, [step.slots for step in steps], apart)

    fillers = commonest(
        filler
        for _, filler in dict.fromkeys(
            (c["story"], c["filler"]) for c in sample.chains if c["filler"]
        )
    )
    forms = [row["word"] for row in store.lookup("lemmas", "lemma", [other] if other else [])]
    frames = [frame_of(step, () if n else forms) for n, step in enumerate(steps)]
    known = store.lookup("lemmas", "word", [word for frame in frames for word in frame.others[:1]])
    nouns = {row["word"] for row in known if row["kind"] == "noun"}  # not "guilty"
    protagonist = list(dict.fromkeys([*filter(None, [word]), *fillers])) or ["someone"]
    roles = roles_of(protagonist, frames, nouns)
    evidence = evidence_of(store, steps, frames, roles)
    place = {step: n for n, step in enumerate(in_order(len(steps), edges))}
    described: list[Row] = []
    for n in place:
        parts, (lemma, *paraphrases) = parts_of(frames[n], roles), map(predicate_of, steps[n].slots)
        holding = len({chain["document_number"] for chain, _ in steps[n].found})
        described.append(
            {
                "lemma": lemma,
                "paraphrases": paraphrases,
                "phrase": " ".join(part["text"] for part in parts),
                "parts": parts,
                "documents": holding if n else sample.documents,
                "is_seed": not n,
                "evidence": evidence[n],
            }
        )
    return _script(described[place[0]]["phrase"], sample.documents, _note(sample, len(steps))) | {
        "roles": roles,
        "steps": described,
        "order": [{"before": place[a], "after": place[b], "documents": n} for a, b, n in edges],
        "branches": [sorted(place[step] for step in group) for group in branches],
    }


def _script(title: str, documents: int, note: str | None) -> Row:
    empty: Row = {key: [] for key in ("roles", "steps", "order", "branches")}
    return {"title": title, "documents": documents, "note": note, **empty}


def _note(sample: Sample, steps: int) -> str | None:
    held = f"{documents(sample.documents)} hold{'s' * (sample.documents == 1)}"
    if steps == 1:
        return f"{held} this event, and no other event recurs with it."
    if sample.documents < THIN_DOCUMENTS:
        return f"Only {held} this event, so the evidence is thin."
    if not sample.is_whole:
        read = len({chain["document_number"] for chain in sample.chains})
        return f"{held} this event. The other steps are counted in {read:,} of them."
    return None
