"""What made each result. dvc.lock has every stage's params, and a hash of its inputs and outputs.

Results are of one run when each stage read what the one before it wrote, under the same params.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dvc.exceptions import DvcException
from dvc.fs import DVCFileSystem
from dvc.output import Output
from dvc.repo import Repo
from dvc.scm import RevError
from dvc_data.hashfile.build import build

from eventlm.errors import UserError
from eventlm.project import paths
from eventlm.project.editing import Key, leaves, set_leaf
from eventlm.project.git import git
from eventlm.project.params import Params
from eventlm.settings import read_yaml, validated

WORKSPACE = "workspace"


@contextmanager
def recorded_run(name: str = WORKSPACE, root: Path | None = None) -> Iterator["RecordedRun"]:
    """By an experiment's name, a git revision or `workspace`, which alone needs no git."""
    root = root or paths.project_root()
    if name != WORKSPACE:
        git(root, "rev-parse", "--git-dir")  # says so if there is no git, or no repository
    try:
        with Repo(str(root), uninitialized=True) as repository:
            if name == WORKSPACE:
                yield RecordedRun(name, repository, None)
                return
            with repository.switch(name):
                yield RecordedRun(name, repository, repository.dvcfs)
    except RevError as error:
        raise UserError(
            f'"{name}" is not an experiment, a git revision or `{WORKSPACE}` ({error}). '
            "`dvc exp list --all-commits` names the experiments."
        ) from error
    except DvcException as error:
        raise UserError(f"DVC cannot read {name} of {root}: {error}") from error


