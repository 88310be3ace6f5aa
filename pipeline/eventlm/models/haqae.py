"""HAQAE: the hierarchical quantised autoencoder (Weber et al. 2018, section 3)."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, model_validator
from torch import Tensor
from torch.func import functional_call

from eventlm.models.base.quantised import Encoded, QuantisedAutoencoder, QuantisedSettings
from eventlm.models.registry import model
from eventlm.vocabulary import RESERVED

StandIns = Annotated[int, Field(gt=len(RESERVED))]


class HaqaeSettings(QuantisedSettings):
    parent_weight: NonNegativeFloat = 0.15
    """The weight of a third codebook loss. It moves a parent latent's embedding so that its
    child's encoding lands nearer the child's code."""
    # Any of these makes it the model `vector_codes`, which is in neither paper.
    shortcut: bool = False
    """Each latent quantises a slice of the words' mean vector, which the decoder adds to its
    output. It needs `tie_embeddings`, and `latents` times `latent_size` equal to
    `embedding_size`."""
    stand_ins: StandIns | None = None
    """Keep so many words, and read any other as the nearest of them by vector; null for `<unk>`."""
    freeze_embeddings: bool = False
    """Word embeddings do not train."""

    @property
    def runs_as(self) -> str | None:
        return "vector_codes" if self.shortcut or self.stand_ins or self.freeze_embeddings else None

    @model_validator(mode="after")
    def _shortcut_reaches_the_output(self) -> Self:
        if self.shortcut and not self.tie_embeddings:
            raise ValueError("shortcut needs tie_embeddings")
        return self


@model("haqae", HaqaeSettings)
class Haqae(QuantisedAutoencoder):
    settings: HaqaeSettings

    def has_parent(self, latent: int) -> bool:
        """The latents form a chain from the root, z_0."""
        return latent > 0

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
