"""Changing params.yaml and dvc.yaml while keeping their comments and layout."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

from ruamel.yaml import YAML

from eventlm.files import write_text
from eventlm.project import paths
from eventlm.project.params import REGISTRIES, Params

Key = tuple[str, ...]


def load_editable(source: Path | str) -> Any:
    return _editor().load(source)


def dumped(document: Any) -> str:
    stream = io.StringIO()
    _editor().dump(document, stream)
    return stream.getvalue()


def leaves(section: Mapping[str, Any], prefix: Key = ()) -> dict[Key, Any]:
    """Each value by its path of keys. An empty mapping is a value."""
    found: dict[Key, Any] = {}
    for key, value in section.items():
        is_section = isinstance(value, Mapping) and value
        found |= leaves(value, (*prefix, key)) if is_section else {(*prefix, key): value}
    return found


def set_leaf(document: Any, key: Key, value: Any) -> None:
    for name in key[:-1]:
        if document.get(name) is None:
            document[name] = {}
        document = document[name]
    if isinstance(old := document.get(key[-1]), list) and isinstance(value, list):
        if not (old and value):
            cast(Any, old).fa.set_flow_style()  # an empty block with a comment is written wrongly
        old[:] = value  # which keeps the comments around it
    else:
        document[key[-1]] = value


def add_missing_keys(params: Params, with_plugins: bool = False) -> list[str]:
    """Write into params.yaml, and return, each key that it leaves to its default.

    Once written, a plugin's setting no longer follows the default in its code.
    """
    written, whole = load_editable(paths.PARAMS), params.model_dump(mode="json")
    for registry in REGISTRIES:
        plugins = [name for name, each in registry.defined.items() if not each.is_built_in]
        trained = params.models if registry.kind == "model" else []
        for name in (*whole[registry.kind], *trained, *(plugins if with_plugins else ())):
            block = params.configured(registry, name).settings.model_dump(mode="json")
            if name in plugins and not with_plugins:
                block = {}
            if block or name in trained:
                whole[registry.kind][name] = block
    if added := list(_fill(written, whole)):
        write_text(paths.PARAMS, dumped(written))
    return added


def _fill(section: Any, whole: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in whole.items():
        if key not in section or (section[key] is None and value):
            # A blank line belongs to the key above it, so a key added last would come after it.
            section.insert(len(section) - bool(prefix and section), key, value)
            yield prefix + key
        elif isinstance(value, dict) and section[key] is not None:
            yield from _fill(section[key], value, f"{prefix}{key}.")


def _editor() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml
