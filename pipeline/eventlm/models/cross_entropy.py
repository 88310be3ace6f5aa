"""Softmax cross-entropy in chunks of rows, so that the full logits never exist at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

from eventlm.models.products import product, weight_gradient

CPU_CHUNK_LOGITS = 20_000_000
GPU_CHUNK_LOGITS = 400_000_000


class Softmax(NamedTuple):
    weight: Tensor  # (classes, width)
    bias: Tensor  # (classes,), or (slots, classes) when `slots` picks one for each row
    slots: Tensor | None = None

    def log_probs(self, features: Tensor) -> Tensor:
        bias = self.bias if self.slots is None else self.bias[self.slots]
        return torch.addmm(bias, features, self.weight.T).log_softmax(dim=-1)

    def total_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        return _TotalNll.apply(features, targets, *self)

    @torch.no_grad()
    def row_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        nll = features.new_empty(len(features), 1)
        for rows, log_probs in _chunks(features, *self):
            nll[rows] = -log_probs.gather(1, targets[rows, None])
        return nll[:, 0]


def _chunks(
    features: Tensor, weight: Tensor, bias: Tensor, slots: Tensor | None
) -> Iterator[tuple[slice, Tensor]]:
    """The log-probabilities of each run of rows."""
    limit = GPU_CHUNK_LOGITS if features.is_cuda else CPU_CHUNK_LOGITS
    count = max(1, -(-len(features) * len(weight) // limit))
    size = max(1, -(-len(features) // count))
    for start in range(0, len(features), size):
        rows = slice(start, start + size)
        if slots is None:
            logits = product(features[rows], weight, bias)
        else:
            logits = product(features[rows], weight).add_(bias.index_select(0, slots[rows]))
        if logits.dtype == torch.bfloat16:
            logits = logits.float()
        yield rows, torch.log_softmax(logits, 1, out=logits)


class _TotalNll(torch.autograd.Function):
    """The gradient of a sum needs nothing from later, so it is taken while a chunk is at hand."""

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        targets: Tensor,
        weight: Tensor,
        bias: Tensor,
        slots: Tensor | None,
    ) -> Tensor:
        device = features.device.type
        dtype = (
            torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
        )
        total, d_bias = weight.new_zeros(()), torch.zeros_like(bias)
        d_features, d_weight = torch.empty_like(features), torch.zeros_like(weight)
        with torch.autocast(device, enabled=False):
            features, weight = features.to(dtype), weight.to(dtype)
            for rows, log_probs in _chunks(features, weight, bias.to(dtype), slots):
                gold = targets[rows, None]
                total -= log_probs.gather(1, gold).sum()
                d_logits = log_probs.exp_().scatter_add_(1, gold, total.new_full(gold.shape, -1))
                if slots is None:
                    d_bias += d_logits.sum(dim=0)
                else:
                    is_in_slot = (
                        torch.arange(len(bias), device=slots.device)[:, None] == slots[rows]
                    )
                    d_bias.addmm_(is_in_slot.to(d_logits.dtype), d_logits)
                d_logits = d_logits.to(dtype)
                d_features[rows] = product(d_logits, weight.T)
                d_weight += weight_gradient(features[rows], d_logits)
        ctx.gradients = d_features, d_weight, d_bias
        return total

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None  # the only reference, so none is copied
        d_features, d_weight, d_bias = (gradient.mul_(scale) for gradient in gradients)
        return d_features, None, d_weight, d_bias, None
