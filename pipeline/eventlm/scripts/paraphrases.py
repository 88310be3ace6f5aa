"""Which types of event are one step: "got on the bus" and "boarded".

The weights were chosen together, by F1 against InScript's labels on fifteen seeds.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from eventlm.lexicon.similarity import unit
from eventlm.scripts.contraries import contraries_of, rivals_of
from eventlm.scripts.frames import general_words
from eventlm.scripts.store import AGENT, ANIMATE, NONE, PATIENT, SOMETHING, Store, pair_keys

NOUN_WEIGHT = 2.0  # in an event's meaning, to its verb's 1
COMMON_NOUN = 0.06  # a noun in this share of the events, such as their airplane, counts for half
PLACE_WEIGHT, MEETING_WEIGHT = 1.8, 0.3
SAME_STEP = 0.37  # the distance within which types are merged
TWIN_STEP = 0.95  # and within which two steps are too alike for both to be shown
_NEVER = 100  # a distance


class Paraphrases(NamedTuple):
    of_type: np.ndarray  # each type's step
    holds: np.ndarray  # (steps, passages), 1 where the passage has the step
    twins: np.ndarray  # (steps, steps), as is the next
    rivals: np.ndarray


def paraphrases_of(
    store: Store,
    events: np.ndarray,
    member: np.ndarray,
    passage: np.ndarray,
    place: np.ndarray,
    steadiness: float,
) -> Paraphrases:
    """For each event: its type and its passage, counted from 0, and how far through that it is.

    Paraphrases mean alike, come at the same point of their stories, and seldom share one.
    """
    types = store.types[events["type"][np.unique(member, return_index=True)[1]]]
    uses, meanings = np.bincount(member), _meanings(store, events, member)
    holds = _holds(member, passage)
    rivals = rivals_of(store, types, holds, meanings)
    contrary = rivals | contraries_of(store, types)
    places = np.bincount(member, place) / uses
    # Out of a narrative a place tells nothing, and the verb must tell more.
    distance = _distances(meanings, steadiness**3 * abs(places[:, None] - places), holds)
    distance += np.where(types["verb"][:, None] == types["verb"], -0.1, 0.6 * (1 - steadiness))
    tree = linkage(squareform((distance + _NEVER * contrary).clip(min=0), checks=False), "average")
    of_type = fcluster(tree, SAME_STEP, "distance") - 1

    step = of_type[member]
    sizes = np.bincount(step)
    shares = np.eye(len(sizes), dtype=np.float32)[of_type].T * uses / sizes[:, None]
    centres, step_holds = shares @ places, _holds(step, passage)
    spread = np.bincount(step, (place - centres[step]) ** 2) / sizes
    gaps = np.sqrt((centres[:, None] - centres) ** 2 + (spread[:, None] + spread) / 2)
    distance = _distances(unit(shares @ meanings), gaps, step_holds) + shares @ contrary @ shares.T
    # One predicate is two steps only with two different things, or at two points of a narrative.
    leading = shares.argmax(axis=1)
    usual = types[leading]
    predicates = pair_keys(usual["verb"], usual["particle"]) * 2 + usual["is_alleged"]
    is_vague = (usual["word"] <= SOMETHING) | (usual["slot"] == AGENT)
    is_vague |= np.bincount(step, events["animacy"][:, PATIENT] == ANIMATE) > sizes / 2
    is_repeat = (predicates[:, None] == predicates) & (is_vague[:, None] | is_vague)
    twins = distance - 3 * (1 - steadiness) * is_repeat < TWIN_STEP
    exclude = rivals[np.ix_(leading, leading)] & (_meetings(step_holds) <= 0.5)
    return Paraphrases(of_type, step_holds, twins, exclude)


def _distances(meanings: np.ndarray, gaps: np.ndarray, holds: np.ndarray) -> np.ndarray:
    return 1 - meanings @ meanings.T + PLACE_WEIGHT * gaps + MEETING_WEIGHT * _meetings(holds)


def _holds(rows: np.ndarray, passage: np.ndarray) -> np.ndarray:
    holds = np.zeros((rows.max() + 1, passage.max() + 1), np.float32)
    holds[rows, passage] = 1
    return holds


def _meetings(holds: np.ndarray) -> np.ndarray:
    """The share of the rarer one's passages that have both."""
    return holds @ holds.T / np.minimum.outer(holds.sum(axis=1), holds.sum(axis=1))


def _meanings(store: Store, events: np.ndarray, member: np.ndarray) -> np.ndarray:
    """Each type's mean of its events' summed word vectors, centred on the situation."""
    nouns = general_words(events)
    nouns[nouns <= SOMETHING] = NONE
    predicates = [events[name] for name in ("verb", "particle", "preposition")]
    words, inverse = np.unique(np.column_stack([*predicates, nouns]), return_inverse=True)
    inverse = inverse.reshape(len(events), -1)
    share = np.bincount(inverse[:, 3:].ravel(), minlength=len(words)) / len(events)
    weights = np.ones(inverse.shape)
    weights[:, 3:] = NOUN_WEIGHT / (1 + share[inverse[:, 3:]] / COMMON_NOUN)
    uses = np.bincount(member)
    cells = np.bincount(
        (member[:, None] * len(words) + inverse).ravel(), weights.ravel(), len(uses) * len(words)
    )
    bags, vectors = cells.reshape(len(uses), -1).astype(np.float32), store.vectors(words)
    # A word with no vector is like itself alone.
    unknown = np.flatnonzero(~vectors.any(axis=1) & (words != NONE))
    sums = unit(np.column_stack([bags @ vectors, bags[:, unknown]]))
    return unit(sums - (uses @ sums / uses.sum()).astype(np.float32))
