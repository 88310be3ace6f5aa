"""Types of event that word vectors take for alike, and that are never one step."""

import numpy as np

from eventlm.scripts.store import Store

MIN_CHANCE_MEETINGS = 2.5  # within the situation
LIKE_VERBS, LIKE_EVENTS = 0.6, 0.3  # cosines
_OPPOSITE_LINKS = "on:off onto:off in:out into:out up:down to:from into:from for:against"
_OPPOSITE_VERBS = """win:lose gain:lose find:lose rise:fall raise:lower increase:decrease
    increase:reduce open:close buy:sell accept:reject approve:reject convict:acquit sign:veto
    arrive:depart enter:exit start:stop add:remove extend:retract climb:descend hire:fire push:pull
    support:oppose confirm:deny pass:fail kill:wound kill:injure"""


def contraries_of(store: Store, types: np.ndarray) -> np.ndarray:
    """For each two: opposites, or a fact and an allegation."""
    contrary = types["is_alleged"][:, None] != types["is_alleged"]
    for pairs, fields in (
        (_OPPOSITE_LINKS, ["particle", "preposition"]),
        (_OPPOSITE_VERBS, ["verb"]),
    ):
        for pair in np.reshape(store.codes(pairs.replace(":", " ").split()), (-1, 2)):
            one, other = (np.any([types[f] == word for f in fields], axis=0) for word in pair)
            contrary[np.ix_(one & ~other, other & ~one)] = True
    verbs = np.array([store.word(verb) for verb in types["verb"]])
    for prefix in ("un", "dis"):
        undone = np.char.add(prefix, verbs)
        for place in np.flatnonzero(np.isin(undone, verbs)):
            contrary[place] |= verbs == undone[place]
    return contrary | contrary.T


def rivals_of(
    store: Store, types: np.ndarray, holds: np.ndarray, meanings: np.ndarray
) -> np.ndarray:
    """Two outcomes: verbs that the text joins by "or", or like verbs that never meet.

    Opposites exclude each other, but somewhere in a corpus a story uses both of two synonyms.
    """
    verbs, inverse = np.unique(types["verb"], return_inverse=True)
    held = (np.eye(len(verbs), dtype=np.float32)[inverse].T @ holds > 0).astype(np.float32)
    by_chance = np.outer(held.sum(axis=1), held.sum(axis=1)) / holds.shape[1]
    vectors, of_types = store.vectors(verbs), np.ix_(inverse, inverse)
    exclude = (by_chance >= MIN_CHANCE_MEETINGS) & (held @ held.T == 0)
    exclude &= vectors @ vectors.T > LIKE_VERBS
    for pair in map(tuple, np.argwhere(exclude)):
        anywhere = (store.terms(verb)["passage"] for verb in verbs[list(pair)].tolist())
        exclude[pair] = not np.isin(next(anywhere), next(anywhere)).any()
    is_same_word = types["word"][:, None] == types["word"]
    is_alike = is_same_word | (meanings @ meanings.T > LIKE_EVENTS)
    return (exclude | store.are_alternatives(verbs))[of_types] & is_alike
