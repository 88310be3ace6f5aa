"""Bilinear attention (Luong et al. 2015), as HAQAE's encoder and decoder use it."""

import torch
from torch import Tensor, nn

from eventlm.nn.kernels.products import Linear


class Attention(nn.Module):
    def __init__(self, query_size: int, memory_size: int, output_size: int) -> None:
        super().__init__()
        self.bilinear = Linear(query_size, memory_size, bias=False)
        self.combine = Linear(memory_size + query_size, output_size)
        self.scale = memory_size**-0.5

    def forward(self, queries: Tensor, memory: Tensor) -> Tensor:
        """tanh(W [context; query]) for queries (batch, time, width) over (batch, slots, width)."""
        if queries.shape[1] > memory.shape[1]:  # the same scores, from the shorter side
            scores = queries @ (memory @ self.bilinear.weight).mT
        else:
            scores = self.bilinear(queries) @ memory.mT
        context = (scores * self.scale).softmax(dim=-1) @ memory
        return self.combine(torch.cat([context, queries], dim=-1)).tanh()
