"""A stamp holds all but the data that decides a stage's outputs: its settings and its code.

The `check` stage writes one for each later stage, which dvc.yaml makes depend on it. A stage
states its settings once, in its own `needs`, and its code is whatever it imports.
"""

import json
from pathlib import Path
from types import ModuleType
from typing import Any

from eventlm.files import fingerprint
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import code_of
from eventlm.registry import Configured, Definition
from eventlm.settings import Settings


def stamp_path(stage: ModuleType, *arguments: str) -> Path:
    """A stage that has `each` has a stamp for each value of its first argument."""
    own = arguments[:1] if hasattr(stage, "each") else ()
    return paths.STAMPS / f"{'-'.join([stage.__name__.rpartition('.')[2], *own])}.json"


def stamp_of(stage: ModuleType, params: Params, *arguments: str) -> str:
    needs = stage.needs(params, *(arguments[:1] if hasattr(stage, "each") else ()))
    return json.dumps({"needs": needs, "code": code_of(stage)}, indent=1, default=_plain) + "\n"


def _plain(value: Any) -> Any:
    match value:
        case Settings():
            return value.model_dump(mode="json")
        case Configured():
            return {"definition": value.definition, "settings": value.settings}
        case Definition():
            return {"name": value.name, "code": code_of(value.code)}
        case Path():
            return fingerprint(value)
    raise TypeError(f"A stamp cannot hold {value!r}.")
