"""The scripts that recur in a corpus: one for each of its distinct situations."""

from collections.abc import Iterator

import numpy as np

from eventlm.lexicon.inflections import is_listed
from eventlm.lexicon.nouns import animacy_of
from eventlm.scripts.finding import Found, Outline, completed, outline_of
from eventlm.scripts.seeds import Seed, statements_of
from eventlm.scripts.situations import spread_out, stories_in, vectors_of
from eventlm.scripts.store import PATIENT, Store
from eventlm.scripts.suggesting import seed_of_type

RECURRING, MIN_STEPS, MIN_STORIES = 40, 3, 4
# Each round costs more for a seed than the last, and has fewer of them.
EVENTS_RATED, NOUNS_RATED, OUTLINED, COMPLETED = 1200, 500, 300, 120
RATED_PASSAGES = 60
SEEDS_OF_A_PASSAGE = 8  # so that one large situation does not take every turn
CORE = 8  # the first steps, which rank a script and tell it from others
# A script's rank. These were set by reading the lists of news and of accident reports.
ENOUGH_STORIES, ENOUGH_STATING, ENOUGH_LIFT = 40, 20, 10
UNPLACED = 0.8  # what a step with no arrow counts for
TRIVIAL = 0.15  # and one that holds the seed's noun: that "money" is raised is no finding
VAGUE_SEED = 0.75  # "dried off" or "tub" names a situation worse than "took a bath"


def recurring_scripts(store: Store) -> list[Found]:
    """The best first. Each has mostly passages and steps that no earlier one has."""
    outlines: list[Outline] = []
    turns = np.zeros(len(store.passages), int)
    for seed, stating in _likely_seeds(store):
        if len(outlines) < OUTLINED and np.median(turns[stating]) < SEEDS_OF_A_PASSAGE:
            outlines.append(outline := outline_of(store, seed))
            turns[outline.situation.passages] += 1
    outlines = [each for each in outlines if len(each.steps.chosen) + 1 >= MIN_STEPS]
    outlines.sort(key=lambda each: -_breadth(store, each) * sum(_step_merits(store, each)))
    scripts = [completed(store, outline) for outline in outlines[:COMPLETED]]
    found: list[Found] = []
    covered = np.zeros(len(store.passages), bool)
    for script in sorted(scripts, key=lambda each: -_merit(store, each)):
        situation, own = script.outline.situation, _core(script)
        is_new = all(len(own & _core(other)) <= len(own) / 2 for other in found)
        if is_new and np.average(covered[situation.read], weights=situation.stories) <= 0.5:
            found.append(script)
            covered[situation.passages] = True
    return found[:RECURRING]


def _core(script: Found) -> set[str]:
    return {wording.lemma for wording in script.wordings[: CORE + 1]}


def _merit(store: Store, script: Found) -> float:
    """High for telling steps that have an order, in many different stories that state the seed."""
    placed = {step for edge in script.edges for step in edge[:2]}
    merits = enumerate(_step_merits(store, script.outline), 1)
    total = sum(merit * (1 if number in placed else UNPLACED) for number, merit in merits)
    return total * _breadth(store, script.outline)


def _step_merits(store: Store, outline: Outline) -> Iterator[float]:
    [noun] = store.codes([outline.seed.patient])
    for types, merit, lift, _ in outline.steps.chosen[:CORE]:
        is_trivial = not outline.seed.verb and noun in store.types["word"][types]
        yield merit * min(1, lift / ENOUGH_LIFT) * (TRIVIAL if is_trivial else 1)


def _breadth(store: Store, outline: Outline) -> float:
    """How well the seed names a situation in which things happen, in many different stories."""
    seed, stated, situation, steps, _ = outline
    variety = situation.stories.mean() ** 0.5 * min(1, situation.stories.sum() / ENOUGH_STORIES)
    stating = len(situation.stating)
    attested = (stating / len(situation.passages)) ** 0.25 * min(1, stating / ENOUGH_STATING)
    has_patient = store.events["lemma"][stated.rows, PATIENT].astype(bool).mean() > 0.5
    is_specific = seed.verb and (has_patient or seed.agent or seed.oblique)
    # A narrative's passives are mostly standing facts: "was registered to", "was equipped with".
    passive = [store.events["is_passive"][stated.rows].mean(), *(s.passive for s in steps.chosen)]
    eventful = (1 - np.mean(passive)) ** 3 if situation.is_narrative else 1
    return variety * attested * eventful * (1 if is_specific else VAGUE_SEED)


def _likely_seeds(store: Store) -> list[tuple[Seed, np.ndarray]]:
    """Each with its passages, first those whose passages are alike though of different stories."""
    if not len(store.passages):
        return []
    everywhere = vectors_of(store, spread_out(np.arange(len(store.passages)), 2000)).mean(axis=0)
    by_chance, rated = everywhere @ everywhere, []
    for seed in _common_seeds(store):
        stating = np.unique(store.events["passage"][statements_of(store, seed).rows])
        sample = spread_out(stating, RATED_PASSAGES)
        if len(sample) < MIN_STORIES or (stories := stories_in(store, sample)).sum() < MIN_STORIES:
            continue
        vectors = vectors_of(store, sample)
        vectors.data[np.isin(vectors.indices, store.codes(seed[:6]))] = 0
        centre = stories @ vectors
        pairs = stories.sum() ** 2 - stories @ stories
        alike = (centre @ centre - stories**2 @ (vectors**2).sum(axis=1)) / pairs  # mean cosine
        promise = (alike - by_chance / 2) * stories.mean() * np.log(stories.mean() * len(stating))
        rated.append((promise, seed, stating))
    return [(seed, stating) for _, seed, stating in sorted(rated, key=lambda each: -each[0])]


def _common_seeds(store: Store) -> list[Seed]:
    def commonest(counts: np.ndarray, most: int) -> np.ndarray:
        order = np.argsort(-counts, kind="stable")[:most]
        return order[counts[order] >= MIN_STORIES]

    events = commonest(store.types["passages"] * (store.types["is_alleged"] == 0), EVENTS_RATED)
    is_noun = store.words["noun_uses"] > 2 * store.words["verb_uses"]
    nouns = commonest(np.diff(store.words["terms_end"], prepend=0) * is_noun, NOUNS_RATED)
    things = [
        w for w in map(store.word, nouns) if is_listed(w, "noun") and animacy_of(w) == "thing"
    ]
    seeds = [*(seed_of_type(store, code) for code in events), *(Seed(patient=w) for w in things)]
    return list(dict.fromkeys(seeds))
