"""Matrix products that keep a CPU busy. On a GPU or under autocast they are PyTorch's own."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

# `torch.mm` uses MKL. That is the faster kernel, except on AMD cores with AVX-512, where it runs
# at under half of oneDNN's rate.
# oneDNN is reached through a private PyTorch operator, so only on versions where that was tested.
_USES_ONEDNN = (
    torch.__version__.startswith("2.13.")
    and torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() == "AVX512"
    and "AMD" in torch.cpu.get_capabilities()["cpu_name"]
)


def is_cpu_fp32(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")


def product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """rows @ weight.T + bias, without gradients."""
    if _USES_ONEDNN and is_cpu_fp32(rows) and rows.numel():
        # With gaps between its rows, a weight would get oneDNN's slow reference kernel.
        packed = weight if weight.T.is_contiguous() else weight.contiguous()
        return torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")
    return functional.linear(rows, weight, bias)


def weight_gradient(inputs: Tensor, d_outputs: Tensor) -> Tensor:
    return product(d_outputs.T, inputs.T)


def add_weight_gradient(total: Tensor | None, inputs: Tensor, d_outputs: Tensor) -> Tensor:
    """A sum in at least fp32, with as few passes over it as the kernel allows."""
    if total is None:
        first = weight_gradient(inputs, d_outputs)
        return first.float() if first.dtype == torch.bfloat16 else first
    if _USES_ONEDNN or total.dtype != inputs.dtype:
        return total.add_(weight_gradient(inputs, d_outputs))
    return total.addmm_(d_outputs.T, inputs)


def row_step(rows: Tensor) -> int:
    """What to round a count of rows up to: oneDNN compiles and keeps a kernel for each shape."""
    return 1 if is_cpu_fp32(rows) and not _USES_ONEDNN else 32


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if torch.compiler.is_compiling() or not is_cpu_fp32(inputs):
        return functional.linear(inputs, weight, bias)
    return _Linear.apply(inputs.flatten(0, -2), weight, bias).unflatten(0, inputs.shape[:-1])


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return product(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        needs_rows, needs_weight, needs_bias = ctx.needs_input_grad
        return (
            product(d_outputs, weight.T) if needs_rows else None,
            weight_gradient(rows, d_outputs) if needs_weight else None,
            d_outputs.sum(dim=0) if needs_bias else None,
        )
