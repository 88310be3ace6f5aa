"""Schemas from scripts: a model chooses among the steps that the corpus puts after the seed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from eventlm.events import NULL, UNKNOWN, Event
from eventlm.lexicon.inflections import is_listed, listed_lemma, past_of
from eventlm.lexicon.nouns import OBJECT_FORMS, SUBJECT_FORMS, animacy_of
from eventlm.scripts.documents.situations import situation_of
from eventlm.scripts.documents.statements import read_seed, statements_of
from eventlm.scripts.documents.typed import typed_seed
from eventlm.scripts.finding import Found, Plan, find
from eventlm.scripts.index.events import AGENT, COMPLEMENT, PATIENT, VAGUE
from eventlm.scripts.index.store import Store
from eventlm.scripts.order.arrows import Pair
from eventlm.scripts.order.verbs import leaning_later, verbs_after
from eventlm.scripts.roles import NARRATORS
from eventlm.scripts.steps.matching import NONE
from eventlm.scripts.steps.wording import by_count
from eventlm.scripts.suggesting import THIN_DOCUMENTS
from eventlm.scripts.weights import WEIGHTS
from eventlm.typed.seeds import Seed, lemma_of

Scorer = Callable[[Sequence[Event], Sequence[Event]], Sequence[float]]  # a story, what may follow
Options = tuple[dict[int, Event], list[Pair]]  # the steps that may follow, and their alternatives


def attested_schema(
    store: Store, story: Sequence[Event], events: int, score: Scorer
) -> list[Event]:
    """The model's best later steps, in their script's order. None is another's alternative."""
    later, branches = _options(store, tuple(story))
    chosen: list[int] = []
    while len(chosen) < events:
        told = [*story, *map(later.__getitem__, chosen)]
        if not (left := _unsaid(later, branches, chosen, told)):
            break
        chosen.append(list(left)[int(np.argmax(score(told, list(left.values()))))])
    return [later[step] for step in sorted(chosen)]


@lru_cache(100)  # a report asks every model about the same seeds
def _options(store: Store, story: tuple[Event, ...]) -> Options:
    """For the story's last event."""
    if UNKNOWN in story[-1][:2]:
        return {}, []
    seeds = [_seed_of(store, event) for event in story]
    earlier = [situation_of(store, typed_seed(store, seed), WEIGHTS) for seed in seeds[:-1]]
    for seed in _ever_vaguer(seeds[-1]):
        documents = situation_of(store, typed := typed_seed(store, seed), WEIGHTS)
        for own in reversed(earlier):  # each narrows the situation, if enough documents tell both
            both = np.intersect1d(documents, own)
            documents = both if len(both) >= THIN_DOCUMENTS else documents
        found = find(store, Plan(documents, [typed]))
        if (start := next((n for n, s in enumerate(found.steps) if s.is_seed), None)) is None:
            continue
        past = [*(_step_of(store, found, each) for each in seeds[:-1]), start]
        cast = {
            role: word
            for step, each, event in zip(past, seeds, story, strict=True)
            for role, word in _roles(store, found, step, each, event)
        }
        later, rivals = _later(store, found, start, cast)
        later = _unsaid(later, rivals, past, story)
        if later or len(found.stating) >= THIN_DOCUMENTS:  # a common seed has had its answer
            return later, rivals
    return {}, []


def _later(store: Store, found: Found, start: int, cast: dict[int, str]) -> Options:
    """The steps that arrows lead to.

    News seldom settles an order. With no arrow, they are those that the votes lean to, or whose
    verbs the whole corpus puts later. Each must have one of the seed's participants: with both, a
    step mostly rewords the seed. Two of them are alternatives, unless arrows order them.
    """
    if later := {n: e for n in _reached(found, start) if (e := _event_of(found, n, cast))}:
        return later, found.branches
    verbs = [step.wording.lemma.split()[0] for step in found.steps]
    after = verbs_after(store, verbs[start], verbs)
    votes = found.votes[(found.votes.before == start) | (found.votes.after == start)]
    sides = np.where(votes.before == start, 1, -1)
    leaning = leaning_later(pd.Series(sides, votes.before + votes.after - start))
    leaning |= {n for n, verb in enumerate(verbs) if verb in after}
    later = {n: e for n in sorted(leaning) if (e := _event_of(found, n, cast))}
    later = {n: e for n, e in later.items() if len({e.subject, e.object} & {*cast.values()}) == 1}
    return later, [(a, b) for a, b in combinations(later, 2) if b not in _reached(found, a)]


def _reached(found: Found, start: int) -> list[int]:
    reached = {start}
    for before, after in found.arrows:  # they are sorted, and each leads to a higher number
        reached |= {after} if before in reached else set()
    return sorted(reached - {start})


def _unsaid(
    later: dict[int, Event],
    branches: list[Pair],
    steps: Sequence[int | None],
    told: Sequence[Event],
) -> dict[int, Event]:
    """Without these steps, their alternatives, and whatever repeats a predicate that was told."""
    rivals = {*steps, *(step for pair in branches if {*steps} & {*pair} for step in pair)}
    said = {(event.verb, event.preposition) for event in told}
    return {
        n: e for n, e in later.items() if n not in rivals and (e.verb, e.preposition) not in said
    }


