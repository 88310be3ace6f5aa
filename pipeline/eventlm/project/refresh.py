"""`eventlm refresh`: bring a project up to the installed package, keeping what is the user's."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from eventlm.errors import UserError
from eventlm.files import remove, write_text
from eventlm.project import paths
from eventlm.project.git import git
from eventlm.project.params import REGISTRIES, load_params
from eventlm.project.plugins import load_plugins
from eventlm.project.record import code_record, is_checkout
from eventlm.project.template import TEMPLATE, add_missing_files
from eventlm.settings import read_yaml

PIPELINE, LAUNCHER = Path("dvc.yaml"), Path("pipeline/__main__.py")


def refresh_project() -> Iterator[str]:
    """Yield a line for each change to the project in the working directory."""
    load_params(paths.PARAMS).check_whole()
    if not is_checkout(Path()):
        yield from _refresh_pipeline()
    for path in (paths.PARAMS, *sorted(Path("presets").glob("*.yaml"))):
        if added := _add_missing_keys(path):
            yield f"Added to {path}, at their defaults: {', '.join(added)}."


def _refresh_pipeline() -> Iterator[str]:
    wanted = {PIPELINE: _pipeline(), LAUNCHER: (TEMPLATE / LAUNCHER).read_text("utf-8")}
    changed = [p for p, text in wanted.items() if p.exists() and p.read_text("utf-8") != text]
    copies = [paths.OWN_PACKAGE] if paths.OWN_PACKAGE.exists() else []
    if changed + copies and (unsaved := git(Path(), "status", "--short", "--", *changed, *copies)):
        raise UserError(f"Commit these first, since refreshing replaces them:\n{unsaved.rstrip()}")
    for path in changed:
        write_text(path, wanted[path])
        yield f"Replaced {path}. `git diff {path}` shows any edit of yours that went with it."
    for path in add_missing_files(Path()):
        yield f"Added {path}."
    for path in copies:
        remove(path)
        yield (
            f"Removed {path}: stages now run the installed package. If you had edited that copy, "
            f"`git log -p {path}` shows how, and {paths.PLUGINS} is the place for it."
        )
    if not paths.CODE_RECORD.exists() or paths.CODE_RECORD.read_text("utf-8") != code_record():
        write_text(paths.CODE_RECORD, code_record())
        yield f"Recorded the installed code in {paths.CODE_RECORD}."


def _pipeline() -> str:
    """The package's dvc.yaml, with the stages and plots that the user has added."""
    text = (TEMPLATE / PIPELINE).read_text("utf-8")
    theirs = read_yaml(PIPELINE) if PIPELINE.exists() else {}
    ours = _editor().load(text)
    added = [
        (ours["stages"], name, stage)
        for name, stage in theirs.get("stages", {}).items()
        if name not in ours["stages"] and "python pipeline " not in str(stage)
    ]
    added += [(ours, key, value) for key, value in theirs.items() if key not in ours]
    for section, key, value in added:
        section[key] = value
    retired = {"src": paths.OWN_PACKAGE.as_posix()}
    entries = [
        (ours[key], entry)
        for key in ("vars", "plots")
        for entry in theirs.get(key, ())
        if entry not in ours[key] and entry != retired and not _has_only_defaults(entry)
    ]
    for listed, entry in entries:
        listed.append(entry)
    return _dumped(ours) if added or entries else text


def _has_only_defaults(entry: Any) -> bool:
    """An earlier release's empty mappings, which stand in for keys that params.yaml may lack."""
    return isinstance(entry, dict) and all(map(_has_only_defaults, entry.values()))


def _add_missing_keys(path: Path) -> list[str]:
    """`dvc exp run -S` changes only keys that the file has."""
    params, written = load_params(path), _editor().load(path)
    whole = params.model_dump(mode="json")
    load_plugins()
    for registry in REGISTRIES:
        plugins = [name for name, each in registry.defined.items() if not each.is_built_in]
        names = [*whole[registry.kind], *(plugins if path == paths.PARAMS else ())]
        names += params.models if registry.kind == "model" else ()
        blocks = {n: params.configured(registry, n).settings.model_dump(mode="json") for n in names}
        whole[registry.kind] = {name: block for name, block in blocks.items() if block}
        if not whole[registry.kind]:
            del whole[registry.kind]
    if added := list(_fill(written, whole)):
        write_text(path, _dumped(written))
    return added


def _fill(section: CommentedMap, whole: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in whole.items():
        if key not in section or (section[key] is None and value):
            # A blank line belongs to the key above it, so a key added last would come after it.
            section.insert(len(section) - bool(prefix and section), key, value)
            yield prefix + key
        elif isinstance(value, dict) and section[key] is not None:
            yield from _fill(section[key], value, f"{prefix}{key}.")


def _editor() -> YAML:
    """Keeps comments and layout."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _dumped(document: Any) -> str:
    stream = io.StringIO()
    _editor().dump(document, stream)
    return stream.getvalue()
