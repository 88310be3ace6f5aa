"""NOHIER: HAQAE without the hierarchy (Weber et al. 2018, section 4.3)."""

from eventlm.models.base.quantised import QuantisedAutoencoder


class Nohier(QuantisedAutoencoder):
    def has_parent(self, latent: int) -> bool:
        return False
