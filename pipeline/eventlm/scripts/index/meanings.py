"""What the encoder makes of an event: its verb in its sentence, the words after it, its phrase."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eventlm.encoder import WIDTH, tokens_of
from eventlm.lexicon.similarity import unit
from eventlm.provenance import check_worker

WINDOW_TOKENS = 4  # after a verb, where its particle and its object usually are
SCALE = 300  # a unit vector's values, times this, nearly always fit in a byte


class Request(NamedTuple):
    text: str
    verbs: tuple[tuple[int, int], ...] = ()  # where each starts and ends

    @property
    def key(self) -> bytes:
        return hashlib.blake2b(json.dumps(self).encode(), digest_size=16).digest()


def encoded(request: Request) -> np.ndarray:
    """(1 + verbs, WIDTH) bytes: the text's vector, then each verb's averaged with its window's."""
    vectors, ends = tokens_of(request.text)
    rows = [unit(vectors.mean(axis=0))]
    for start, end in request.verbs:
        first = min(int(np.searchsorted(ends, start, "right")) + 1, len(vectors) - 1)
        last = max(int(np.searchsorted(ends, end, "right")), first) + 1
        verb, window = vectors[first:last], vectors[first : last + WINDOW_TOKENS]
        rows.append((unit(verb.mean(axis=0)) + unit(window.mean(axis=0))) / 2)
    return as_bytes(np.array(rows))


def meaning_of(verbs: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """A unit vector in which the verb, its window and the phrase count alike."""
    return unit(2 * verbs.astype(np.float32) + phrases)


def as_bytes(vectors: np.ndarray) -> np.ndarray:
    return np.rint(SCALE * vectors).clip(-127, 127).astype(np.int8)


def from_bytes(entry: bytes) -> np.ndarray:
    return np.frombuffer(entry, np.int8).reshape(-1, WIDTH)


def encode_batch(code: str, requests: Sequence[Request]) -> dict[bytes, bytes]:
    """A worker's job."""
    check_worker(encoded, code)
    return {request.key: encoded(request).tobytes() for request in requests}
