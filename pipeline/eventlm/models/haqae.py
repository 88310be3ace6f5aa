"""HAQAE: the hierarchical quantised autoencoder (Weber et al. 2018, section 3)."""

from pathlib import Path
from typing import Any, Self

from torch import Tensor
from torch.func import functional_call

from eventlm.models.base.quantised import Encoded, QuantisedAutoencoder
from eventlm.models.base.word_model import State
from eventlm.models.settings import HaqaeSettings
from eventlm.models.vector_codes.shortcut import ATTENTION_SCALE, Shortcut
from eventlm.models.vector_codes.stand_ins import load_stand_ins, save_stand_ins, with_stand_ins
from eventlm.nn.pretrained import Pretrained
from eventlm.vocabulary import Vocabulary


class Haqae(QuantisedAutoencoder):
    settings: HaqaeSettings

    def __init__(self, settings: HaqaeSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.shortcut = Shortcut(settings) if settings.shortcut else None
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
            load_stand_ins(vocabulary, folder)
        return cls(settings, vocabulary)

    def save_extras(self, folder: Path) -> None:
        if self.settings.stand_ins:
            save_stand_ins(self.vocabulary, folder)

    def has_parent(self, latent: int) -> bool:
        """The latents form a chain from the root, z_0."""
        return latent > 0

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

    def quantisation_loss(self, encoded: Encoded, encodings: Tensor, chosen: Tensor) -> Tensor:
        loss = super().quantisation_loss(encoded, encodings, chosen)
        if not self.settings.parent_weight:
            return loss
        return loss + self.settings.parent_weight * self.parent_loss(encoded, chosen)

    def parent_loss(self, encoded: Encoded, chosen: Tensor) -> Tensor:
        """Moves a parent's embedding, and nothing else, so its child lands nearer its own code."""
        loss, aims = chosen.new_zeros(()), (chosen - encoded.offsets).detach()
        for child in range(1, self.settings.latents):
            attention = self.attentions[child]
            frozen = {name: weight.detach() for name, weight in attention.named_parameters()}
            landing = functional_call(
                attention, frozen, (chosen[:, child - 1, None], encoded.memory.detach())
            )
            loss = loss + (encoded.scale * landing[:, 0] - aims[:, child]).square().sum()
        return loss
