"""Step 5: the participants that run through the steps (after Chambers and Jurafsky 2009).

A place is a slot of a step, such as the patient of "arrest". Places that documents fill with one
entity are one role.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from eventlm.lexicon.similarity import unit
from eventlm.scripts.index.events import NOWHERE, PERSONAL_PRONOUNS, VAGUE
from eventlm.scripts.steps.matching import MIN_SHARE, NONE
from eventlm.scripts.steps.mentions import membership
from eventlm.scripts.weights import Weights

NARRATORS = {"i": "I", "we": "we", "you": "you"}
UNNAMED = ("someone", "something")
MIN_NOUN_SHARE = 0.15  # of its uses, for a noun to name a role or a step's participant
FILLERS = 4  # that are shown


class Role(NamedTuple):
    name: str
    fillers: list[str]


def with_entities(cast: pd.DataFrame) -> pd.DataFrame:
    """Adds each one's entity (`who`), the word for it (`label`) and its phrase (`resolved`)."""
    is_narrator = cast.lemma.isin(NARRATORS)
    names = cast.name.where(cast.name.isin(cast.noun.unique()), cast.name.str.title())
    label = cast.noun.where(cast.noun != "", names).mask(is_narrator, cast.lemma.map(NARRATORS))
    # With no entity, as in ready-made events, one word in a document is taken for one thing.
    entity = cast.entity.astype(str).where(cast.entity != NOWHERE, cast.lemma)
    who = cast.groupby([cast.document, entity], sort=False).ngroup()
    # A pronoun is resolved to its entity's first full phrase.
    is_pronoun = cast.lemma.isin(PERSONAL_PRONOUNS | VAGUE)
    written = cast.phrase.where(cast.phrase != "", cast.word)
    resolved = written.mask(is_pronoun).groupby(who).transform("first")
    resolved = resolved.fillna(label.where(label != "", written))
    return cast.assign(who=who, label=label, resolved=written.mask(is_pronoun, resolved))


def roles_of(cast: pd.DataFrame, documents: int, weights: Weights) -> tuple[list[Role], np.ndarray]:
    """The roles, with the one that is in most steps first, and each participant's role or NONE.

    `cast` has the participants of the steps' mentions, each with its `step`.
    """
    if not len(cast):
        return [], np.empty(0, int)
    groups = _groups(cast, weights)
    sizes = cast.groupby(groups).agg(documents=("document", "nunique"), steps=("step", "nunique"))
    sizes = sizes[(sizes.documents >= MIN_SHARE * documents) & (sizes.index != NONE)]
    roles: dict[str, list[int]] = {}
    for group in sizes.sort_values("documents", ascending=False, kind="stable").index:
        name = _name(cast[groups == group])
        if name not in roles or name not in UNNAMED:  # two with no name need not be one
            roles.setdefault(name, []).append(group)
    ranked = sorted(roles, key=lambda name: -cast.step[np.isin(groups, roles[name])].nunique())
    of_participant = np.full(len(cast), NONE)
    for number, name in enumerate(ranked):
        of_participant[np.isin(groups, roles[name])] = number
    fillers = ([*_labels(cast[of_participant == n])][:FILLERS] for n in range(len(ranked)))
    return [*map(Role, ranked, fillers)], of_participant


def _groups(cast: pd.DataFrame, weights: Weights) -> np.ndarray:
    """Each participant's group: the one that its entity's places, and its word's, are most in."""
    kinds = [cast.step, cast.slot, cast.is_animate, cast.lemma.isin(NARRATORS)]
    places = cast.groupby(kinds, sort=False).ngroup().to_numpy()
    is_common = cast.document.groupby(places).transform("nunique").to_numpy() > 1
    if not is_common.any():
        is_common = ~is_common
    places = np.where(
        is_common, pd.factorize(np.where(is_common, places, places[is_common][0]))[0], NONE
    )
    labels = pd.factorize(cast.label.str.lower().where(cast.label != ""))[0]
    # Coreference misses "some water ... the water", so a thing is known by its noun.
    key = cast.who.where(cast.is_animate | (labels == NONE), -1 - labels)
    entities = cast.groupby([cast.document, key], sort=False).ngroup().to_numpy()
    by_entity, by_document, by_label = (
        _counts(each, places) for each in (entities, pd.factorize(cast.document)[0], labels)
    )
    words = unit(by_label.T.sqrt().toarray())
    shared, met = (
        ((each > 0).T @ (each > 0).astype(float)).toarray() for each in (by_entity, by_document)
    )
    # Two places that have the same words count as one more document that has one entity in both.
    group_of_place = _agglomerated(shared + words @ words.T, met + 1, weights.min_coreference)
    groups = np.append(group_of_place, NONE)[places]
    votes = _counts(entities, groups).toarray()[entities]
    usual = np.vstack([_counts(labels, groups).toarray(), np.zeros(votes.shape[1])])[labels]
    votes = unit(votes) + unit(usual)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), NONE)


def _counts(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    ones, others = (membership(each, max(each.max(), 0) + 1) for each in (rows, columns))
    return ones @ others.T


def _agglomerated(shared: np.ndarray, met: np.ndarray, least: float) -> np.ndarray:
    """Merges two groups of places while enough documents that have both fill them alike."""
    groups = np.arange(len(shared))
    while True:
        rates = np.triu(shared / met, 1)
        one, other = np.unravel_index(rates.argmax(), rates.shape)
        if rates[one, other] < least:
            return np.unique(groups, return_inverse=True)[1]
        groups[groups == other] = one
        for sums in (shared, met):
            sums[one] += sums[other]
            sums[:, one] += sums[:, other]
        shared[other] = shared[:, other] = 0


def _labels(cast: pd.DataFrame) -> dict[str, int]:
    """In how many documents each word fills the role, the commonest first."""
    uses = set(zip(cast.document.tolist(), cast.label.tolist(), strict=True))
    counts = Counter(label for _, label in uses if label)
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0])))


def _name(cast: pd.DataFrame) -> str:
    """A noun can stand for others like it, and a name only for its bearer."""
    nouns, documents = set(cast.noun.tolist()), cast.document.nunique()
    for label, count in _labels(cast).items():
        if count / documents > (MIN_NOUN_SHARE if label in nouns else 0.5):
            return label
    return unnamed(cast.is_animate.mean() > 0.5)


def unnamed(is_animate: bool) -> str:
    return "someone" if is_animate else "something"
