"""A GRU with PyTorch's mathematics, whose matrix products are those of `products`."""

from typing import Any

import torch
from torch import Tensor, nn

from eventlm.nn.kernels.products import linear, product, weight_gradient


def run_gru(gru: nn.GRU, inputs: Tensor, start: Tensor | None) -> tuple[Tensor, Tensor]:
    """Batch first."""
    weights: Any = gru.all_weights
    if start is None:
        start = inputs.new_zeros(len(weights), len(inputs), gru.hidden_size)
    steps, directions, ends = inputs.transpose(0, 1).contiguous(), 1 + gru.bidirectional, []
    for first in range(0, len(weights), directions):
        outputs = []
        for index in range(first, first + directions):
            from_input, recurrent, input_bias, recurrent_bias = weights[index]
            is_backward = index > first
            gates = linear(steps.flip(0) if is_backward else steps, from_input, input_bias)
            with torch.autocast("cpu", enabled=False):  # its small products gain nothing from bf16
                given = gates.float(), start[index].float()
                states = _Recurrence.apply(*given, recurrent, recurrent_bias)
            outputs.append(states.flip(0) if is_backward else states)
            ends.append(states[-1])
        steps = torch.cat(outputs, dim=2) if gru.bidirectional else outputs[0]
    return steps.transpose(0, 1).contiguous(), torch.stack(ends)


class _Recurrence(torch.autograd.Function):
    """One direction of one layer, time first. Only what depends on the last step is in a loop."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, start: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        width = start.shape[1]
        states = start.new_empty(len(gates) + 1, *start.shape)
        states[0] = start
        opened = gates.new_empty(*gates.shape[:2], 2 * width)  # the reset and update gates
        proposed, recalled = torch.empty_like(states[1:]), torch.empty_like(states[1:])
        by_columns = weight.T.contiguous().T if len(gates) > 1 else weight
        for t, given in enumerate(gates):
            own = product(states[t], by_columns, bias)
            torch.add(given[:, : 2 * width], own[:, : 2 * width], out=opened[t]).sigmoid_()
            reset, update = opened[t].chunk(2, dim=1)
            recalled[t] = own[:, 2 * width :]
            torch.addcmul(given[:, 2 * width :], reset, recalled[t], out=proposed[t]).tanh_()
            torch.lerp(proposed[t], states[t], update, out=states[t + 1])
        ctx.save_for_backward(weight)
        ctx.parts = states[:-1], opened, proposed, recalled
        return states[1:].clone()

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor, ...]:
        (weight,), (previous, opened, proposed, recalled) = ctx.saved_tensors, ctx.parts
        reset, update = opened.chunk(2, dim=2)
        # Each gate's gradient is the state's times a slope that the forward pass has fixed.
        d_own = previous.new_empty(*previous.shape[:2], 3, previous.shape[2])
        to_reset, to_update, to_recalled = d_own.unbind(2)
        renewed = 1 - update
        to_proposed = (1 - proposed.square()).mul_(renewed)
        torch.mul(to_proposed, reset, out=to_recalled)
        torch.mul(to_recalled, (1 - reset).mul_(recalled), out=to_reset)
        torch.mul((previous - proposed).mul_(update), renewed, out=to_update)
        d_state = torch.zeros_like(previous[0])
        for t in reversed(range(len(previous))):
            d_state += d_states[t]
            to_proposed[t].mul_(d_state)
            d_step = d_own[t].mul_(d_state[:, None]).flatten(1)
            d_state = product(d_step, weight.T).addcmul_(d_state, update[t])
        flat = d_own.flatten(2).flatten(0, 1)
        d_weight, d_bias = weight_gradient(previous.flatten(0, 1), flat), flat.sum(dim=0)
        to_recalled.copy_(to_proposed)  # the one place where the input's gates differ
        return d_own.flatten(2), d_state, d_weight, d_bias
