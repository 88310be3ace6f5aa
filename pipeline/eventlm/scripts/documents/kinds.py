"""A corpus's kinds: its documents, sorted into the situations that they tell."""

from typing import NamedTuple

import numpy as np

from eventlm.lexicon.similarity import unit
from eventlm.scripts.documents.stories import share_names, story_weights
from eventlm.scripts.documents.titles import Title, Titler
from eventlm.scripts.index.store import Store
from eventlm.typed.seeds import Seed

SAMPLE = 5000  # documents that are clustered. The rest go to the nearest cluster.
NEIGHBOURS = 10  # also the fewest stories that make a kind
# Louvain's resolution is the root of the sample's size over this, so more text gets finer kinds.
UNIT_RESOLUTION = 2000
MIN_AGREEING = 0.3  # the share of a document's neighbours that must be of its kind
MIN_COSINE = 0.5  # of two documents as the encoder has them, for one to be the other's neighbour
BATCH = 1000


class Kind(NamedTuple):
    documents: np.ndarray
    title: Title


def kinds_of(store: Store) -> list[Kind]:
    """The largest first. A document is of one kind, or of none."""
    documents = np.flatnonzero(store.arrays.vectors.any(axis=1))
    if len(documents) < 2:
        return []
    labels = _clusters(store, documents)
    titler, titled = Titler(store, documents[:SAMPLE]), dict[Seed, Kind]()
    for label in np.unique(labels[labels >= 0]):
        own = documents[labels == label]
        recurs = story_weights(store, own).sum() >= min(NEIGHBOURS, len(documents) / 2)
        if recurs and (title := titler.title_of(own)):
            others, title = titled.get(title.seed, (own, title))  # one title makes one kind
            titled[title.seed] = Kind(np.union1d(own, others), title)
    return sorted(titled.values(), key=lambda kind: -len(kind.documents))


def _clusters(store: Store, documents: np.ndarray) -> np.ndarray:
    """Communities of the graph of nearest neighbours, by Louvain's method. -1 is for none."""
    import networkx

    topics, size = store.arrays.topics[documents], min(SAMPLE, len(documents))
    sample = topics[:size].astype(np.float32)
    batches = [slice(start, start + BATCH) for start in range(0, len(documents), BATCH)]
    neighbours = np.concatenate(
        [_neighbours(store, documents[b], documents[:size]) for b in batches]
    )
    graph = networkx.empty_graph(size)
    graph.add_edges_from(
        (n, m) for n, own in enumerate(neighbours[:size].tolist()) for m in own if m >= 0
    )
    found = networkx.community.louvain_communities(
        graph, resolution=(size / UNIT_RESOLUTION) ** 0.5, seed=0
    )
    centres = unit(
        np.array(
            [sample[sorted(each)].sum(axis=0) for each in found if len(each) > 1] or sample[:1]
        )
    )
    labels = np.concatenate(
        [(topics[b].astype(np.float32) @ centres.T).argmax(axis=1) for b in batches]
    )
    is_known = neighbours >= 0
    agreeing = ((labels[neighbours] == labels[:, None]) & is_known).sum(axis=1)
    return np.where(agreeing >= MIN_AGREEING * is_known.sum(axis=1).clip(min=1), labels, -1)


def _neighbours(store: Store, documents: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Each one's nearest in the sample that tell another story, padded with -1."""
    ones, others = (store.arrays.topics[each].astype(np.float32) for each in (documents, sample))
    cosines = ones @ others.T
    cosines[share_names(store, documents, sample) | (documents[:, None] == sample)] = -np.inf
    ones, others = (unit(store.arrays.vectors[n].astype(np.float32)) for n in (documents, sample))
    cosines[ones @ others.T < MIN_COSINE] = -np.inf
    nearest = np.argpartition(-cosines, min(NEIGHBOURS, len(sample) - 1), axis=1)[:, :NEIGHBOURS]
    return np.where(np.isfinite(np.take_along_axis(cosines, nearest, axis=1)), nearest, -1)
