"""The distribution over the whole lexicon: p(word) is about prior(word) exp(query . vector).

Summing over every entry would be too slow. The model chooses a class and then one of its members,
which is exactly normalised. The contrastive loss scores many pairs, so it uses a sampled softmax.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventlm.lexicon.similarity import CHUNK_WORDS
from eventlm.models.pointer.lexicon import Lexicon

SAMPLED_WORDS = 500  # negatives of the sampled softmax; a round figure
CPU_RUN_LOGITS, GPU_RUN_LOGITS = 0, 50_000_000


class _Run(NamedTuple):
    rows: slice  # of the queries, sorted by class
    places: slice  # of their classes' members
    is_mixed: bool  # it has several classes


class Generator(nn.Module):
    """Queries are (..., 3, width): one each for a verb, a subject and an object."""

    class_prior: Tensor  # (3, classes)
    centres: Tensor  # (classes, width): the mean vector under the prior
    spreads: Tensor  # (classes,): the variance around it, for each dimension
    by_class: Tensor  # the entries, class after class
    places: Tensor  # each entry's place in that order
    draw_edges: Tensor  # the cumulative chance of sampling each entry that is not common

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon = lexicon
        classes, width = lexicon.classes, lexicon.vectors.shape[1]
        self.bias = nn.Parameter(torch.zeros(3, lexicon.common))  # corrects a common word's prior

        sizes = classes.bincount()
        self.starts = [0, *sizes.cumsum(dim=0).tolist()]
        by_class = classes.argsort(stable=True)
        class_prior = torch.zeros(3, len(sizes)).index_add_(1, classes, lexicon.prior)
        mass = lexicon.prior.sum(dim=0)
        shares, centres = mass / class_prior.sum(dim=0)[classes], torch.zeros(len(sizes), width)
        for rows in torch.arange(len(classes)).split(CHUNK_WORDS):
            centres.index_add_(0, classes[rows], shares[rows, None] * lexicon.vectors[rows])
        derived = {
            "class_prior": class_prior,
            "centres": centres,
            "spreads": (1 - centres.square().sum(dim=1)) * (sizes > 1) / width,
            "by_class": by_class,
            "places": by_class.argsort(),
            "draw_edges": mass[lexicon.common :].cumsum(dim=0),
        }
        for name, value in derived.items():
            self.register_buffer(name, value, persistent=False)

    def class_log_probs(self, queries: Tensor) -> Tensor:
        """(..., 3, classes). A class's logit is its members' log-sum, to second order."""
        others = len(self.centres) - self.lexicon.common
        queries = queries.float()  # bf16 would round a log prior by up to 0.03 nats
        with torch.autocast(queries.device.type, enabled=False):
            logits = queries @ self.centres.T
        logits += self.class_prior.log() + functional.pad(self.bias, (0, others))
        logits.addcmul_(queries.square().sum(dim=-1, keepdim=True) / 2, self.spreads)
        return logits.log_softmax(dim=-1)

    def member_log_probs(self, queries: Tensor, entries: Tensor) -> Tensor:
        """(..., 3): log p(entry | its class)."""
        flat, queries = entries.flatten(), queries.flatten(0, -2)
        log_probs = torch.zeros(len(flat), device=flat.device)
        classes, order = self.lexicon.classes[flat].sort()
        for run, places, is_mixed in self._runs(classes):
            rows, members = order[run], self.by_class[places]
            logits = self._logits(members, queries[rows], rows % 3)
            if is_mixed:
                logits.masked_fill_(self.lexicon.classes[members] != classes[run, None], -torch.inf)
            within = logits.log_softmax(dim=1)
            log_probs[rows] = within.gather(1, self.places[flat[rows], None] - places.start)[:, 0]
        return log_probs.view_as(entries)

    def vocabulary_log_probs(self, queries: Tensor, slot: int) -> Tensor:
        """(rows, 3, width) -> (rows, vocabulary), for one slot. The rare words take the rest."""
        lexicon = self.lexicon
        classes = lexicon.classes[: lexicon.known]
        by_class = self.class_log_probs(queries)[:, slot]
        log_probs = by_class[:, classes]
        slots = classes.new_full((len(queries),), slot)
        for index in range(lexicon.common, int(classes.max()) + 1):
            members = self.by_class[self.starts[index] : self.starts[index + 1]]
            logits = self._logits(members, queries[:, slot], slots)
            log_probs[:, members] += logits.log_softmax(dim=1)
        return log_probs

    def sampled_log_probs(
        self, queries: Tensor, entries: Tensor, seeds: Tensor, seed_weights: Tensor
    ) -> Tensor:
        """(batch, events, 3, seeds): an estimate of each entry's log-probability under each seed.

        A seed adds `seed_weights[i] * seeds[s]` to the queries of event i. Since exp(a + b) is
        exp(a) exp(b), one matrix product then gives the normalisers of all pairs.
        """
        lexicon = self.lexicon
        common = torch.arange(lexicon.common, device=entries.device)
        drawn = self._draw()
        vectors, biases = self._scorers(torch.cat([common, drawn])[:, None].expand(-1, 3))
        biases[lexicon.common :] -= self._log_expected_draws(drawn)[:, None]
        own = (queries @ vectors[:, 0].T + biases.T).permute(1, 2, 0, 3)
        added = seed_weights[:, None, None, None] * (seeds @ vectors[:, 0].T).permute(1, 2, 0)
        own_top, added_top = own.detach().amax(3, True), added.detach().amax(2, True)
        sums = (own - own_top).exp() @ (added - added_top).exp()
        normalisers = (sums.log() + own_top + added_top).permute(2, 0, 1, 3)

        vectors, biases = self._scorers(entries)
        logits = ((queries * vectors).sum(dim=3) + biases)[..., None]
        logits = logits + seed_weights[:, None, None] * torch.einsum(
            "bikd,skd->biks", vectors, seeds
        )
        # The true word counts as one more draw, or raising its logit would cost nothing.
        as_drawn = normalisers.logaddexp(logits - self._log_expected_draws(entries)[..., None])
        return logits - torch.where(entries[..., None] < lexicon.common, normalisers, as_drawn)

    def _runs(self, classes: Tensor) -> list[_Run]:
        """Group queries, sorted by class, into runs that each take one matrix product.

        A CPU takes one class at a time. On a GPU so many kernel launches are slow, so classes are
        merged up to a limit on the logits, and other classes' members are masked out.
        """
        limit = GPU_RUN_LOGITS if classes.is_cuda else CPU_RUN_LOGITS
        present, counts = classes.unique_consecutive(return_counts=True)
        runs: list[_Run] = []
        for index, end, count in torch.stack([present, counts.cumsum(0), counts], 1).tolist():
            start, stop = self.starts[index : index + 2]
            if stop - start == 1:
                continue
            last = runs[-1] if runs else None
            if last and (end - last.rows.start) * (stop - last.places.start) <= limit:
                runs[-1] = _Run(slice(last.rows.start, end), slice(last.places.start, stop), True)
            else:
                runs.append(_Run(slice(end - count, end), slice(start, stop), False))
        return runs

    def _logits(self, members: Tensor, queries: Tensor, slots: Tensor) -> Tensor:
        logits = queries @ self.lexicon.vectors.index_select(0, members).float().T
        return logits + self.lexicon.prior[:, members].log()[slots]

    def _scorers(self, entries: Tensor) -> tuple[Tensor, Tensor]:
        """The vector and the bias of each entry in (..., 3)."""
        lexicon, slots = self.lexicon, torch.arange(3, device=entries.device)
        is_common = entries < lexicon.common
        common = entries * is_common
        bias = functional.embedding(common, self.bias.T).diagonal(dim1=-2, dim2=-1) * is_common
        return lexicon.vectors[entries].float(), lexicon.prior[slots, entries].log() + bias

    def _draw(self) -> Tensor:
        """Entries that are not common, in proportion to their prior."""
        edges = self.draw_edges
        if not len(edges):
            return edges.long()
        places = torch.rand(SAMPLED_WORDS, device=edges.device) * edges[-1]
        return self.lexicon.common + torch.searchsorted(edges, places)

    def _log_expected_draws(self, entries: Tensor) -> Tensor:
        total = self.draw_edges[-1] if len(self.draw_edges) else 1
        return (SAMPLED_WORDS * self.lexicon.prior[:, entries].sum(dim=0) / total).log()
