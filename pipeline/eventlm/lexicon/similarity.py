"""How near words are in meaning, by their vectors."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from eventlm.lexicon.inflections import lemmas

CHUNK_WORDS = 4096


def unit(vectors: np.ndarray) -> np.ndarray:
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


class VerbMeanings:
    """A verb's meaning is the mean of its forms' vectors, which cancels out their tenses."""

    def __init__(self, verbs: Sequence[str], vectors: np.ndarray, uses: np.ndarray) -> None:
        self._forms: dict[str, list[int]] = defaultdict(list)
        for index, verb in enumerate(verbs):
            for lemma in lemmas(verb):
                self._forms[lemma].append(index)
        vectors, weights = unit(vectors), np.sqrt(uses)
        self._vectors = (vectors - weights @ vectors / weights.sum()) * weights[:, None]

    def forms(self, verb: str) -> list[int]:
        """The indices of this verb's inflections in `verbs`."""
        return sorted({index for lemma in lemmas(verb) for index in self._forms.get(lemma, ())})

    def cosines(self, verbs: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """(verbs, others). Zero for a verb that is known in no form."""
        return self._meanings(verbs) @ self._meanings(others).T

    def _meanings(self, verbs: Sequence[str]) -> np.ndarray:
        return unit(np.stack([self._vectors[self.forms(verb)].sum(axis=0) for verb in verbs]))
