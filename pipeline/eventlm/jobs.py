"""What long jobs share: a progress bar, a locked checkpoint folder, and no orphans."""

import atexit
import gc
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

# The garbage collector's threshold. At Python's 700, it takes a quarter of the rules' time.
GARBAGE_OBJECTS = 50_000
LOCK_WAIT_SECONDS = 10  # long enough for the processes of a killed run to notice and leave


@contextmanager
def progress_bar(total: int | None, hidden: bool = False) -> Iterator[Callable[[int, str], None]]:
    """Yield `show(completed, description)`. With a total, the bar shows the time left."""
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), disable=hidden) as progress:
        task = progress.add_task("", total=total)
        yield lambda done, text: progress.update(task, completed=done, description=text)


@contextmanager
def checkpoint_folder(folder: Path) -> Iterator[Path]:
    """A folder for one run's partial work: locked in use, kept on failure, removed on success."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        held = lock.acquire(LOCK_WAIT_SECONDS)
    except Timeout:
        print(f"Waiting for another process that runs this same job in {folder}.", file=sys.stderr)
        held = lock.acquire()
    with held:
        folder.mkdir(exist_ok=True)  # the run that held the lock may have finished
        yield folder
        shutil.rmtree(folder)


def exit_with_parent(parent: int) -> None:
    """End this process when its parent dies, so that `kill -9` leaves nothing running.

    The id is given, since the parent may have died while this process was starting.
    """

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def start_quickly() -> None:
    """Collect garbage rarely, and not at exit. It took a third of the time of importing torch."""
    gc.set_threshold(GARBAGE_OBJECTS)
    atexit.register(gc.freeze)


def share_cores() -> None:
    """Make PyTorch's idle threads sleep. Call it before PyTorch is imported.

    By default they spin for milliseconds. Beside any other busy process, that keeps the thread
    which they are waiting for off the core.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def available_cores() -> int:
    """The cores that this process may use, which under Slurm is fewer than the node has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
