"""Cells as named DVC experiments.

They run in clones that share the project's cache, so the workspace is never touched, even by a
run that is killed, and several can run at once.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from dvc.repo import Repo
from ruamel.yaml import YAML

from eventlm.errors import UserError
from eventlm.files import remove
from eventlm.jobs import available_cores, checkpoint_folder
from eventlm.project.git import git, work_tree


def finished_cells(root: Path, names: Iterable[str]) -> dict[str, str]:
    """The commit of each one that has run, in any study and from any commit.

    A cell's name ends in a hash of all that decides its results, and that is what is compared.
    """
    lines = git(root, "for-each-ref", "--format=%(refname) %(objectname)", "refs/exps")
    commits = {ref.rpartition("-")[2]: commit for ref, commit in map(str.split, lines.splitlines())}
    return {name: commits[key] for name in names if (key := name.rpartition("-")[2]) in commits}


@contextmanager
def exit_pipe() -> Iterator[int]:
    """A pipe for `start_dvc`, whose DVC exits when this block or this process ends."""
    read_end, write_end = os.pipe()
    with os.fdopen(read_end, "rb"), os.fdopen(write_end, "wb"):
        yield read_end


def start_dvc(pipe: int, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "eventlm.study.run_dvc", str(pipe), *arguments],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        pass_fds=[pipe],
        start_new_session=True,
        **options,
    )


class Clone:
    def __init__(self, root: Path, folder: Path, environment: Mapping[str, str], pipe: int) -> None:
        """`folder` stands for the top of the repository, of which the project may be a part."""
        top = Path(git(root, "rev-parse", "--show-toplevel").strip())
        self.root, self.top, self.folder = root, folder, folder / root.resolve().relative_to(top)
        self.environment, self.pipe = environment, pipe
        remove(folder)
        git(top, "clone", "--quiet", "--shared", "--no-checkout", top, folder)
        git(folder, "checkout", "--quiet", "--detach", git(root, "rev-parse", "HEAD").strip())
        # Edits and new code count before they are committed, as they do for `dvc repro`.
        changed = git(top, "diff", "-z", "--name-only", "--no-renames", "HEAD")
        untracked = "ls-files", "-z", "--full-name", "--others", "--exclude-standard"
        changed += git(root, *untracked, "pipeline")
        for name in filter(None, changed.split("\0")):
            remove(folder / name)
            if (top / name).is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(top / name, folder / name)
        git(folder, "add", "--all")
        with (
            Repo(str(root)) as project,
            Repo(str(self.folder)) as own,
            own.config.edit("local") as local,
        ):
            local["cache"]["dir"] = project.cache.local_cache_dir
        self.link(Path(".checkpoints"))

    def link(self, path: Path) -> None:
        """Show the clone what git does not track of an input. Nothing is copied."""
        if work_tree((self.root / path).resolve().parent) == work_tree(self.root):
            listing = "--literal-pathspecs", "ls-files", "-z"
            # A link in place of a tracked file would be committed, and applied over the file.
            if git(self.root, *listing, "--", path):
                for name in filter(
                    None, git(self.root, *listing, "--others", "--", path).split("\0")
                ):
                    self.link(Path(name))
                return
        source, target = (self.root / path).resolve(), Path(os.path.normpath(self.folder / path))
        if target.resolve() == source:  # linked already, or an absolute path
            return
        if not target.parent.resolve().is_relative_to(self.top.parent.resolve()):
            raise UserError(f"A study cannot reach {path} from its clones. Use its absolute path.")
        target.parent.mkdir(parents=True, exist_ok=True)
        remove(target)
        target.symlink_to(source)

    def run(self, name: str, params: dict[str, Any], inputs: Sequence[Path], log: Path) -> bool:
        """The stages that a report reads, which leaves out embedding the corpus for its scripts."""
        stages = "statistics", "baselines", *(f"evaluate@{model}" for model in params["models"])
        for path in inputs:
            self.link(path)
        YAML().dump(params, self.folder / "params.yaml")
        with log.open("wb") as output:
            options = {"cwd": self.folder, "env": self.environment, "stdout": output}
            has_failed = start_dvc(
                self.pipe, "exp", "run", "--name", name, *stages, **options
            ).wait()
        if not has_failed:
            for ref in git(self.folder, "for-each-ref", "--format=%(refname)", "refs/exps").split():
                if ref.endswith(f"/{name}"):
                    git(self.root, "fetch", "--quiet", self.top, f"+{ref}:{ref}")
        return not has_failed


@contextmanager
def clones(root: Path, count: int, gpus: Sequence[str]) -> Iterator[SimpleQueue[Clone]]:
    (root / ".checkpoints").mkdir(exist_ok=True)
    with checkpoint_folder(root / ".dvc" / "tmp" / "study") as folder, exit_pipe() as pipe:
        free: SimpleQueue[Clone] = SimpleQueue()
        for index in range(count):
            own = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
            if count > 1:
                own["OMP_NUM_THREADS"] = str(max(1, available_cores() // count))
                if gpus:
                    own["CUDA_VISIBLE_DEVICES"] = gpus[index % len(gpus)]
            free.put(Clone(root, folder / str(index) / root.name, os.environ | own, pipe))
        yield free


def side_by_side(
    run: Callable[[str, Clone], bool], names: Iterable[str], free: SimpleQueue[Clone]
) -> Iterator[tuple[str, bool]]:
    """Each job's name and success, as it ends."""

    def on_a_free_clone(name: str) -> tuple[str, bool]:
        clone = free.get()
        try:
            return name, run(name, clone)
        finally:
            free.put(clone)

    pool = ThreadPoolExecutor(free.qsize())
    try:
        for future in as_completed([pool.submit(on_a_free_clone, name) for name in names]):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # running jobs end when the pipe closes
