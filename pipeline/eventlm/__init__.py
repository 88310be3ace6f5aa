"""Event language models. The names in `__all__` are the public API; see docs/api.md."""

# The subpackage `eventlm.extract` loads first, so that the function below keeps that name.
from importlib import import_module as _import_module

_import_module("eventlm.extract")

from eventlm.api import Model, Prediction, extract, load  # noqa: E402
from eventlm.errors import UserError  # noqa: E402
from eventlm.events import Event  # noqa: E402

__all__ = ["Event", "Model", "Prediction", "UserError", "extract", "load"]
