"""Data-parallel training: one process a GPU, on one node or several."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, distributed, multiprocessing

from eventlm.errors import UserError, reporting_errors
from eventlm.jobs import available_cores, exit_with_parent
from eventlm.nn.devices import choose_device
from eventlm.training.settings import RuntimeSettings


@dataclass(frozen=True)
class Rank:
    device: torch.device
    index: int = 0
    count: int = 1

    @property
    def is_leader(self) -> bool:
        return self.index == 0

    def share(self, rows: int) -> slice:
        """This rank's part of a batch."""
        return slice(rows * self.index // self.count, rows * (self.index + 1) // self.count)

    def sum(self, value: Tensor) -> Tensor:
        if self.count > 1:
            value = value.clone()
            distributed.all_reduce(value)
        return value

    def gather(self, rows: int, own: Tensor) -> Tensor:
        """Every rank's rows, in the batch's order."""
        whole, share = own.new_zeros(rows, *own.shape[1:]), self.share(rows)
        whole[share] = own[: share.stop - share.start]
        return self.sum(whole)

    def wait_for_all(self) -> None:
        self.sum(torch.zeros(1, device=self.device)).item()


def run_on_ranks(job: Callable[[Rank], None], runtime: RuntimeSettings) -> None:
    device = choose_device(runtime.device)
    if runtime.gpus * runtime.nodes == 1:
        job(Rank(device))
        return
    if device.type == "cuda" and runtime.gpus > torch.cuda.device_count():
        raise UserError(
            f"runtime.gpus is {runtime.gpus}, but PyTorch sees {torch.cuda.device_count()} GPUs."
        )
    with tempfile.TemporaryDirectory() as scratch:
        meeting = (
            f"tcp://{runtime.rendezvous}" if runtime.nodes > 1 else Path(scratch, "store").as_uri()
        )
        arguments = job, runtime, device.type, _node_index(runtime), meeting, os.getpid()
        try:
            multiprocessing.spawn(_run_rank, arguments, nprocs=runtime.gpus)
        except multiprocessing.ProcessExitedException as error:
            raise UserError(f"Training stopped: {error}. Its reason, if any, is above.") from error


def _node_index(runtime: RuntimeSettings) -> int:
    if runtime.nodes == 1:
        return 0
    index = os.environ.get("NODE_RANK", "0")
    if not index.isdecimal() or int(index) >= runtime.nodes:
        raise UserError(f"NODE_RANK is {index}. Set it to a number below runtime.nodes.")
    return int(index)


def _run_rank(
    local: int,
    job: Callable[[Rank], None],
    runtime: RuntimeSettings,
    device_type: str,
    node: int,
    meeting: str,
    parent: int,
) -> None:
    exit_with_parent(parent)
    torch.set_num_threads(max(1, available_cores() // runtime.gpus))
    device = torch.device("cuda", local) if device_type == "cuda" else torch.device("cpu")
    if device_type == "cuda":
        torch.cuda.set_device(device)
    rank = Rank(device, node * runtime.gpus + local, runtime.nodes * runtime.gpus)
    backend = "nccl" if device_type == "cuda" else "gloo"
    with reporting_errors():
        try:
            distributed.init_process_group(backend, meeting, world_size=rank.count, rank=rank.index)
        except (RuntimeError, ValueError) as error:
            raise UserError(
                f"The training processes could not meet ({error}). Check runtime.rendezvous, and "
                "that every node but the first has its own NODE_RANK."
            ) from error
        job(rank)
    distributed.destroy_process_group()
