"""Softmax cross-entropy in chunks of rows, so that the full logits never exist at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from eventlm.models.products import product, weight_gradient

CPU_CHUNK_LOGITS = 20_000_000
GPU_CHUNK_LOGITS = 400_000_000
ROW_STEP = 32


class Softmax(NamedTuple):
    weight: Tensor  # (classes, width)
    bias: Tensor  # (classes,), or (slots, classes) when `slots` picks one for each row
    slots: Tensor | None = None

    def log_probs(self, features: Tensor) -> Tensor:
        bias = self.bias if self.slots is None else self.bias[self.slots]
        return torch.addmm(bias, features, self.weight.T).log_softmax(dim=-1)

    def total_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        padded, targets, slots = _round_up(features, targets, self.slots)
        return _TotalNll.apply(padded, self.weight, self.bias, targets, slots, len(features))

    @torch.no_grad()
    def row_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        padded, targets, slots = _round_up(features, targets, self.slots)
        nll = features.new_empty(len(padded), 1)
        for rows, log_probs in _chunks(padded, self.weight, self.bias, slots):
            nll[rows] = -log_probs.gather(1, targets[rows, None])
        return nll[: len(features), 0]


def _round_up(
    features: Tensor, targets: Tensor, slots: Tensor | None
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Blank rows up to a round count: oneDNN compiles and keeps a kernel for each new shape."""
    extra = 0, -len(features) % ROW_STEP
    return (
        pad(features, (0, 0, *extra)),
        pad(targets, extra),
        None if slots is None else pad(slots, extra),
    )


def _chunks(
    features: Tensor, weight: Tensor, bias: Tensor, slots: Tensor | None
) -> Iterator[tuple[slice, Tensor]]:
    """The log-probabilities of each run of rows."""
    limit = GPU_CHUNK_LOGITS if features.is_cuda else CPU_CHUNK_LOGITS
    count = max(1, -(-len(features) * len(weight) // limit))
    size = ROW_STEP * max(1, -(-len(features) // (count * ROW_STEP)))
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
        weight: Tensor,
        bias: Tensor,
        targets: Tensor,
        slots: Tensor | None,
        real_rows: int,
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
                gold, real = targets[rows, None], real_rows - rows.start
                total -= log_probs.gather(1, gold)[:real].sum()
                d_logits = log_probs.exp_().scatter_add_(1, gold, total.new_full(gold.shape, -1))
                d_logits[real:] = 0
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
        return *(gradient.mul_(scale) for gradient in gradients), None, None, None
