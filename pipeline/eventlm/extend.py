"""What a project's pipeline/plugins.py imports to add its own ideas. See docs/extending.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eventlm.evaluation.questions import Choice
from eventlm.evaluation.tasks import task
from eventlm.models.registry import model
from eventlm.prepare.perturbations import perturbation

if TYPE_CHECKING:
    from eventlm.models.base.word_model import WordModel, WordModelSettings

__all__ = ["Choice", "WordModel", "WordModelSettings", "model", "perturbation", "task"]


def __getattr__(name: str) -> Any:
    """Only a plugin that has a model pays for importing PyTorch."""
    if name in __all__:
        return getattr(import_module("eventlm.models.base.word_model"), name)
    raise AttributeError(f"eventlm.extend has no {name}. It has {', '.join(__all__)}.")
