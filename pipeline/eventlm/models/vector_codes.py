"""HAQAE with a shortcut, stand-in words and frozen embeddings.

It matches topics well and is a poor language model.
"""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from eventlm.lexicon.similarity import CHUNK_WORDS
from eventlm.models.base.quantised import Encoded
from eventlm.models.base.word_model import State
from eventlm.models.haqae import Haqae, HaqaeSettings, StandIns
from eventlm.models.registry import model
from eventlm.nn.pretrained import Pretrained, normaliser
from eventlm.settings import Rate
from eventlm.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary

STAND_INS = "stand_ins.json"  # each replaced word, and the id of its stand-in
LENGTH = 8.0  # of the mean vector, whether it comes from a seed or from a whole sequence
ATTENTION_SCALE = 0.1  # attention only adjusts a slice, since it never trains on a lone seed
FIRST_GAIN, GAIN_RATE = 1.5, 5.0


class VectorCodesSettings(HaqaeSettings):
    batch_size: PositiveInt = 32
    hidden_size: PositiveInt = 64
    dropout: Rate = 0.0
    latent_size: PositiveInt = 10
    latents: PositiveInt = 30
    codes: PositiveInt = 256
    restart_after: PositiveInt | None = 10
    parent_weight: NonNegativeFloat = 0.0
    shortcut: bool = True
    stand_ins: StandIns | None = 5000
    freeze_embeddings: bool = True


@model("vector_codes", VectorCodesSettings)
class VectorCodes(Haqae):
    def __init__(self, settings: HaqaeSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        sizes = settings.latents, settings.latent_size, settings.embedding_size
        self.shortcut = Shortcut(*sizes) if settings.shortcut else None
        for embedding in self.word_embeddings():
            embedding.requires_grad_(not settings.freeze_embeddings)

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        if settings.stand_ins:
            vocabulary = with_stand_ins(vocabulary, pretrained, settings.stand_ins)
            pretrained = pretrained._replace(known=pretrained.known[: len(vocabulary)])
        return super().create(settings, vocabulary, pretrained)

    @classmethod
    def skeleton(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        if settings.stand_ins:
            vocabulary.ids |= json.loads((folder / STAND_INS).read_bytes())
        return cls(settings, vocabulary)

    def save_extras(self, folder: Path) -> None:
        if self.settings.stand_ins:
            words = self.vocabulary.words
            replaced = {w: index for w, index in self.vocabulary.ids.items() if words[index] != w}
            (folder / STAND_INS).write_text(json.dumps(replaced), encoding="utf-8")

    def read(self, source: Tensor) -> Encoded:
        encoded = super().read(source)
        if self.shortcut is None:
            return encoded
        offsets = self.shortcut.to_latents(source, self.encoder_embedding(source))
        return Encoded(encoded.memory, offsets, ATTENTION_SCALE)

    def run(self, state: State, inputs: Tensor, slot: int = 0) -> tuple[Tensor, State]:
        features, state = super().run(state, inputs, slot)
        if self.shortcut is None:
            return features, state
        return features + self.shortcut.to_features(state[-1]), state


class Shortcut(nn.Module):
    """Each latent quantises a slice of the words' mean vector, and the decoder adds the slices to
    its features. So the latents describe the words from the first step, however many there are."""

    def __init__(self, latents: int, latent_size: int, embedding_size: int) -> None:
        super().__init__()
        self.shape = latents, latent_size
        self.spare = latents * latent_size - embedding_size
        self.gain = nn.Parameter(torch.zeros(()))

    def to_latents(self, tokens: Tensor, embedded: Tensor) -> Tensor:
        """(batch, M, latent_size), from the verbs, subjects and objects."""
        total = (embedded * (tokens >= len(RESERVED))[..., None]).sum(dim=1)
        mean = LENGTH * functional.normalize(total)
        return functional.pad(mean, (0, self.spare)).unflatten(1, self.shape)

    def to_features(self, latents: Tensor) -> Tensor:
        """(batch, 1, embedding_size)"""
        mean = functional.pad(latents.flatten(1), (0, -self.spare))
        return FIRST_GAIN * (GAIN_RATE * self.gain).exp() * mean[:, None]


def with_stand_ins(vocabulary: Vocabulary, pretrained: Pretrained, size: int) -> Vocabulary:
    """The first `size` words. Any other that has a vector gets the id of the nearest."""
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
