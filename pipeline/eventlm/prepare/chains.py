"""Narrative chains: the events that share one participant (Chambers and Jurafsky 2008)."""

import numpy as np
import pyarrow as pa

from eventlm.prepare.chunks import changes


def chains(events: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each entity's events in turn, in the text's order, and where each chain starts.

    An event is in its subject's chain and in its object's.
    """
    subject, obj = (events[f"{r}_entity"].fill_null(-1).to_numpy() for r in ("subject", "object"))
    obj = np.where(obj == subject, -1, obj)
    # One number for an entity of a document.
    base = np.cumsum(changes(events["document_number"].to_numpy())) << 32
    subject, obj = (np.where(entity < 0, -1, base + entity) for entity in (subject, obj))
    rows = np.tile(np.arange(len(events)), 2)
    own, other = np.concatenate([subject, obj]), np.concatenate([obj, subject])
    order = np.lexsort((rows, own))[np.count_nonzero(own < 0) :]
    rows, own, other = rows[order], own[order], other[order]
    is_start = changes(own)
    keep = ~_is_copy(own, other, is_start)
    return rows[keep], is_start[keep]


def _is_copy(own: np.ndarray, other: np.ndarray, is_start: np.ndarray) -> np.ndarray:
    """Two entities that take part in the same events and no others have one chain, not two."""
    starts = np.flatnonzero(is_start)
    sizes = np.diff(starts, append=len(own))
    partner = np.minimum.reduceat(other, starts)
    has_one_partner = (partner >= 0) & (partner == np.maximum.reduceat(other, starts))
    is_as_long = sizes[np.searchsorted(own[starts], partner)] == sizes
    return np.repeat(has_one_partner & is_as_long & (partner < own[starts]), sizes)
