"""Models, perturbations and tasks by name. Built-in ones and plugins register alike."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import create_model

from eventlm.errors import UserError
from eventlm.settings import NAME, Settings


@dataclass(frozen=True)
class Definition:
    name: str
    code: Any  # a function or a class
    settings: type[Settings]

    @property
    def is_built_in(self) -> bool:
        return self.code.__module__.startswith("eventlm.")

    @property
    def about(self) -> str:
        """The first paragraph of its own docstring."""
        return " ".join(inspect.cleandoc(self.code.__doc__ or "").partition("\n\n")[0].split())


D = TypeVar("D", bound=Definition)


@dataclass(frozen=True)
class Configured(Generic[D]):
    """A function with the values of its settings."""

    definition: D
    settings: Settings

    def __call__(self, *arguments: Any) -> Any:
        return self.definition.code(*arguments, **dict(self.settings))


class Registry(Mapping[str, D]):
    def __init__(self, kind: str) -> None:
        self.kind = kind  # also the section of params.yaml that holds their settings
        self.defined: dict[str, D] = {}

    def check_name(self, name: object) -> None:
        if not (isinstance(name, str) and re.fullmatch(NAME, name)):
            raise UserError(
                f'A {self.kind} needs a name in lower case, as in @{self.kind}("my_idea").'
            )

    def add(self, definition: D) -> None:
        name = definition.name
        # The same definition comes again when a notebook's cell is run twice.
        taken = self.defined.get(name) if definition.is_built_in else self.get(name)
        if taken and _place(taken) != _place(definition):
            raise UserError(f'There is a {self.kind} called "{name}" already. Choose another name.')
        for key, field in definition.settings.model_fields.items():
            if field.is_required():
                raise UserError(f'Give the setting "{key}" of the {self.kind} "{name}" a default.')
        self.defined[name] = definition

    def __getitem__(self, name: str) -> D:
        return self.defined[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.defined)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def settings_of(function: Callable[..., Any], *arguments: str) -> type[Settings]:
    """A function's settings are its keyword-only arguments. One with no type has its default's."""
    try:
        inspect.signature(function).bind_partial(*arguments)
    except TypeError:
        raise UserError(f"{function.__name__} must take ({', '.join(arguments)}).") from None
    types = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for name, argument in inspect.signature(function).parameters.items():
        if argument.kind is argument.KEYWORD_ONLY:
            default = ... if argument.default is argument.empty else argument.default
            implied = Any if default is None or default is ... else type(default)
            fields[name] = types.get(name, implied), default
    return create_model(function.__name__, __base__=Settings, **fields)


def _place(definition: Definition) -> tuple[str, str]:
    return definition.code.__module__, definition.code.__qualname__
