"""Softmax cross-entropy in chunks of rows, so that the full logits never exist at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from eventlm.nn.kernels.products import add_weight_gradient, product, row_step

CPU_CHUNK_LOGITS = 20_000_000
GPU_CHUNK_LOGITS = 400_000_000


class Softmax(NamedTuple):
    weight: Tensor  # (classes, width)
    bias: Tensor

    def log_probs(self, features: Tensor) -> Tensor:
        return torch.addmm(self.bias, features, self.weight.T).log_softmax(dim=-1)

    def total_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        return _TotalNll.apply(_round_up(features), self.weight, self.bias, targets)

    @torch.no_grad()
    def row_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        nll = features.new_empty(len(features), 1)
        for rows, log_probs in _chunks(_round_up(features), self.weight, self.bias):
            nll[rows] = -log_probs.gather(1, targets[rows, None])
        return nll[:, 0]


def _round_up(features: Tensor) -> Tensor:
    missing = -len(features) % row_step(features)
    return functional.pad(features, (0, 0, 0, missing)) if missing else features


def _chunks(features: Tensor, weight: Tensor, bias: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """The log-probabilities of each run of rows."""
    limit = GPU_CHUNK_LOGITS if features.is_cuda else CPU_CHUNK_LOGITS
    count = max(1, -(-len(features) * len(weight) // limit))
    step = row_step(features)
    size = step * max(1, -(-len(features) // (count * step)))
    for start in range(0, len(features), size):
        logits = product(features[start : start + size], weight, bias)
        if logits.dtype == torch.bfloat16:
            logits = logits.float()
        yield slice(start, start + size), torch.log_softmax(logits, 1, out=logits)


class _TotalNll(torch.autograd.Function):
    """Computes the gradients in the forward pass, so that no chunk's logits need be kept."""

    @staticmethod
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor
    ) -> Tensor:
        device = features.device.type
        dtype = (
            torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
        )
        total, d_bias = weight.new_zeros(()), torch.zeros_like(bias)
        d_features = torch.empty_like(features)
        d_weight = None if len(features) else torch.zeros_like(weight)
        with torch.autocast(device, enabled=False):
            features, weight = features.to(dtype), weight.to(dtype)
            for rows, log_probs in _chunks(features, weight, bias.to(dtype)):
                gold = targets[rows, None]
                total -= log_probs.gather(1, gold).sum()
                d_logits = log_probs.exp_().scatter_add_(1, gold, total.new_full(gold.shape, -1))
                d_logits[len(gold) :] = 0  # the blank rows
                d_bias += d_logits.sum(dim=0)
                d_logits = d_logits.to(dtype)
                d_features[rows] = product(d_logits, weight.T)
                d_weight = add_weight_gradient(d_weight, features[rows], d_logits)
        ctx.gradients = d_features, d_weight, d_bias
        return total

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None  # the only reference, so none is copied
        return *(gradient.mul_(scale) for gradient in gradients), None
