"""The pointer model: frozen word vectors, a topic and copying, over an open vocabulary."""

from eventlm.models.pointer.model import Pointer

__all__ = ["Pointer"]
