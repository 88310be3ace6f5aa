"""NOHIER: HAQAE without the hierarchy (Weber et al. 2018, section 4.3)."""

from eventlm.models.base.quantised import QuantisedAutoencoder, QuantisedSettings
from eventlm.models.registry import model


@model("nohier", QuantisedSettings)
class Nohier(QuantisedAutoencoder):
    def has_parent(self, latent: int) -> bool:
        return False
