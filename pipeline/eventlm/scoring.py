"""Running a model over sequences of any lengths."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch

from eventlm.errors import NAN_SCORE, UserError
from eventlm.events import Event
from eventlm.models.base.event_model import Batch, EventModel

BATCH_SIZE = 128
# A round figure between likelihood (0), where the commonest events win, and PMI (1), the rarest.
NEUTRAL_WEIGHT = 0.7
Sequences = Sequence[Sequence[Event]]


def batches_of(
    model: EventModel, sequences: Sequences, batch_size: int = BATCH_SIZE
) -> Iterator[tuple[list[int], Batch]]:
    """Batches of one length, each with its rows' places in `sequences`."""
    by_length = defaultdict(list)
    for index, events in enumerate(sequences):
        by_length[len(events)].append(index)
    for group in by_length.values():
        for start in range(0, len(group), batch_size):
            places = group[start : start + batch_size]
            yield places, model.batch_of([sequences[index] for index in places])


@torch.inference_mode()
def for_each_sequence(
    model: EventModel,
    sequences: Sequences,
    compute: Callable[[Batch], torch.Tensor],
    batch_size: int = BATCH_SIZE,
) -> np.ndarray:
    """`compute` on batches, with its rows put back in the order of `sequences`."""
    done = [(rows, compute(batch)) for rows, batch in batches_of(model, sequences, batch_size)]
    places, results = zip(*done, strict=True)
    return torch.cat(results).cpu().numpy()[np.concatenate(places).argsort()]


@torch.inference_mode()
def damped_pmi(model: EventModel, story: Sequence[Event], events: Sequence[Event]) -> list[float]:
    """log p(event | story) - NEUTRAL_WEIGHT * log p(event | neutral seed), for each event."""
    scores = []
    for start in range(0, len(events), BATCH_SIZE):
        candidates = [[event] for event in events[start : start + BATCH_SIZE]]
        after, anyway = (
            model.continuation_log_probs(model.continuations_of([context], [candidates]))[0]
            for context in (story, [model.neutral_seed])
        )
        scores += (after - NEUTRAL_WEIGHT * anyway).tolist()
    return scores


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

    nats = for_each_sequence(model, sequences, compute, batch_size)
    if np.isnan(nats).any():
        raise UserError(NAN_SCORE)
    return nats
