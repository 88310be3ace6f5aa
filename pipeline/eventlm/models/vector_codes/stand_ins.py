"""A small vocabulary in which every other word is read as the nearest word that it has."""

import numpy as np
import torch

from eventlm.lexicon.similarity import CHUNK_WORDS
from eventlm.nn.pretrained import Pretrained, normaliser
from eventlm.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary


def with_stand_ins(vocabulary: Vocabulary, pretrained: Pretrained, size: int) -> Vocabulary:
    """The first `size` words. Their `ids` also cover each other word that has a vector."""
    known = torch.tensor(pretrained.known)
    nearest: dict[str, int] = {}
    if known[len(RESERVED) : size].any():
        normalise = normaliser(vocabulary, known)
        candidates = normalise(known[len(RESERVED) : size])
        for words, vectors in ((vocabulary.words[size:], known[size:]), pretrained.read_rare()):
            for start in range(0, len(words), CHUNK_WORDS):
                chunk = normalise(vectors[start : start + CHUNK_WORDS]).float()
                ids = (len(RESERVED) + (chunk @ candidates.T).argmax(dim=1)) * chunk.any(dim=1)
                nearest.update(zip(words[start : start + CHUNK_WORDS], ids.tolist(), strict=True))
    counts = vocabulary.counts[:size].copy()
    owners = [nearest.get(word, UNKNOWN_ID) for word in vocabulary.words[size:]]
    np.add.at(counts, np.array(owners, int), vocabulary.counts[size:])
    small = Vocabulary(vocabulary.words[:size], counts)
    small.ids |= {word: index for word, index in nearest.items() if index != UNKNOWN_ID}
    return small
