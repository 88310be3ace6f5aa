"""Where shards run: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from eventlm.errors import UserError
from eventlm.jobs import available_cores, exit_with_parent

CONNECT_SECONDS = 10


class Engine(NamedTuple):
    executor: Executor
    workers: Callable[[], int]  # a cluster's size changes as its jobs start and end


@contextmanager
def engine(workers: int | None = None, scheduler: str | None = None) -> Iterator[Engine]:
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
        return
    count = workers or available_cores()
    executor: Executor = ThreadPoolExecutor(1)
    if count > 1:
        executor = ProcessPoolExecutor(
            count, multiprocessing.get_context("spawn"), exit_with_parent, (os.getpid(),)
        )
    try:
        yield Engine(executor, lambda: count)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Engine]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "runtime.scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address} ({error}). Check runtime.scheduler."
        ) from error
    with client:
        yield Engine(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
