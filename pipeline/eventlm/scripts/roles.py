"""Step 5: the participants that run through the steps (after Chambers and Jurafsky 2009).

An entity is known by its noun and by its places in the steps. Like entities fill one role.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from eventlm.encoder import unit
from eventlm.scripts.index.events import NOWHERE, PERSONAL_PRONOUNS, VAGUE
from eventlm.scripts.steps.choosing import MIN_SHARE
from eventlm.scripts.steps.matching import NONE
from eventlm.scripts.steps.mentions import SAMPLE, membership
from eventlm.scripts.weights import Weights

NARRATORS = {"i": "I", "we": "we", "you": "you"}
FILLERS = 4  # that are shown


class Role(NamedTuple):
    name: str
    fillers: list[str]


def with_entities(cast: pd.DataFrame) -> pd.DataFrame:
    """Adds each one's entity (`who`), the word for it (`label`) and its phrase (`resolved`)."""
    is_narrator = cast.lemma.isin(NARRATORS)
    label = cast.noun.where(cast.noun != "", cast.name.str.title()).mask(
        is_narrator, cast.lemma.map(NARRATORS)
    )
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

    `cast` has the participants of the steps' mentions, each with its `step` and `verb`.
    """
    if not len(cast):
        return [], np.empty(0, int)
    who, _ = pd.factorize(cast.who)
    groups = _clusters(_profiles(cast, who), weights)[who]
    sizes = cast.groupby(groups).agg(documents=("document", "nunique"), steps=("step", "nunique"))
    sizes = sizes[(sizes.documents >= MIN_SHARE * documents) & (sizes.index != NONE)]
    roles: dict[str, list[int]] = {}
    for group in sizes.sort_values("documents", ascending=False, kind="stable").index:
        roles.setdefault(_name(cast[groups == group]), []).append(group)
    ranked = sorted(roles, key=lambda name: -cast.step[np.isin(groups, roles[name])].nunique())
    of_participant = np.full(len(cast), NONE)
    for number, name in enumerate(ranked):
        of_participant[np.isin(groups, roles[name])] = number
    fillers = (
        _labels(cast[of_participant == n]).index[:FILLERS].tolist() for n in range(len(ranked))
    )
    return [*map(Role, ranked, fillers)], of_participant


def _profiles(cast: pd.DataFrame, who: np.ndarray) -> np.ndarray:
    """(entities, places): where each is in the steps, plus where others with its word are."""
    places = cast.groupby(["step", "slot"], sort=False).ngroup().to_numpy()
    is_common = np.bincount(places)[places] > 1
    places = np.where(is_common, pd.factorize(np.where(is_common, places, places[0]))[0], NONE)
    own = (
        membership(who, who.max() + 1) @ membership(places, max(places.max(), 0) + 1).T
    ).toarray()
    own = unit(np.sqrt(own))
    words = cast.label.where(cast.label != "").groupby(who).first()
    labels = pd.factorize(words)[0]
    members = membership(labels, max(labels.max(), 0) + 1)
    return unit(own + members.T @ unit(members @ own))


def _clusters(profiles: np.ndarray, weights: Weights) -> np.ndarray:
    """Average linkage on a sample, and then each entity to the cluster that it is most like."""
    if len(sample := profiles[:SAMPLE]) < 2:
        return np.zeros(len(profiles), int)
    tree = linkage(squareform(1 - (sample @ sample.T).clip(max=1), checks=False), "average")
    labels = fcluster(tree, 1 - weights.min_role_cosine, "distance") - 1
    members = membership(labels, labels.max() + 1)
    cosines = profiles @ (members @ sample).T / members.sum(axis=1)
    rest = np.where(cosines.max(axis=1) >= weights.min_role_cosine, cosines.argmax(axis=1), NONE)
    return np.concatenate([labels, rest[len(labels) :]])


def _labels(cast: pd.DataFrame) -> pd.Series:
    """In how many documents each word fills the role."""
    named = cast[cast.label != ""].drop_duplicates(["document", "label"])
    return named.label.value_counts().sort_index().sort_values(ascending=False, kind="stable")


def _name(cast: pd.DataFrame) -> str:
    labels = _labels(cast)
    shares = labels / cast.document.nunique()
    # A noun can stand for others like it, and a name only for its bearer.
    if len(fitting := shares[shares > np.where(shares.index.isin(cast.noun), MIN_SHARE, 0.5)]):
        return fitting.index[0]
    return "someone" if cast.is_animate.mean() > 0.5 else "something"
