"""Timing repeated work on a device."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import torch

CLOZE_ITEMS = 21  # of six candidates, which fill one scoring batch


class Rate(NamedTuple):
    speed: float  # units of work a second
    gpu_megabytes: float  # at the peak; 0 on a CPU


def now(device: torch.device) -> float:
    """Once the device has done all that it was given."""
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    return time.perf_counter()


def rate(work: Iterator[float], device: torch.device, seconds: float, warm_up: int = 0) -> Rate:
    """`work` yields how much it has done. A GPU first tunes its kernels for each length."""
    if is_gpu := device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(device)
    for _ in range(warm_up or (50 if is_gpu else 2)):
        next(work)
    start, done = now(device), 0.0
    while time.perf_counter() - start < seconds:
        done += next(work)
    peak = torch.cuda.max_memory_allocated(device) if is_gpu else 0
    return Rate(done / (now(device) - start), peak / 1e6)
