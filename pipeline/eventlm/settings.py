"""The base of every section of params.yaml, and readable messages for its errors."""

from copy import deepcopy
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from ruamel.yaml import YAML, YAMLError

from eventlm.errors import UserError

NAME = r"^[a-z][a-z0-9_]*$"  # safe in a file's name, a stage's name and a dotted key
Name = Annotated[str, Field(pattern=NAME)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Text = Annotated[str, Field(min_length=1)]


class Settings(BaseModel):
    """Strict, so that a misspelt key or `epochs: true` is refused and not guessed at."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


S = TypeVar("S", bound=Settings)


def read_yaml(path: Path, content: str | bytes | None = None) -> Any:
    """From the file, or from content that stands for it."""
    try:
        return deepcopy(_parsed(path.read_bytes() if content is None else content))
    except YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from error


@lru_cache(16)  # one command reads dvc.lock several times, and parsing it is slow
def _parsed(content: str | bytes) -> Any:
    return YAML(typ="safe", pure=True).load(content)


def load_yaml(path: Path, root: type[S]) -> S:
    return validated(read_yaml(path), root, str(path))


def validated(values: Any, root: type[S], source: str, *section: str) -> S:
    try:
        return root.model_validate(values)
    except ValidationError as error:
        raise UserError(f"Correct {source}:\n{explain(error, root, *section)}") from error


def explain(error: ValidationError, root: type[BaseModel], *section: str) -> str:
    """A line for each problem, under the key's dotted name."""
    lines = []
    for problem in error.errors():
        location = [str(part) for part in problem["loc"]]
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            close = get_close_matches(location[-1], _keys(root, location[:-1]), n=1)
            message = "no such parameter" + (f"; did you mean {close[0]}?" if close else "")
        elif problem["type"] == "missing":
            message = "missing"
        elif not isinstance(problem["input"], dict):
            message += f", not {problem['input']!r}"
        key = ".".join([*section, *location])
        lines.append(f"  {key}: {message}" if key else f"  {message}")
    return "\n".join(lines)


def _keys(section: type[BaseModel], location: list[str]) -> list[str]:
    for name in location:
        if name in section.model_fields:
            annotation = section.model_fields[name].annotation
            options = (annotation, *get_args(annotation))
            section = next(option for option in options if hasattr(option, "model_fields"))  # type: ignore[assignment]
    return list(section.model_fields)
