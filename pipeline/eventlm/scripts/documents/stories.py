"""Documents that retell one story. Each is counted, but together they prove no more than one."""

import numpy as np

from eventlm.scripts.index.store import Store

SAME_STORY = 0.35  # the cosine of two documents' names
COPY_CHARACTERS = 300  # shorter reports of different incidents are often worded alike
MAX_COMPARED = 2000  # documents that each is compared with. A larger set is sampled.


def share_names(store: Store, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(ones, others): whether the two dwell on the same names."""
    return (store.names[ones] @ store.names[others].T).toarray() >= SAME_STORY


def story_weights(store: Store, documents: np.ndarray, copies: bool = False) -> np.ndarray:
    """For each document, 1 over the number of these that tell its story.

    With `copies`, near copies are one story too, whether or not they have names.
    """
    sample, cluster, length = documents[:MAX_COMPARED], store.arrays.cluster, store.arrays.length
    others = np.zeros(len(documents))
    for start in range(0, len(documents), MAX_COMPARED):
        own = documents[start : start + MAX_COMPARED]
        is_copy = (cluster[own, None] == cluster[sample]) & (length[own, None] >= COPY_CHARACTERS)
        is_same = share_names(store, own, sample) | (is_copy & copies)
        others[start : start + len(own)] = (is_same & (own[:, None] != sample)).sum(axis=1)
    return 1 / (1 + others * len(documents) / max(len(sample), 1))
