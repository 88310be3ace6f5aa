"""HAQAE with a shortcut, stand-in words and frozen embeddings.

It matches topics well and is a poor language model.
"""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor

from eventlm.models.base.quantised import Encoded
from eventlm.models.base.word_model import State
from eventlm.models.haqae import Haqae, HaqaeSettings, StandIns
from eventlm.models.registry import model
from eventlm.models.vector_codes.shortcut import ATTENTION_SCALE, Shortcut
from eventlm.models.vector_codes.stand_ins import with_stand_ins
from eventlm.nn.pretrained import Pretrained
from eventlm.settings import Rate
from eventlm.vocabulary import Vocabulary

STAND_INS = "stand_ins.json"  # each replaced word, and the id of its stand-in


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
