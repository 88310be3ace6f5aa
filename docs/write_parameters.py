"""Writes parameters.md's lists from the docstring under each setting, so they cannot go stale."""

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


def model_sections() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """The keys of `model.NAME`, under the models that have them."""
    models, keys = defaultdict(list), defaultdict(list)
    for name in BUILT_IN:
        described = descriptions(MODELS[name].settings)
        for key in MODELS[name].settings.model_fields:
            models[key, described[key]].append(f"`{name}`")
    for row, names in sorted(models.items(), key=lambda each: (-len(each[1]), each[1])):
        keys["every model" if len(names) == len(BUILT_IN) else ", ".join(names)].append(row)
    return iter(keys.items())


def page() -> str:
    sections = defaultdict(list)
    for key, *rest in rows(Params()):
        section, _, own = key.partition(".")
        sections[f"`{section}`" if own else "Top level"].append((own or key, *rest))
    lines = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK]
    for title, table in sections.items():
        lines += [f"## {title}\n", *(f"- `{k}` ({value}): {text}" for k, value, text in table), ""]
    lines.append("## `model.NAME`\n")
    for names, own_rows in model_sections():
        lines += [f"For {names}:\n", *(f"- `{key}`: {text}" for key, text in own_rows), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    write_text(PAGE, page())
