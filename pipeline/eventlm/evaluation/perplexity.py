"""Perplexity: total nats over total tokens, separators included and no end token."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from eventlm.events import token_count
from eventlm.models.base.event_model import EventModel
from eventlm.scoring import BATCH_SIZE, Sequences, sequence_costs


class Perplexity(NamedTuple):
    generative: float  # pays for the latents too, so it compares with a language model's
    reconstruction: float
    oov_rate: float  # the percentage of tokens that are outside the vocabulary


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
