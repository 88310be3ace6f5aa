"""PyTorch's GRU and dropout, with the same mathematics and faster CPU paths."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventlm.nn.devices import without_tf32
from eventlm.nn.kernels.gru import run_gru
from eventlm.nn.noise import drawn_for

State = tuple[Tensor, ...]  # of a recurrent network; each has the batch first


class Gru(nn.GRU):
    """Batch first. A GPU runs cuDNN's kernel."""

    def __init__(
        self, input_size: int, hidden_size: int, layers: int = 1, bidirectional: bool = False
    ) -> None:
        super().__init__(
            input_size, hidden_size, layers, batch_first=True, bidirectional=bidirectional
        )

    def forward(self, inputs: Tensor, start: Tensor | None = None) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        if inputs.is_cpu and next(self.parameters()).dtype == torch.float32:
            return run_gru(self, inputs, start)
        if torch.is_autocast_enabled("cuda"):
            # Autocast gives cuDNN's GRU fp16 even when asked for bf16, and small gradients vanish.
            with torch.autocast("cuda", enabled=False):
                return super().forward(inputs.float(), None if start is None else start.float())
        with without_tf32():
            return super().forward(inputs, start)


class Dropout(nn.Dropout):
    """Drops the same units however the batch is split over ranks and micro-batches."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p):
            return inputs
        return inputs * drawn_for(inputs, lambda shape: self._mask(inputs, shape))

    def _mask(self, like: Tensor, shape: tuple[int, ...]) -> Tensor:
        if not like.is_cpu:
            return functional.dropout(like.new_ones(shape), self.p)
        # A CPU draws random numbers slowly, so each 64-bit draw decides four values.
        count = math.prod(shape)
        draws = torch.empty(-(-count // 4), dtype=torch.long).random_(-(2**63), None)
        is_kept = draws.view(torch.int16)[:count].view(shape) >= int(self.p * 2**16) - 2**15
        return is_kept.to(like.dtype).div_(1 - self.p)
