"""Choosing a device, and managing its memory."""

import ctypes
import os
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from eventlm.errors import UserError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d?))?", name):
        raise UserError(f'"{name}" is not a device. Use auto, cpu, cuda or cuda:N.')
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise UserError(
            f"The device is {name}, but PyTorch sees {torch.cuda.device_count()} GPUs. "
            "Set runtime.device (--device) to auto or cpu."
        )
    if device.type == "cuda":
        _check_kernels(device)
    return device


def _check_kernels(device: torch.device) -> None:
    """A kernel runs on GPUs of its own generation, and PTX ("compute_") on later ones too."""
    major, minor = torch.cuda.get_device_capability(device)
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    if built and not any(
        (int(first), int(last)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, last in built
    ):
        raise UserError(
            f"This build of PyTorch has no kernels for the {torch.cuda.get_device_name(device)} "
            f"(sm_{major}{minor}). Install one for another version of CUDA (a V100 needs 12.6), or "
            "set runtime.device (--device) to cpu."
        )


@contextmanager
def without_tf32() -> Iterator[None]:
    """By default cuDNN's recurrent layers keep three digits of fp32's seven."""
    rnn: Any = torch.backends.cudnn.rnn
    before, rnn.fp32_precision = rnn.fp32_precision, "ieee"
    try:
        yield
    finally:
        rnn.fp32_precision = before


def has_bf16(device: torch.device) -> bool:
    """In hardware. Emulated, it is many times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def keep_few_kernels() -> None:
    """Shrink oneDNN's cache of 1,024 kernels, one a shape, which would triple GPT-2's memory.
    Call it before the first bf16 product on a CPU."""
    for name in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(name, "16")


def keep_freed_memory() -> None:
    """For the whole process. glibc would return large tensors to the system at every step."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_MAX, 0)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


@contextmanager
def memory_advice() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        # PyTorch's CPU allocator raises a plain RuntimeError.
        is_full = isinstance(error, (torch.OutOfMemoryError, MemoryError))
        if not is_full and "can't allocate memory" not in str(error):
            raise
        raise UserError(
            "Out of memory. Set or lower runtime.micro_batch_size, which keeps the batch size "
            "and takes it in parts. If that is not enough, set train.precision to bf16, or lower "
            "the model's hidden_size or vocabulary.size."
        ) from error
