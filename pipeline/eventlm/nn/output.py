"""Output layers. Both are normalised distributions over the whole vocabulary."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn

from eventlm.events import PERIOD, PREPOSITION, SEPARATOR_SLOT
from eventlm.nn.kernels.cross_entropy import Softmax
from eventlm.vocabulary import PREPOSITION_VALUES, SEPARATOR_ID

CUTOFFS = (3000, 6000, 18000)  # frequency ranks at which the adaptive softmax's bands start
GATE_RATE = 0.3  # how fast a gate's own weights learn, against the other weights

Factor = tuple[Softmax, Tensor, Tensor]  # a softmax, the rows that it scores, and their targets


class OutputLayer(nn.Module, ABC):
    """Takes features (batch, time, width) whose first position predicts a verb."""

    def __init__(self, weight: nn.Parameter) -> None:
        super().__init__()
        self.weight = weight  # (words, width), perhaps the input embeddings
        self.bias = nn.Parameter(torch.zeros(len(weight)))

    def total_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        flat = features.flatten(0, 1)
        totals = [
            softmax.total_nll(flat.index_select(0, rows), classes)
            for softmax, rows, classes in self.factors(targets)
        ]
        return torch.stack(totals).sum()

    def sequence_nll(self, features: Tensor, targets: Tensor) -> Tensor:
        """(batch,), without gradients."""
        flat = features.flatten(0, 1)
        nll = flat.new_zeros(len(flat))
        for softmax, rows, classes in self.factors(targets):
            nll[rows] += softmax.row_nll(flat[rows], classes)
        return nll.view_as(targets).sum(dim=1)

    @abstractmethod
    def factors(self, targets: Tensor) -> Iterator[Factor]:
        """The choices whose probabilities multiply to the targets'."""

    @abstractmethod
    def log_probs(self, features: Tensor, slot: int) -> Tensor:
        """(batch, width) -> (batch, words)"""

    @abstractmethod
    def start_at_frequencies(self, counts: Tensor) -> None:
        """Set the biases from training counts, (words, 4)."""


class FullOutput(OutputLayer):
    """The papers' layer: one softmax over every word, at every position."""

    def factors(self, targets: Tensor) -> Iterator[Factor]:
        rows = torch.arange(targets.numel(), device=targets.device)
        yield Softmax(self.weight, self.bias), rows, targets.flatten()

    def log_probs(self, features: Tensor, slot: int) -> Tensor:
        return Softmax(self.weight, self.bias).log_probs(features)

    def start_at_frequencies(self, counts: Tensor) -> None:
        totals = counts.sum(dim=1)
        totals[SEPARATOR_ID] = counts[:, 0].sum()
        self.bias.data = _log_shares(totals)


class AdaptiveOutput(OutputLayer):
    """A cheaper softmax that uses each position's slot.

    The separator is certain and prepositions have a small softmax of their own. Other words go
    through an adaptive softmax (Grave et al. 2017): the commonest words and one gate for each band
    of rarer ones, then that band alone.
    """

    def __init__(self, weight: nn.Parameter) -> None:
        super().__init__(weight)
        words, width = weight.shape
        self.edges = [0, *(cutoff for cutoff in CUTOFFS if cutoff < words), words]
        self.sizes = [end - start for start, end in pairwise(self.edges)]
        self.gate_weight = nn.Parameter(torch.zeros(len(self.sizes) - 1, width))
        self.gate_bias = nn.Parameter(torch.zeros(len(self.sizes) - 1))
        self.preposition_bias = nn.Parameter(torch.zeros(PREPOSITION_VALUES))

    def factors(self, targets: Tensor) -> Iterator[Factor]:
        rows = torch.arange(targets.numel(), device=targets.device).view_as(targets)
        at_preposition = rows[:, PREPOSITION::PERIOD].flatten()
        prepositions, head, *tails = self._softmaxes()
        yield prepositions, at_preposition, targets.flatten()[at_preposition]

        rows = torch.cat([rows[:, slot::PERIOD].flatten() for slot in range(PREPOSITION)])
        words = targets.flatten()[rows]
        band = sum((words >= edge for edge in self.edges[1:]), torch.zeros_like(words))
        yield head, rows, torch.where(band == 0, words, self.sizes[0] + band - 1)
        sizes = torch.bincount(band, minlength=len(self.sizes)).tolist()  # waits for the device
        members = band.argsort(stable=True).split(sizes)
        for tail, start, chosen in zip(tails, self.edges[1:], members[1:], strict=False):
            yield tail, rows[chosen], words[chosen] - start

    def log_probs(self, features: Tensor, slot: int) -> Tensor:
        prepositions, *bands = self._softmaxes()
        if slot < PREPOSITION:
            head, *tails = (band.log_probs(features) for band in bands)
            common, gates = head[:, : self.sizes[0]], head[:, self.sizes[0] :]
            return torch.cat([common, *(t + gates[:, [i]] for i, t in enumerate(tails))], dim=1)
        log_probs = features.new_full((len(features), len(self.weight)), -torch.inf)
        if slot == SEPARATOR_SLOT:
            log_probs[:, SEPARATOR_ID] = 0
        else:
            log_probs[:, :PREPOSITION_VALUES] = prepositions.log_probs(features)
        return log_probs

    def start_at_frequencies(self, counts: Tensor) -> None:
        self.preposition_bias.data = _log_shares(counts[:PREPOSITION_VALUES, PREPOSITION])
        self.bias.data = _log_shares(counts[:, :PREPOSITION].sum(dim=1))
        for gate, band in enumerate(self.bias.data.split(self.sizes)[1:]):
            self.gate_bias.data[gate] = band.logsumexp(dim=0)

    def _softmaxes(self) -> list[Softmax]:
        """The prepositions', the head's, then each rare band's."""
        common, *tails = map(Softmax, self.weight.split(self.sizes), self.bias.split(self.sizes))
        # To first order, a full softmax scores a band by its mean word. A gate only corrects that.
        gates = GATE_RATE * self.gate_weight
        for index, tail in enumerate(tails):
            gates[index] += tail.bias.detach().softmax(dim=0) @ tail.weight.detach()
        head = Softmax(torch.cat([common.weight, gates]), torch.cat([common.bias, self.gate_bias]))
        return [Softmax(common.weight[:PREPOSITION_VALUES], self.preposition_bias), head, *tails]


def _log_shares(counts: Tensor) -> Tensor:
    return (counts + 1.0).log().log_softmax(dim=0)
