"""A stamp is a file of the dependencies that DVC cannot see: mostly, hashes of a stage's code.

`check` writes one for each later stage, which dvc.yaml makes depend on it. A stage's code is
whatever it imports. Its `watched` may name more: registered definitions, files or plain values.
"""

import inspect
import json
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from eventlm.files import files_in, fingerprint
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE, code_in, code_of
from eventlm.registry import Configured, Definition


def stamp_path(stage: ModuleType, *arguments: str) -> Path:
    """A stage that has `each` has a stamp for each value of its first argument."""
    own = arguments[:1] if hasattr(stage, "each") else ()
    return paths.CODE / f"{'-'.join([stage.__name__.rpartition('.')[2], *own])}.json"


def stamp_of(stage: ModuleType, params: Params, *arguments: str) -> str:
    own = arguments[:1] if hasattr(stage, "each") else ()
    watched = stage.watched(params, *own) if hasattr(stage, "watched") else {}
    return json.dumps({**watched, "code": code_of(stage)}, indent=1, default=_plain) + "\n"


def linked_folders(*inputs: str) -> list[str]:
    """A hash of each linked folder inside these inputs. We follow such links, and DVC does not."""
    within = (
        Path(parent, n) for each in inputs for parent, names, _ in os.walk(each) for n in names
    )
    return [fingerprint(link.name, link) for link in sorted(filter(Path.is_symlink, within))]


def _plain(value: Any) -> Any:
    match value:
        case Configured(definition):  # DVC watches its settings
            return definition
        case Definition() if value.is_built_in:
            return code_of(value.code)
        case Definition():
            return _plugin_code(value.code) | code_of(value.code)
        case Path():
            return code_in(files_in(value) if value.is_dir() else [value], PACKAGE.parent)
    raise TypeError(f"A stamp cannot hold {value!r}.")


def _plugin_code(code: Any) -> dict[str, str]:
    """The whole folder, which is safer than tracing what one plugin uses."""
    root = paths.project_root()
    ours = [root / path for path in (paths.OWN_PACKAGE, paths.LAUNCHER, paths.CODE_RECORD)]
    files = files_in(root / paths.PLUGINS.parent)
    home = Path(inspect.getfile(inspect.getmodule(code) or code))  # maybe an installed library's
    own = (file for file in files if not any(map(file.is_relative_to, ours)))
    return code_in([home], home.parent) | code_in(own, root)
