"""Schemas made of real events: a model chooses among those that follow the seed in the corpus."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eventlm.events import NULL, Event
from eventlm.scripts.cues import lying_ahead
from eventlm.scripts.order import MAX_ELSEWHERE, MIN_Z, order_of, votes_of
from eventlm.scripts.seeds import lemma_of
from eventlm.scripts.situations import Situation, likeness_to, situation_of
from eventlm.scripts.steps import MAX_SHARE_ELSEWHERE
from eventlm.scripts.store import AGENT, NONE, OBLIQUE, PATIENT, Store
from eventlm.scripts.verbs import LIGHT

# All were set by reading the schemas of the seed pairs' first branches.
NEAREST, SHARE_OF_BEST, JOINED_WEIGHT = 30, 0.4, 0.4  # of the passages most like the seed's words
MIN_STATEMENTS, MIN_PASSAGES, MIN_LIFT, MIN_AHEAD, WORDINGS = 2, 3, 3, 0.08, 60
SAME_VERB, LIKE_NOUN, RELATED_NOUN = 0.85, 0.6, 0.35  # cosines
# Evidence is in nats, like a model's score. A candidate so far behind the best is not offered.
AHEAD_WEIGHT, NOUN_WEIGHT, MODEL_WEIGHT, NO_OBJECT, MAX_BEHIND = 5, 5, 0.5, 0.7, 1.5
Scorer = Callable[[Sequence[Event], Sequence[Event]], Sequence[float]]  # a story, what may follow


class Candidate(NamedTuple):
    event: Event
    verb: int  # its place among the verbs that are compared
    evidence: float  # that it follows the seed, before any model is asked


def attested_schema(store: Store, seed: Sequence[Event], events: int, score: Scorer) -> list[Event]:
    """Up to so many events that the corpus puts after the seed, in words that a document has.

    No two are paraphrases or alternatives, and they come in the corpus's order where it has one.
    """
    told = store.codes(lemma_of(store, event.verb, "verb") for event in seed)
    nouns = store.codes(lemma_of(store, word, "noun") for event in seed for word in event[1:3])
    told, nouns = ([code for code in codes if code > NONE] for codes in (told, nouns))
    if not (situation := _situation(store, told, nouns)):
        return []
    evidence = dict(_later_verbs(store, situation))
    verbs, seeds = np.array([*dict.fromkeys([*told, *evidence])]), len(set(told))
    z_scores, vectors = _z_scores(store, situation, verbs), store.vectors(verbs)
    is_apart = (vectors @ vectors.T >= SAME_VERB) | store.are_alternatives(verbs)
    np.fill_diagonal(is_apart, True)
    follows = (z_scores[:seeds] > -MIN_Z).all(axis=0) & ~is_apart[:seeds].any(axis=0)
    if situation.is_narrative:
        follows &= z_scores[:seeds].max(axis=0) >= MIN_Z
    left = [
        Candidate(event, place, evidence[verb] + own + min(z_scores[seeds - 1, place], 1))
        for place, verb in enumerate(verbs.tolist())
        if follows[place]
        for event, own in _wordings(store, situation, verb, nouns)
    ]
    best = max((each.evidence for each in left), default=0)
    left = [each for each in left if each.evidence > best - MAX_BEHIND]
    chosen: list[Candidate] = []
    while left and len(chosen) < events:
        fits = score([*seed, *(each.event for each in chosen)], [each.event for each in left])
        totals = MODEL_WEIGHT * np.array(fits) + [each.evidence for each in left]
        chosen.append(left[int(totals.argmax())])
        left = [each for each in left if not is_apart[chosen[-1].verb, each.verb]]
    places = [each.verb for each in chosen]
    earlier_ones = (z_scores[np.ix_(places, places)] >= MIN_Z).sum(axis=0)
    return [chosen[n].event for n in np.argsort(earlier_ones, kind="stable")]


def _situation(store: Store, verbs: list[int], nouns: list[int]) -> Situation | None:
    """Found by the seed's words, since few passages have a whole seed word for word."""
    words = np.bincount([NONE, *verbs, *nouns], minlength=len(store.words))
    likeness = likeness_to(store, words * store.words["term_rarity"])
    nearest = np.sort(np.argsort(-likeness, kind="stable")[:NEAREST])
    nearest = nearest[likeness[nearest] > SHARE_OF_BEST * likeness.max(initial=0)]
    situation = situation_of(store, nearest, None)
    events = store.events[store.rows_of(situation.passages)]
    has_noun = (np.isin(events["lemma"], nouns) | np.isin(events["noun"], nouns)).any(axis=1)
    statements = has_noun & np.isin(events["verb"], verbs) & ~events["is_planned"]
    return situation if statements.sum() >= MIN_STATEMENTS else None


