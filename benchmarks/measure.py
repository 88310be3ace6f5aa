"""Measuring a child process's time and memory, and printing the results."""

import multiprocessing
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from typing import Any, NamedTuple

import psutil
from rich.console import Console
from rich.table import Table

from eventlm.jobs import available_cores


class Measured(NamedTuple):
    result: Any
    seconds: float
    peak_megabytes: float  # resident memory, summed over the process and its children


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Measured:
    """A process of its own, so that no case inherits another's memory or warm caches."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        future = pool.submit(_timed, function, *arguments)
        peak = 0
        while not wait([future], timeout=0.2).done:
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in family))
        result, seconds = future.result()
    return Measured(result, seconds, peak / 1e6)


def _timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, title=title, caption=f"{platform.machine()}, {available_cores()} cores")
    for row in rows:
        table.add_row(*row)
    Console(width=120).print(table)
