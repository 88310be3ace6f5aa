"""Scoring continuations under a Hugging Face causal model, with no padding and no repeated work.

Many sequences go into one row as a tree: a shared prefix appears once, and an attention mask
lets each token see only those before it in its own sequence.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from eventlm.errors import UserError

# A longer row makes matrix products more efficient, but its attention costs quadratically more.
CPU_ROW_TOKENS, GPU_ROW_TOKENS = 288, 2048
_ROOT = -1
# All but cuDNN's, which builds a plan for each new length. Packed rows have hundreds of lengths.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Subwords = tuple[int, ...]


class Request(NamedTuple):
    context: Subwords  # not empty, and not scored
    continuation: Subwords


def log_likelihoods(network: Any, requests: Sequence[Request]) -> Tensor:
    """Each continuation's log-probability after its context."""
    longest = max(len(context) + len(continuation) - 1 for context, continuation in requests)
    check_length(network, longest)
    is_packed = _can_branch(network, longest) and not _drops_out(network)
    size = GPU_ROW_TOKENS if network.device.type == "cuda" else CPU_ROW_TOKENS
    trees = list(_trees(requests, size if is_packed else None))
    together = 1 if is_packed else max(1, 4 * size // longest)  # plain rows' attention is small
    totals = torch.zeros(len(requests), device=network.device)
    for first in range(0, len(trees), together):
        owners, log_probs = _scored(network, trees[first : first + together], is_packed)
        totals = totals.index_add(0, owners, log_probs)
    return totals


@torch.inference_mode()
def packing_error(network: Any) -> float:
    """How far packed scores are from those of the network's own pass over each sequence."""
    requests = [Request((5, 6), (7, 8, 9)), Request((5, 6), (10, 8)), Request((11,), (6, 12, 7))]
    errors = []
    for (context, rest), packed in zip(requests, log_likelihoods(network, requests), strict=True):
        tokens = torch.tensor([context + rest], device=network.device)
        log_probs = network(tokens, use_cache=False).logits[0, len(context) - 1 : -1].log_softmax(1)
        errors.append(abs(float(log_probs.gather(1, tokens.T[len(context) :]).sum() - packed)))
    return max(errors)


def check_length(network: Any, subwords: int) -> None:
    if subwords > (limit := getattr(network.config, "max_position_embeddings", subwords)):
        raise UserError(f"This model reads at most {limit} subwords. Use fewer events.")


def _can_branch(network: Any, longest: int) -> bool:
    """Whether it obeys a tree mask. Recurrent, convolutional and older attention code do not."""
    config = network.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    return (
        network.is_backend_compatible()
        and not getattr(network, "_is_stateful", False)
        and kinds <= {"full_attention", "sliding_attention"}
        and longest <= (getattr(config, "sliding_window", None) or longest)
    )


def _drops_out(network: Any) -> bool:
    """Dropout draws a number for each pair of a row's tokens, which makes long rows slow."""
    return any(isinstance(m, torch.nn.Dropout) and m.training and m.p for m in network.modules())


class _Tree:
    def __init__(self) -> None:
        self.nodes: dict[tuple[int, int], int] = {}  # by parent and token, in the row's order
        self.scored: list[tuple[int, int, int]] = []  # request, node, and the token that follows

    def add(self, owner: int, request: Request) -> None:
        tokens, node = request.context + request.continuation, _ROOT
        for place, token in enumerate(tokens[:-1], 1):
            node = self.nodes.setdefault((node, token), len(self.nodes))
            if place >= len(request.context):
                self.scored.append((owner, node, tokens[place]))

    def layout(self, device: torch.device) -> dict[str, Tensor]:
        sees = np.eye(len(self.nodes), dtype=bool)
        for (parent, _), node in self.nodes.items():
            if parent != _ROOT:
                sees[node] |= sees[parent]
        is_seen = torch.from_numpy(sees).to(device)
        return {
            "attention_mask": torch.where(is_seen, 0.0, -torch.inf)[None, None],
            "position_ids": is_seen.sum(dim=1)[None] - 1,
        }


def _scored(network: Any, trees: Sequence[_Tree], is_packed: bool) -> tuple[Tensor, Tensor]:
    """For each scored token, its request and its log-probability. Each tree is a row."""
    device, width = network.device, max(len(tree.nodes) for tree in trees)
    owners, nodes, targets = torch.tensor(
        [(o, row * width + n, t) for row, tree in enumerate(trees) for o, n, t in tree.scored]
    ).T
    wanted, rows = (each.to(device) for each in nodes.unique(return_inverse=True))
    # A causal model never looks ahead, so a short row may end in any token.
    padded = [
        [token for _, token in tree.nodes] + [1] * (width - len(tree.nodes)) for tree in trees
    ]
    layout = trees[0].layout(device) if is_packed else {}
    # Compute logits only where they are scored. A hook keeps any scaling that the model applies.
    with (
        sdpa_kernel(ATTENTION_KERNELS),
        network.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: inputs[0].flatten(0, 1)[None, wanted]
        ),
    ):
        logits = network(torch.tensor(padded, device=device), use_cache=False, **layout).logits[0]
    log_probs = logits.log_softmax(dim=1, dtype=torch.float32)
    return owners.to(device), log_probs[rows, targets.to(device)]


def _trees(requests: Sequence[Request], size: int | None) -> Iterator[_Tree]:
    """With no size, a tree for each request."""
    tree, previous = _Tree(), None
    for owner in sorted(range(len(requests)), key=requests.__getitem__):
        request = requests[owner]
        limit = size or 0
        if size and request.context == previous:  # keep a context's candidates in one row
            limit += size // 2 + len(request.context)
        if len(tree.nodes) > limit:
            yield tree
            tree = _Tree()
        tree.add(owner, request)
        previous = request.context
    yield tree
