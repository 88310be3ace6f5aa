"""The vector-code autoencoder: HAQAE rebuilt to quantise pretrained word vectors."""

from eventlm.models.vector_codes.model import VectorCodes

__all__ = ["VectorCodes"]
