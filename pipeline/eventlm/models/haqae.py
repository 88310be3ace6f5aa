"""HAQAE: the hierarchical quantised autoencoder (Weber et al. 2018, section 3)."""

from torch import Tensor
from torch.func import functional_call

from eventlm.models.quantised import QuantisedAutoencoder
from eventlm.models.settings import HaqaeSettings


class Haqae(QuantisedAutoencoder):
    settings: HaqaeSettings

    def has_parent(self, latent: int) -> bool:
        """The latents form a chain from the root, z_0."""
        return latent > 0

    def quantisation_loss(self, memory: Tensor, encodings: Tensor, chosen: Tensor) -> Tensor:
        loss = super().quantisation_loss(memory, encodings, chosen)
        return loss + self.settings.parent_weight * self.parent_loss(memory, chosen)

    def parent_loss(self, memory: Tensor, chosen: Tensor) -> Tensor:
        """Moves a parent's embedding, and nothing else, so its child lands nearer its own code."""
        loss = chosen.new_zeros(())
        for child in range(1, self.settings.latents):
            attention = self.attentions[child]
            frozen = {name: weight.detach() for name, weight in attention.named_parameters()}
            landing = functional_call(
                attention, frozen, (chosen[:, child - 1, None], memory.detach())
            )
            loss = loss + (landing[:, 0] - chosen[:, child].detach()).square().sum()
        return loss