class RecordedRun:
    def __init__(self, name: str, repository: Repo, files: DVCFileSystem | None) -> None:
        self.name, self._repository, self._files = name, repository, files
        self.stages = _current(self._yaml(Path("dvc.lock")).get("stages", {}))
        self._outputs = {
            Path(out["path"]): (stage, out.get("md5"))
            for stage, entry in self.stages.items()
            for out in entry.get("outs", ())
        }

    @cached_property
    def written_params(self) -> dict[str, Any]:
        return self._yaml(paths.PARAMS)

    def files(self, but_outputs_of: str | None) -> tuple[set[Path], set[Path]]:
        """The inputs of the last run and of the next, and the outputs of all stages but one."""
        index, root = self._repository.index, self._repository.root_dir

        def places(files: Iterable[Output]) -> set[Path]:
            return {Path(os.path.relpath(f.fs_path, root)) for f in files if f.protocol == "local"}

        read = {Path(dep["path"]) for each in self.stages.values() for dep in each.get("deps", ())}
        others = (out for out in index.outs if out.stage.addressing != but_outputs_of)
        return (read | places(index.deps)) - places(index.outs), places(others)

    def verify_stage(self, stage: str, folder: Path) -> None:
        """Refuse a stage's folder unless it was made from what the earlier stages last wrote."""
        list(self._upstream([stage], set()))
        self.verify_folder(folder)

    def params(self, *stages: str) -> Params:
        """The settings that made these stages' results, which must all be of one run."""
        today, values, owners = leaves(self.written_params), dict[Key, Any](), dict[Key, str]()
        for stage in self._upstream(stages, set()):
            for dotted, section in (
                self.stages[stage].get("params", {}).get("params.yaml", {}).items()
            ):
                parent, _, last = dotted.rpartition(".")
                for key, value in leaves(
                    {last: section}, tuple(parent.split(".")) if parent else ()
                ).items():
                    if values.setdefault(key, value) != value:
                        stale = owners[key] if today.get(key) == value else stage
                        raise self._mixed(stale, f"ran with another {'.'.join(key)} than the rest")
                    owners.setdefault(key, stage)
        nested: dict[str, Any] = {}
        for key, value in values.items():
            set_leaf(nested, key, value)
        return validated(nested, Params, "dvc.lock")

    def read(self, path: Path) -> bytes:
        """A result, if it is the one that dvc.lock records."""
        output = self._output_holding(path)
        try:
            content = self._bytes(path)
        except FileNotFoundError as error:
            raise self._not_as_recorded(path, "is missing") from error
        if output != path:
            self.verify_folder(path.parent)
        elif hashlib.md5(content, usedforsecurity=False).hexdigest() != self._outputs[path][1]:
            raise self._not_as_recorded(path, "is from another run than dvc.lock records")
        return content

    @contextmanager
    def on_disk(self, path: Path) -> Iterator[Path]:
        """A result's folder, for code that opens files. A revision's is a temporary copy."""
        self.verify_folder(path)
        if not self._files:
            yield Path(self._repository.root_dir, path)
            return
        with TemporaryDirectory() as scratch:
            self._files.get(f"/{path.as_posix()}", copy := f"{scratch}/copy", recursive=True)
            yield Path(copy)

    def verify_folder(self, folder: Path) -> None:
        """A revision's folders come from DVC's cache by their hashes, and need no check."""
        if not self._files and (output := self._output_holding(folder)):
            own = self._repository
            place = str(Path(own.root_dir, output))
            *_, found = build(
                own.cache.local, place, own.fs, "md5", ignore=own.dvcignore, dry_run=True
            )
            if found.hash_info.value != self._outputs[output][1]:
                raise self._not_as_recorded(output, "is from another run than dvc.lock records")

    def has(self, path: Path) -> bool:
        return self._output_holding(path) is not None

    def _upstream(self, stages: Iterable[str], seen: set[str]) -> Iterator[str]:
        """These stages and all that they depend on, the earliest first."""
        for stage in (each for each in stages if each not in seen):
            seen.add(stage)
            if stage not in self.stages:
                raise UserError(f"{self._where}`{stage}` has no results. {self._advice(stage)}")
            for dep in self.stages[stage].get("deps", ()):
                if output := self._output_holding(path := Path(dep["path"])):
                    writer, digest = self._outputs[output]
                    yield from self._upstream([writer], seen)
                    if output == path and digest != dep.get("md5"):
                        raise self._mixed(stage, f"read another {path} than `{writer}` has written")
            yield stage

    def _output_holding(self, path: Path) -> Path | None:
        return next((each for each in (path, *path.parents) if each in self._outputs), None)

    def _bytes(self, path: Path) -> bytes:
        if self._files:
            return self._files.read_bytes(f"/{path.as_posix()}")
        return Path(self._repository.root_dir, path).read_bytes()

    def _yaml(self, path: Path) -> dict[str, Any]:
        try:
            return read_yaml(path, self._bytes(path)) or {}
        except FileNotFoundError:
            return {}

    @property
    def _where(self) -> str:
        return f"In {self.name}, " if self._files else ""

    def _advice(self, stage: str) -> str:
        if self._files:
            return f"Run that again in full, with `{stage}`."
        return f"Run `dvc repro {stage}`, or `dvc repro` for every stage."

    def _mixed(self, stage: str, cause: str) -> UserError:
        return UserError(
            f"{self._where}`{stage}` {cause}, so the results are of different runs. "
            + self._advice(stage)
        )

    def _not_as_recorded(self, path: Path, fault: str) -> UserError:
        output = self._output_holding(path)
        stage = self._outputs[output][0] if output else ""
        if self._files:
            advice = "`dvc pull` it, or run it again; `dvc exp remove` an experiment first."
        else:
            advice = (
                f"Run `dvc checkout` to restore it, or `dvc repro {stage}` to make it. "
                "If you made it outside DVC, run `dvc commit`."
            )
        return UserError(f"{self._where}{path} {fault}. {advice}")


def _current(stages: dict[str, Any]) -> dict[str, Any]:
    """Drop the entries that DVC keeps for removed stages: those with no dep on `check`'s output."""
    stamps = [out["path"] for out in stages.get("check", {}).get("outs", ())][:1]
    return {
        name: entry
        for name, entry in stages.items()
        if name == "check"
        or all(
            any(Path(d["path"]).is_relative_to(s) for d in entry.get("deps", ())) for s in stamps
        )
    }