def _seed_of(store: Store, event: Event) -> Seed:
    """A model's own "picked box" has lost its particle, so the corpus says which it had."""
    seed, _ = read_seed(store, str(event), event.verb)
    particles = [] if seed.particle else by_count(store.events(verb=[seed.verb]).particle)
    choices = (seed._replace(particle=each) for each in [seed.particle, *particles])
    return next((each for each in choices if len(statements_of(store, each))), seed)


def _ever_vaguer(seed: Seed) -> list[Seed]:
    """What no documents tell of a plumber, or of Maria, they may tell of other people."""
    people = {
        slot: ""
        for slot, word in ((AGENT, seed.agent), (PATIENT, seed.patient))
        if animacy_of(word) == "person" or word in NARRATORS or not is_listed(word, "noun")
    }
    anyone = seed._replace(**people)
    by_anything = anyone._replace(agent="") if anyone.patient or anyone.oblique else anyone
    return list(dict.fromkeys([seed, anyone, by_anything]))


def _is_thing(word: str) -> bool:
    return is_listed(word, "noun") and animacy_of(listed_lemma(word, "noun")) == "thing"


def _step_of(store: Store, found: Found, seed: Seed) -> int | None:
    steps = found.told.step[found.told.index.isin(statements_of(store, seed).index)]
    return int(steps.mode().iloc[0]) if len(steps) else None


def _roles(
    store: Store, found: Found, step: int | None, seed: Seed, event: Event
) -> Iterator[tuple[int, str]]:
    """The event's words, each with its usual role in the step, or else with that of its place."""
    cast = found.cast[found.cast.step == step]
    slots = {seed.agent: AGENT, seed.patient: PATIENT, seed.oblique: seed.preposition}
    for word in (SUBJECT_FORMS.get(event.object, event.object), event.subject):  # the last stays
        lemma = lemma_of(word, "noun", store.usage)
        own = cast[(cast.lemma == lemma) | (cast.noun == lemma)]
        if not len(own) and lemma in slots:
            own = cast[cast.slot == slots[lemma]]
        if word not in VAGUE and len(own) and (role := own.role.mode().iloc[0]) != NONE:
            yield int(role), word


def _event_of(found: Found, step: int, cast: dict[int, str]) -> Event | None:
    """The form in which most documents tell the step, if several do."""
    told = found.told[(found.told.step == step) & ~found.told.is_alleged & ~found.told.is_noun]
    own = found.cast[found.cast.event.isin(told.index)].drop_duplicates(["event", "slot"])
    # Other people's names belong to other stories, so only a noun or a narrator stays.
    written = own.word.where(own.lemma == own.noun, own.noun)
    # Roles can mix a bomb with its makers, so a thing never stands in for a person.
    given = own.role.map(cast).mask(
        own.is_animate & own.role.isin([r for r in cast if _is_thing(cast[r])])
    )
    words = given.fillna(written.mask(own.lemma.isin(NARRATORS), own.lemma))
    slots: dict[int, dict[str, str]] = {}
    for event, slot, word in zip(own.event, own.slot, words, strict=True):
        slots.setdefault(event, {})[slot] = word
    has_place = told.index.isin(own.event[~own.slot.isin([AGENT, PATIENT])])
    told = told.assign(
        needs_place=pd.Series(has_place, told.index).groupby(told.verb).transform("mean") > 0.5
    )
    if any(part.slot == PATIENT for part in found.steps[step].wording.parts):
        told = told[told.index.isin(own.event[own.slot == PATIENT])]
    forms = [_in_four_words(row, slots.get(row.Index, {})) for row in told.itertuples()]
    uses = Counter(
        form for form, _ in dict.fromkeys(zip(forms, told.document, strict=True)) if form
    )
    return next((form for form, documents in uses.most_common(1) if documents > 1), None)


def _in_four_words(told: Any, words: dict[str, str]) -> Event | None:
    """A passive is as in a headline, "man sent to jail". A particle stands as the preposition."""
    agent, patient = words.get(AGENT), words.get(PATIENT)
    link, oblique = next(((s, w) for s, w in words.items() if s not in (AGENT, PATIENT)), ("", ""))
    # "Put cake" says nothing without "in oven", and there is no room for the cook as well.
    needs_place = told.needs_place and oblique and not told.particle
    is_passive = patient is not None and (agent is None or told.is_passive or needs_place)
    subject, obj = (patient, None) if is_passive else (agent, patient)
    if told.particle:
        link = told.particle
    elif obj is not None or not oblique:
        link, obj = ("by", agent) if is_passive and agent else ("", obj)
    else:
        obj = oblique
    obj = NULL if obj is None else obj
    if not subject or obj in ("", subject):
        return None
    forms = past_of(told.verb, participle=bool(is_passive))
    verb = told.form if told.form in forms or told.line < 0 else forms[0]
    return Event(
        verb, subject, OBJECT_FORMS.get(obj, obj), None if link in ("", COMPLEMENT) else link
    )
