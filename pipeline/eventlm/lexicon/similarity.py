"""How near words are in meaning, by their vectors."""

from collections.abc import Callable

import numpy as np

CHUNK_WORDS = 4096


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1. A zero vector stays zero."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)


def centring(vectors: np.ndarray, weights: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function that subtracts these vectors' weighted mean from others, and gives them length 1.

    Without centring, all cosines are high. A zero row is a missing vector, and stays zero.
    """
    weights = weights * vectors.any(axis=1)
    centre = (weights / max(weights.sum(), 1e-12)).astype(vectors.dtype) @ vectors

    def centred(rows: np.ndarray) -> np.ndarray:
        result = np.empty_like(rows)
        for start in range(0, len(rows), CHUNK_WORDS):
            chunk = rows[start : start + CHUNK_WORDS]
            result[start : start + CHUNK_WORDS] = unit(chunk - centre) * chunk.any(1, keepdims=True)
        return result

    return centred
