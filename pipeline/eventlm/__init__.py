"""Event language models. The public API is `__all__` and `eventlm.extend`; see docs/models.md."""

from eventlm.api import Model, Prediction, extract, load
from eventlm.errors import UserError
from eventlm.events import Event
from eventlm.project.scripts import open_scripts

__all__ = ["Event", "Model", "Prediction", "UserError", "extract", "load", "open_scripts"]
