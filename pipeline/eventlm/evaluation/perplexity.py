"""Perplexity: total nats over total tokens, separators included and no end token."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from eventlm.events import Event, token_count
from eventlm.models.base.event_model import Batch, EventModel
from eventlm.models.base.quantised import QuantisedAutoencoder

BATCH_SIZE = 128
Sequences = Sequence[Sequence[Event]]


class Perplexity(NamedTuple):
    generative: float  # pays for the latents too, so it compares with a language model's
    reconstruction: float
    oov_rate: float  # the percentage of tokens that are outside the vocabulary


@torch.inference_mode()
def for_each_sequence(
    model: EventModel,
    sequences: Sequences,
    compute: Callable[[Batch], torch.Tensor],
    batch_size: int = BATCH_SIZE,
) -> np.ndarray:
    """`compute` on batches of one length, with its rows put back in the order of `sequences`."""
    by_length = defaultdict(list)
    for index, events in enumerate(sequences):
        by_length[len(events)].append(index)
    results = [
        compute(model.batch_of([sequences[index] for index in group[start : start + batch_size]]))
        for group in by_length.values()
        for start in range(0, len(group), batch_size)
    ]
    order = np.concatenate(list(by_length.values()))
    return torch.cat(results).cpu().numpy()[order.argsort()]


def sequence_costs(
    model: EventModel,
    sequences: Sequences,
    batch_size: int = BATCH_SIZE,
    for_perplexity: bool = False,
) -> np.ndarray:
    """(sequences, 2): the nats of each one's words, and of its latents."""
    costs = model.perplexity_costs if for_perplexity else model.sequence_costs

    def compute(batch: Batch) -> torch.Tensor:
        return torch.stack(costs(batch), dim=1).double()

    return for_each_sequence(model, sequences, compute, batch_size)


def perplexity(
    model: EventModel, chunks: Iterable[Sequences], batch_size: int = BATCH_SIZE
) -> Perplexity:
    nats, tokens, unknown = np.zeros(2), 0, 0
    for sequences in chunks:
        nats += sequence_costs(model, sequences, batch_size, for_perplexity=True).sum(axis=0)
        tokens += sum(token_count(len(events)) for events in sequences)
        unknown += sum(len(model.vocabulary.unknown_words(events)) for events in sequences)
    with np.errstate(over="ignore"):
        generative, reconstruction = np.exp([nats.sum() / tokens, nats[0] / tokens]).tolist()
    return Perplexity(generative, reconstruction, 100 * unknown / tokens)


def codes_in_use(model: QuantisedAutoencoder, sequences: Sequences) -> list[int]:
    """How many of each latent's codes these sequences take."""
    return [len(set(codes)) for codes in for_each_sequence(model, sequences, model.codes).T]
