"""This release's dvc.yaml, with what the user has added to an earlier one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import indent
from typing import Any

from ruamel.yaml.comments import CommentedMap

from eventlm.errors import UserError
from eventlm.project import earlier_releases, paths
from eventlm.project.editing import dumped, load_editable
from eventlm.project.template import TEMPLATE
from eventlm.settings import read_yaml

OWN_STAGE_KEYS = "frozen", "meta"  # what a user may have added to a stage of ours


def merged_pipeline(old: str) -> tuple[str, list[str]]:
    """The text, and notes for the user. Their own entries are copied as text, with the comments."""
    theirs = read_yaml(paths.PIPELINE, old) or {}
    shipped = (TEMPLATE / paths.PIPELINE).read_text("utf-8")
    sections, ours = dict(_entries(shipped)), read_yaml(paths.PIPELINE, shipped)
    earlier = {name: s for name, s in theirs.get("stages", {}).items() if _is_ours(s)}
    if clash := (theirs.get("stages", {}).keys() - earlier.keys()) & ours["stages"].keys():
        raise UserError(f'eventlm now has a stage "{min(clash)}". Rename yours in dvc.yaml.')
    for key, section in _entries(old):
        if key not in ("vars", "stages", "plots"):
            sections[key] = "\n" + section.lstrip("\n")
            continue
        for name, lines in _entries(old, key):
            entry = theirs[key][name]
            is_shipped = name in earlier if key == "stages" else entry in ours.get(key, [])
            if not is_shipped and earlier_releases.PLOT not in entry:
                above = sections.get(key, f"\n{key}:").rstrip()
                sections[key] = above + "\n\n" + indent(lines.lstrip("\n"), "  ")
    text = "".join(sections.values())
    # Comments among our own lines have no place in the new ones, so they go last.
    comments = (comment.rstrip() for comment in re.findall(r"(?<!\S)#.*", old))
    if lost := [c for c in comments if c not in text and not earlier_releases.shipped(c.encode())]:
        text += "\n".join(["", *lost, ""])
    read_yaml(paths.PIPELINE, text)  # an alias of theirs may have lost its anchor
    document = load_editable(text)
    plain, notes = dumped(document), list(_keep_options(earlier, document["stages"]))
    return text if dumped(document) == plain else dumped(document), notes


def _is_ours(stage: dict[str, Any]) -> bool:
    body = stage.get("do", stage)
    is_launched = re.match(r"python pipeline \w|.*cp data/statistics/\*", str(body.get("cmd")))
    return bool(is_launched and re.search(r"data/(code|stamps|statistics)\b", str(body)))


def _entries(text: str, section: str | None = None) -> Iterator[tuple[Any, str]]:
    """Each key or index of the file or of one section, with its lines and the comments above."""
    lines, whole = text.splitlines(keepends=True), load_editable(text)
    if not (node := whole[section] if section else whole):
        return
    keys = list(node) if isinstance(node, dict) else range(len(node))
    if node.fa.flow_style():  # its entries have no lines of their own
        for key in keys:
            yield key, dumped({key: node[key]} if isinstance(node, dict) else [node[key]])
        return

    def start_of(line: int) -> int:
        margin = len(lines[line]) - len(lines[line].lstrip())
        while line and re.match(rf" {{0,{margin}}}#|\s*$", lines[line - 1]):
            line -= 1
        return line

    firsts = [node.lc.data[key][0] for key in keys]
    later = [start_of(line) for line, *_ in whole.lc.data.values() if line > firsts[-1]]
    bounds = pairwise([*map(start_of, firsts), min(later, default=len(lines))])
    margin = len(lines[firsts[0]]) - len(lines[firsts[0]].lstrip())
    for key, (start, end) in zip(keys, bounds, strict=True):
        yield key, re.sub(rf"(?m)^ {{0,{margin}}}", "", "".join(lines[start:end])).rstrip() + "\n"


def _keep_options(earlier: dict[str, Any], stages: Any) -> Iterator[str]:
    """Carry over what the user set on our stages and their outputs, such as `push: false`."""
    for name, stage in earlier.items():
        own = {key: value for key, value in stage.get("do", stage).items() if key in OWN_STAGE_KEYS}
        if name in stages:
            stages[name].get("do", stages[name]).update(own)
        elif own:
            yield f"The stage `{name}` is gone, and with it your `{'` and `'.join(own)}`."
    written = {path: own for stage in earlier.values() for *_, path, own in _outputs(stage)}
    is_private = any(own.get("push") is False for own in written.values())
    for stage in filter(_is_ours, stages.values()):
        for outputs, index, path, shipped in _outputs(stage):
            own = written.get(path, {})
            if is_private and path not in written and shipped.get("cache", True):
                own = {"push": False}
                yield f"{path} is new. It has `push: false`, as you gave that to another output."
            if own | shipped != shipped:
                options = CommentedMap(own | shipped)
                options.fa.set_flow_style()
                outputs[index] = {path: options}


def _outputs(stage: Any) -> Iterator[tuple[list[Any], int, str, dict[str, Any]]]:
    """Each one's list and place in it, its path, and its options."""
    for kind in ("outs", "metrics", "plots"):
        outputs = stage.get("do", stage).get(kind) or []
        for index, output in enumerate(outputs):
            for path, options in (output if isinstance(output, dict) else {output: {}}).items():
                yield outputs, index, path, dict(options)
