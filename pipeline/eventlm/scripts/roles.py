"""The participants that run through a script's steps (after Chambers and Jurafsky 2009)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from eventlm.scripts.store import NONE, Store, pair_keys
from eventlm.scripts.wording import Wording

MAX_ROLES, FILLERS = 6, 4
RARE_FILLER = 0.02  # a rarer one is most often a misparse
SHARED = 0.3  # of the passages that fill two slots, those that fill both with one entity
Place = tuple[int, int]  # a step and a slot


class Roles(NamedTuple):
    described: list[dict]  # the protagonist first
    of_place: dict[Place, int]


def roles_of(store: Store, steps: Sequence[np.ndarray], wordings: Sequence[Wording]) -> Roles:
    """`steps` has the events of each. A role is in the seed, which is first, or in two steps."""
    words = {
        (step, slot): text
        for step, wording in enumerate(wordings)
        for text, slot in wording.parts
        if slot is not None
    }
    places = list(words)
    labels = _clusters(steps, places, np.array(list(words.values()))) if places[1:] else [1]
    groups: dict[int, list[Place]] = {}
    for place, label in zip(places, labels, strict=False):
        groups.setdefault(label, []).append(place)
    kept = [group for group in groups.values() if len(group) > 1 or group[0][0] == 0]
    kept = sorted(kept, key=lambda group: -len(group))[:MAX_ROLES]
    described = []
    for group in kept:
        fillers: Counter[int] = Counter()
        for step, slot in group:
            noun, name, lemma = (steps[step][f][:, slot] for f in ("noun", "name", "lemma"))
            fillers.update(np.select([noun != NONE, name != NONE], [noun, name], lemma).tolist())
        del fillers[NONE]
        least = min(RARE_FILLER * fillers.total(), max(fillers.values(), default=0))
        usual = [store.word(code) for code, n in fillers.most_common(FILLERS) if n >= least]
        shown = Counter(words[place] for place in group).most_common(1)[0][0]
        described.append({"name": shown, "fillers": usual})
    return Roles(described, {place: n for n, group in enumerate(kept) for place in group})


def _clusters(steps: Sequence[np.ndarray], places: list[Place], words: np.ndarray) -> list[int]:
    filled = [steps[step][steps[step]["lemma"][:, slot] != NONE] for step, slot in places]
    entities = [
        pair_keys(own["passage"], own["entity"][:, slot])[own["entity"][:, slot] >= 0]
        for own, (_, slot) in zip(filled, places, strict=True)
    ]
    shared = _meetings(entities) / (1 + _meetings([own["passage"] for own in filled]))
    is_named = ~np.isin(words, ["someone", "something"])
    shared[(words[:, None] == words) & is_named] = 1
    step = np.array([step for step, _ in places])
    distance = np.where(step[:, None] == step, len(places) ** 2, 1 - shared.clip(max=1))
    tree = linkage(squareform(distance, checks=False), "average")
    return fcluster(tree, 1 - SHARED, "distance").tolist()


def _meetings(sets: list[np.ndarray]) -> np.ndarray:
    """How many values each two of them share."""
    sets = [np.unique(each) for each in sets]
    values, columns = np.unique(np.concatenate(sets), return_inverse=True)
    rows = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
    holds = csr_array((np.ones(len(rows)), (rows, columns)), (len(sets), len(values) + 1))
    return (holds @ holds.T).toarray()