def _later_verbs(store: Store, situation: Situation) -> Iterator[tuple[int, float]]:
    """Those that are telling of the situation and, in news, lie ahead in it. Each with evidence."""
    events = store.events[store.rows_of(situation.passages)]
    events = events[events["is_first"] & (events["is_step"] | events["is_planned"])]
    for verb in np.unique(events["verb"]).tolist():
        own = events[events["verb"] == verb]
        # A light verb has no one place in a story: "got to the stop", "got off the bus".
        if len(passages := np.unique(own["passage"])) < MIN_PASSAGES or store.word(verb) in LIGHT:
            continue
        everywhere = np.unique(store.events["passage"][_mentions(store, verb)])
        elsewhere = len(everywhere) / len(store.passages)
        if situation.is_narrative:  # the corpus may hold little else
            elsewhere = min(elsewhere, MAX_SHARE_ELSEWHERE)
        lift, ahead = len(passages) / len(situation.passages) / elsewhere, lying_ahead(own)
        if lift >= MIN_LIFT and (situation.is_narrative or ahead >= MIN_AHEAD):
            support = np.where(np.isin(passages, situation.stating), 1, JOINED_WEIGHT).sum()
            yield verb, np.log(support * np.log(lift)) + AHEAD_WEIGHT * np.clip(ahead, 0, 0.4)


def _mentions(store: Store, verb: int, situation: Situation | None = None) -> np.ndarray:
    """Within the situation if it is a narrative's. One in news holds too few."""
    rows = store.rows_with(verb)
    if situation and situation.is_narrative:
        rows = rows[np.isin(store.events["passage"][rows], situation.passages)]
    return rows[(store.events["verb"][rows] == verb) & store.events["is_first"][rows]]


def _z_scores(store: Store, situation: Situation, verbs: np.ndarray) -> np.ndarray:
    """How far the corpus puts each before each other."""
    steps = [_mentions(store, verb, situation)[:MAX_ELSEWHERE] for verb in verbs.tolist()]
    votes = votes_of(store, steps, situation.is_narrative)
    return order_of(votes, np.ones(len(votes)), votes[:0], len(verbs), set()).z_scores


def _wordings(
    store: Store, situation: Situation, verb: int, cast: list[int]
) -> Iterator[tuple[Event, float]]:
    """Its events that could be of the seed's story, each with its evidence."""
    events = store.events[_mentions(store, verb, situation)]
    passive, every = events["is_passive"], np.arange(len(events))
    is_direct = ~passive & (events["lemma"][:, PATIENT] != NONE)
    slots = np.where(passive, PATIENT, AGENT), np.where(is_direct, PATIENT, OBLIQUE)
    lemmas, nouns, written = (
        np.column_stack([events[field][every, slot] for slot in slots])
        for field in ("lemma", "noun", "written")
    )
    # Another name or pronoun would be of another story, and an event has no place for a particle.
    is_plain = ((lemmas == nouns) | np.isin(lemmas, cast)).all(axis=1) & (lemmas[:, 0] != NONE)
    is_plain &= events["is_step"] & (events["tense"] > 0) & (events["particle"] == NONE)
    is_plain &= ~events["is_alleged"] & ~events["is_noun"]
    link = np.where(is_direct, NONE, events["preposition"])
    keys = np.column_stack([lemmas, events["form"], written, link, events["passage"]])[is_plain]
    counts = Counter(map(tuple, np.unique(keys, axis=0)[:, :-1].tolist()))
    vectors = store.vectors(np.array(cast))
    for key, passages in counts.most_common(WORDINGS):
        likeness = [max(w in cast, *(vectors @ store.vectors(w))) for w in key[:2] if w]
        is_alike = min(likeness) >= RELATED_NOUN and max(likeness) >= LIKE_NOUN
        if is_alike or (situation.is_narrative and max(likeness) >= RELATED_NOUN):
            form, who, what, preposition = map(store.word, key[2:])
            # A narrative's events are all of this situation, whatever their nouns.
            fit = NOUN_WEIGHT * np.mean(likeness) * (not situation.is_narrative)
            evidence = np.log(passages) + fit - NO_OBJECT * (not what)
            yield Event(form, who, what or NULL, preposition or None), evidence
