"""Data-parallel training: one process a GPU, on one node or several."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from eventlm.errors import UserError
from eventlm.jobs import available_cores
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

    def share(self, rows: int, unit: int = 1) -> slice:
        """This rank's part of a batch, in whole units of rows."""
        units = -(-rows // unit)
        start, stop = (units * index // self.count for index in (self.index, self.index + 1))
        return slice(start * unit, min(stop * unit, rows))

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


def needs_launch(runtime: RuntimeSettings) -> bool:
    return runtime.gpus * runtime.nodes > 1 and not distributed.is_torchelastic_launched()


def launch(command: Sequence[str], runtime: RuntimeSettings) -> None:
    """Run this Python command on each of the node's ranks, through torchrun."""
    from torch.distributed import run as torchrun
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

    if choose_device(runtime.device).type == "cuda" and runtime.gpus > torch.cuda.device_count():
        raise UserError(
            f"runtime.gpus is {runtime.gpus}, but PyTorch sees {torch.cuda.device_count()} GPUs."
        )
    options = [f"--nproc-per-node={runtime.gpus}", f"--nnodes={runtime.nodes}"]
    if runtime.nodes == 1:
        options += ["--standalone", "--local-addr=127.0.0.1"]
    else:
        options += [f"--rdzv-endpoint={runtime.rendezvous}", f"--node-rank={_node_index(runtime)}"]
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, available_cores() // runtime.gpus)))
    try:
        torchrun.run(torchrun.parse_args([*options, "--no-python", sys.executable, *command]))
    except ChildFailedError as error:
        raise UserError("A training process failed. Its reason is above.") from error
    except distributed.DistError as error:
        raise UserError(
            f"The training processes could not meet ({error}). Check runtime.rendezvous, and "
            "that every node but the first has its own NODE_RANK."
        ) from error


@contextmanager
def this_rank(runtime: RuntimeSettings) -> Iterator[Rank]:
    device = choose_device(runtime.device)
    if not distributed.is_torchelastic_launched():
        yield Rank(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    yield Rank(device, distributed.get_rank(), distributed.get_world_size())
    distributed.destroy_process_group()


def _node_index(runtime: RuntimeSettings) -> int:
    index = os.environ.get("NODE_RANK", "0")
    if not index.isdecimal() or int(index) >= runtime.nodes:
        raise UserError(f"NODE_RANK is {index}. Set it to a number below runtime.nodes.")
    return int(index)
