"""`eventlm preset`. A preset is a file in presets/ that holds only what it changes."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.models.registry import BUILT_IN
from eventlm.project import paths
from eventlm.project.editing import Key, dumped, leaves, load_editable, set_leaf
from eventlm.project.params import Params, load_params
from eventlm.settings import read_yaml, validated

INPUTS = "corpus", "parser", "vectors"
_URL = "corpus", "url"
# The first line of params.yaml names the preset, as a comment: `-S` on a key would not apply it.
# The second has the user's own values that the preset replaced, which return when it is undone.
_MARK = re.compile(r"\A\ufeff?# Preset: (.+)\n(?:# In place of your own: (.+)\n)?")


def presets() -> dict[str, str]:
    """Each one's opening comment, by its name."""
    return {
        file.stem: " ".join(line.lstrip("# ") for line in takewhile(_is_comment, lines))
        for file in sorted(paths.PRESETS.glob("*.yaml"))
        for lines in [file.read_text(encoding="utf-8-sig").splitlines()]
    }


def apply_preset(name: str) -> Iterator[str]:
    """Rewrite params.yaml, and yield a line for each value that changed or is the user's own."""
    if (name := Path(name).name.removesuffix(".yaml")) not in presets():
        raise UserError(f'There is no preset "{name}". Those in presets/: {", ".join(presets())}.')
    before, defaults = _values(load_params(paths.PARAMS)), _values(Params())
    text = paths.PARAMS.read_text(encoding="utf-8")
    mark = _MARK.match(text)
    previous = _changes(mark[1]) if mark and mark[1] in presets() else {}
    replaced = leaves(read_yaml(paths.PARAMS, mark[2])) if mark and mark[2] else {}
    expected = defaults | previous
    edited = {key: value for key, value in before.items() if value != expected.get(key, value)}
    own = {key: value for key, value in replaced.items() if key in previous} | edited
    undone = {key: defaults[key] for key in previous if key in defaults}
    undone = {key: value for key, value in undone.items() if key[0] not in _kept(edited)}
    new = _changes(name)
    kept = _kept(own) - ({"corpus"} if _URL in new else set())
    new = {key: value for key, value in new.items() if key[0] not in kept}
    wanted = undone | own | new
    changed = {key: value for key, value in wanted.items() if before.get(key, ...) != value}
    written = load_editable(_MARK.sub("", text))
    for key, value in changed.items():
        set_leaf(written, key, value)
    aside: dict[str, Any] = {}
    for key in (key for key in own if key in new):
        set_leaf(aside, key, own[key])
    note = f"# In place of your own: {json.dumps(aside)}\n" if aside else ""
    text = f"# Preset: {name}\n{note}{dumped(written)}"
    validated(read_yaml(paths.PARAMS, text), Params, f"the preset {name}").check_whole()
    write_text(paths.PARAMS, text)
    for key, value in changed.items():
        yield f"{'.'.join(key)}: {json.dumps(before.get(key))} -> {json.dumps(value)}"
    if left := [".".join(key) for key in own if key not in new]:
        yield f"Your own values stay: {', '.join(left)}."


def _changes(name: str) -> dict[Key, Any]:
    file = paths.PRESETS / f"{name}.yaml"
    validated(values := read_yaml(file) or {}, Params, str(file))
    changes = leaves(values)
    # What was set for reading another corpus would misread the one that the preset fetches.
    corpus = leaves(Params().corpus.model_dump(mode="json", exclude={"more"}), ("corpus",))
    return corpus | changes if _URL in changes else changes


def _kept(own: dict[Key, Any]) -> set[str]:
    """The sections that presets leave alone: the machine's, and those of the user's own inputs."""
    return {"runtime"} | {key[0] for key in own if key[0] in INPUTS and key[1] in ("path", "url")}


def _values(params: Params) -> dict[Key, Any]:
    names = dict.fromkeys([*BUILT_IN, *params.model])
    models = {name: params.settings_of(name).model_dump(mode="json") for name in names}
    return leaves(params.model_dump(mode="json") | {"model": models})


def _is_comment(line: str) -> bool:
    return line.startswith("#")
