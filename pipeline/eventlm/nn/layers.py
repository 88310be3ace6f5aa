"""PyTorch's GRU and dropout, as the word-level models use them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventlm.nn.noise import drawn_for


class Gru(nn.GRU):
    """Batch first."""

    def __init__(
        self, input_size: int, hidden_size: int, layers: int = 1, bidirectional: bool = False
    ) -> None:
        super().__init__(
            input_size, hidden_size, layers, batch_first=True, bidirectional=bidirectional
        )

    def forward(self, inputs: Tensor, start: Tensor | None = None) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        if inputs.is_cuda and torch.is_autocast_enabled("cuda"):
            # Autocast gives cuDNN's GRU fp16 even when asked for bf16, and small gradients vanish.
            with torch.autocast("cuda", enabled=False):
                return super().forward(inputs.float(), None if start is None else start.float())
        return super().forward(inputs, start)


class Dropout(nn.Dropout):
    """Drops the same units however the batch is shared out."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p):
            return inputs
        return inputs * drawn_for(
            inputs, lambda shape: functional.dropout(inputs.new_ones(shape), self.p)
        )
