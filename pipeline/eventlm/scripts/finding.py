"""The script around an event."""

from eventlm.scripts.association import (
    Candidate,
    Sample,
    candidates_of,
    links_of,
    predicate_of,
    role_of,
    sample_of,
)
from eventlm.scripts.display import documents
from eventlm.scripts.relations import Relations, in_order, order_of
from eventlm.scripts.seeds import Seed
from eventlm.scripts.steps import branches_of, choose_steps
from eventlm.scripts.store import Row, Store
from eventlm.scripts.verbs import EMPTY_VERBS
from eventlm.scripts.wording import Step, commonest, evidence_of, frame_of, parts_of, roles_of

THIN_DOCUMENTS = 30
OBJECT_WEIGHT = 2  # what befalls a participant makes a tighter script than all that one does


def script_around(store: Store, seed: Seed, title: str) -> Row:
    """Its protagonist is the participant whose other events are the most telling."""
    if seed.predicate in EMPTY_VERBS:
        return _script(title, 0, f'Scripts leave out "{seed.predicate}", which would be in all.')
    roles = seed.words if any(seed.words.values()) else {"object": None, "subject": None}
    samples = {role: _sample(store, seed, role) for role in roles}
    found = {
        role: candidates_of(store, sample) for role, sample in samples.items() if sample.documents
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
    script, seen = described(
        store, samples[role], found[role], roles[role], next(iter(others), None)
    )
    if absent := [w for r, w in roles.items() if w and r not in found and not seen]:
        ignored = f'No document has "{absent[0]}" in this event, so that word is ignored.'
        script["note"] = " ".join(filter(None, (ignored, script["note"])))
    return script | {"title": title}


def _sample(store: Store, seed: Seed, role: str) -> Sample:
    """An object narrows its subject's event: to open fire is not to open a shop."""
    slots, word = with_synonyms(store, seed.slot(role)), seed.words.get(role)
    if role == "subject" and (forms := _forms(store, seed.words.get("object"))):
        narrow = sample_of(store, slots, word, forms)
        if narrow.documents >= THIN_DOCUMENTS:
            return narrow
    return sample_of(store, slots, word)


def _forms(store: Store, lemma: str | None) -> list[str]:
    return [row["word"] for row in store.lookup("lemmas", "lemma", [lemma] if lemma else [])]


def with_synonyms(store: Store, slot: str) -> list[str]:
    """The slot, then its near synonym if it has one."""
    near = [
        r for r in store.lookup("neighbours", "word", [predicate_of(slot)]) if r["kind"] == "verb"
    ]
    others = [f"{row['other']}/{role_of(slot)}" for row in near[:1]]
    relations = Relations(store, [slot, *others])
    return [slot, *(other for other in others if relations.are_synonyms(slot, other))]


def _strength(candidates: list[Candidate]) -> float:
    return sum(each.score for each in candidates[:5])


def described(
    store: Store, sample: Sample, candidates: list[Candidate], word: str | None, other: str | None
) -> tuple[Row, bool]:
    relations = Relations(store, [*sample.slots, *(each.slot for each in candidates)])
    chosen = [step.slots for step in choose_steps(sample.slots, candidates, relations)]
    forms = _forms(store, other)
    links = links_of(store, sample, chosen, forms)
    present = {link["slot"] for link in links}
    steps = [
        Step([s for s in slots if s in present], [link for link in links if link["step"] == n])
        for n, slots in enumerate(chosen)
    ]
    branches = branches_of(chosen, candidates, relations)
    apart = {(a, b) for group in branches for a in group for b in group}
    edges = order_of(relations, chosen, apart)

    told = dict.fromkeys((link["story"], link["filler"]) for link in steps[0].links)
    fillers = commonest(filler for _, filler in told if filler)
    frames = [frame_of(relations, step, () if n else forms) for n, step in enumerate(steps)]
    known = store.lookup("lemmas", "word", [word for frame in frames for word in frame.others[:1]])
    nouns = {row["word"] for row in known if row["kind"] == "noun"}  # not "guilty"
    protagonist = list(dict.fromkeys([*filter(None, [word]), *fillers])) or ["someone"]
    roles = roles_of(protagonist, frames, nouns)
    evidence = evidence_of(store, steps, frames, roles)
    place = {step: n for n, step in enumerate(in_order(len(steps), edges))}
    shown: list[Row] = []
    for n in place:
        parts, (lemma, *paraphrases) = parts_of(frames[n], roles), map(predicate_of, steps[n].slots)
        shown.append(
            {
                "lemma": lemma,
                "paraphrases": paraphrases,
                "phrase": " ".join(part["text"] for part in parts),
                "parts": parts,
                "documents": steps[n].links[0]["documents"] if n else sample.documents,
                "is_seed": not n,
                "evidence": evidence[n],
            }
        )
    return _script(shown[place[0]]["phrase"], sample.documents, _note(sample, steps)) | {
        "roles": roles,
        "steps": shown,
        "order": [{"before": place[a], "after": place[b], "documents": n} for a, b, n in edges],
        "branches": [sorted(place[step] for step in group) for group in branches],
    }, any(link["other"] in [other, *forms] for link in steps[0].links)


def _script(title: str, documents: int, note: str | None) -> Row:
    empty: Row = {key: [] for key in ("roles", "steps", "order", "branches")}
    return {"title": title, "documents": documents, "note": note, **empty}


def _note(sample: Sample, steps: list[Step]) -> str | None:
    held = f"{documents(sample.documents)} hold{'s' * (sample.documents == 1)}"
    if len(steps) == 1:
        return f"{held} this event, and no other event recurs with it."
    if sample.documents < THIN_DOCUMENTS:
        return f"Only {held} this event, so the evidence is thin."
    if not sample.is_whole:
        read = steps[0].links[0]["documents"]
        return f"{held} this event. The other steps are counted in {read:,} of them."
    return None
