"""Every model by name. A built-in one is the file or folder here that has its name."""

import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from eventlm.errors import UserError
from eventlm.registry import Definition, Registry
from eventlm.settings import Settings

C = TypeVar("C", bound=type)
BUILT_IN = sorted(
    {each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])}
    - {"base", "registry"}
)


class _Models(Registry[Definition]):
    """A built-in model is imported, with PyTorch, only when it is looked up."""

    def __getitem__(self, name: str) -> Definition:
        if name in BUILT_IN:
            import_module(f"eventlm.models.{name}")
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*BUILT_IN, *self.defined]))

    def running(self, name: str, settings: Any) -> Definition:
        """The model that runs for a name under these settings."""
        return self[settings.runs_as or name]


MODELS = _Models("model")


def model(name: str, settings: type[Settings]) -> Callable[[C], C]:
    """Register a model class. Its settings are the keys of `model.NAME` in params.yaml."""
    MODELS.check_name(name)

    def register(cls: C) -> C:
        if not (hasattr(cls, "continuation_log_probs") and hasattr(settings, "runs_as")):
            raise UserError("A model subclasses WordModel, and its settings WordModelSettings.")
        if missing := sorted(getattr(cls, "__abstractmethods__", ())):
            raise UserError(f"{cls.__name__} must define {' and '.join(missing)}.")
        MODELS.add(Definition(name, cls, settings))
        return cls

    return register
