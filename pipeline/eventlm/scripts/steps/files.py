"""Script files: YAML in which a user keeps and corrects a script's steps."""

import io
import json
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode, YAMLError
from ruamel.yaml.comments import CommentedSeq

from eventlm.errors import UserError
from eventlm.scripts.documents.statements import read_seed
from eventlm.scripts.documents.titles import title_of
from eventlm.scripts.documents.typed import Typed, typed_example, typed_seed
from eventlm.scripts.finding import Found, GivenStep
from eventlm.scripts.index.store import Store
from eventlm.scripts.show.display import printable
from eventlm.scripts.steps.wording import by_count, wording_of

VERSION = 1
MAX_BYTES, MAX_EXAMPLES = 200_000, 500
SAVED_EXAMPLES = 6  # for each step
_STEP_KEYS = ("examples", "not")
_HEADER = """\
# Rename, merge, drop or add steps, then run: eventlm scripts THIS_FILE
# Each mention goes to the example that it is most like. `not: [...]` under a step keeps some out.
"""


class ScriptFile(NamedTuple):
    title: str
    about: list[Typed]
    steps: list[GivenStep]


def read_script_file(store: Store, path: Path) -> ScriptFile:
    """It is read as a tree of plain texts, so no tag in it can build an object."""
    if not path.is_file():
        raise UserError(f"There is no script file {path}. `--save` writes one.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is not a script file: those have {MAX_BYTES:,} bytes at most.")
    try:
        root = YAML(typ="base", pure=True).compose(file_text(path))
    except (YAMLError, RecursionError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it is not UTF-8 text"
        raise UserError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: {problem}. Indent with spaces, "
            "and put an example in double quotes if it has a star, a colon or a bracket."
        ) from None
    if root is None:
        raise UserError(f"{path} is empty. It needs `steps`.")
    return _Reader(store, path).script(root)


def file_text(path: Path) -> str:
    """In the encoding of its byte-order mark. Text pasted from a page has no-break spaces."""
    content = path.read_bytes()
    return content.decode(json.detect_encoding(content)).replace("\xa0", " ")


class _Reader:
    def __init__(self, store: Store, path: Path) -> None:
        self._store, self._path, self._examples = store, path, 0

    def script(self, root: Node) -> ScriptFile:
        # A later version may have keys that this one does not know.
        for key, value in root.value if isinstance(root, MappingNode) else ():
            if key.value == "version" and self._text(value) != str(VERSION):
                raise self._fault(key, f"This eventlm reads version {VERSION}. Upgrade it.")
        keys = self._mapping(root, ("version", "title", "about", "steps"))
        if "steps" not in keys or not self._mapping(keys["steps"]):
            raise self._fault(root, "Add `steps`, each with a name and its `examples`.")
        title = self._text(keys["title"]) if "title" in keys else ""
        about = [self._typed(each, is_seed=True) for each in self._list(keys.get("about"))]
        steps = [self._step(key, node) for key, node in keys["steps"].value]
        return ScriptFile(title or self._path.stem, about, steps)

    def _step(self, key: Node, node: Node) -> GivenStep:
        if (name := self._text(key)) in _STEP_KEYS:
            raise self._fault(key, f"Indent `{name}` under the name of its step.")
        is_full = isinstance(node, MappingNode)
        keys = self._mapping(node, _STEP_KEYS) if is_full else {"examples": node}
        examples, wrong = ([*map(self._typed, self._list(keys.get(k)))] for k in _STEP_KEYS)
        if not examples:
            raise self._fault(key, f'Give "{name}" some `examples`, or remove the step.')
        return GivenStep(name, examples, wrong)

    def _typed(self, node: Node, is_seed: bool = False) -> Typed:
        text, self._examples = self._text(node), self._examples + 1
        if self._examples > MAX_EXAMPLES:
            raise self._fault(node, f"A script has {MAX_EXAMPLES} examples at most.")
        try:
            if is_seed:
                return typed_seed(self._store, read_seed(self._store, text)[0])
            typed = typed_example(self._store, text)
        except UserError as error:
            raise self._fault(node, str(error)) from None
        if not typed.seed.verb:
            raise self._fault(
                node, f'"{text}" gives no event. Add a verb, or put *stars* round it.'
            )
        return typed._replace(source=f'"{text}" (line {node.start_mark.line + 1})')

    def _mapping(self, node: Node, known: tuple[str, ...] = ()) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            raise self._fault(node, f"Expected lines such as `{known[-1] if known else 'died'}:`.")
        values: dict[str, Node] = {}
        for key, value in node.value:
            if not (name := self._text(key)):
                raise self._fault(key, "This line needs a name before its colon.")
            if name in values:
                raise self._fault(key, f'"{name}" is there twice. Rename one, or merge the two.')
            if known and name not in known:
                close = get_close_matches(name.lower(), known, 1) or known
                raise self._fault(
                    key, f'"{name}" is unknown here. Write {" or ".join(close)}, or indent it.'
                )
            values[name] = value
        return values

    def _list(self, node: Node | None) -> list[Node]:
        if isinstance(node, SequenceNode):
            return list(node.value)
        return [node] if node is not None and self._text(node) else []

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self._fault(
                node, "Expected plain text. Put it in double quotes if it has a colon."
            )
        return printable(node.value)

    def _fault(self, node: Node, message: str) -> UserError:
        return UserError(f"{self._path}, line {node.start_mark.line + 1}: {message}")


def script_file_of(store: Store, found: Found, title: str, typed: Typed) -> str:
    """Its examples are short phrases that several documents have, with no names."""
    words = title_of(store, typed.seed, typed.statements)
    about = [words if read_seed(store, words)[0] == typed.seed else typed.seed.id]
    cast = found.cast.assign(label=found.cast.noun)
    owners = found.told.groupby("phrase").step.agg(lambda steps: steps.mode().iloc[0])
    steps = {}
    for number, step in enumerate(found.steps):
        told = found.told[found.told.step == number]
        uses = told.phrase[~told.duplicated(["phrase", "document"])]
        common = [p for p in by_count(uses[uses.duplicated()]) if owners[p] == number]
        groups = [told[told.phrase == phrase] for phrase in common[:SAVED_EXAMPLES]]
        phrases = [wording_of(own, cast).phrase for own in groups or [told] if len(own)]
        steps[step.name] = {"examples": _on_one_line(phrases or [step.wording.phrase])}
    yaml, text = YAML(), io.StringIO()
    yaml.width = 100
    yaml.dump(
        {"version": VERSION, "title": title, "about": _on_one_line(about), "steps": steps}, text
    )
    return _HEADER + text.getvalue()


def _on_one_line(texts: list[str]) -> CommentedSeq:
    listed = CommentedSeq(dict.fromkeys(texts))
    listed.fa.set_flow_style()
    return listed
