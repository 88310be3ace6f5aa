"""Writes parameters.md's tables from the docstring under each setting, so they cannot go stale."""

import ast
import inspect
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from eventlm.files import write_text
from eventlm.models.registry import BUILT_IN, MODELS
from eventlm.project.params import Params
from eventlm.settings import Settings

PAGE = Path(__file__).with_name("parameters.md")
MARK = "<!-- The rest is written by `python docs/write_parameters.py`. -->\n"


def descriptions(settings: type[Settings]) -> dict[str, str]:
    found = {}
    for base in reversed(settings.__mro__):
        if issubclass(base, Settings):
            (definition,) = ast.parse(inspect.getsource(base)).body
            for field, after in pairwise(definition.body):
                if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                    found[field.target.id] = " ".join(after.value.value.split())
    return found


def rows(section: Settings, prefix: str = "") -> Iterator[tuple[str, str, str]]:
    described = descriptions(type(section))
    for key, value in section:
        if isinstance(value, Settings):
            yield from rows(value, f"{prefix}{key}.")
        elif key != "model":
            yield prefix + key, "`" + json.dumps(value).replace('"', "") + "`", described[key]


def model_rows() -> Iterator[tuple[str, str, str]]:
    models = defaultdict(list)
    for name in BUILT_IN:
        described = descriptions(MODELS[name].settings)
        for key in MODELS[name].settings.model_fields:
            models[key, described[key]].append(name)
    for (key, text), names in sorted(models.items(), key=lambda each: (-len(each[1]), each[1])):
        yield key, "all" if len(names) == len(BUILT_IN) else ", ".join(names), text


def page() -> str:
    sections = defaultdict(list)
    for key, *rest in rows(Params()):
        section, _, own = key.partition(".")
        sections[f"`{section}`" if own else "Top level", "default"].append((own or key, *rest))
    sections["`model.NAME`", "models"] = list(model_rows())
    lines = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK]
    for (title, column), table in sections.items():
        lines += [f"## {title}\n", f"| key | {column} | meaning |", "| --- | --- | --- |"]
        lines += [*(f"| `{key}` | {middle} | {text} |" for key, middle, text in table), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    write_text(PAGE, page())
