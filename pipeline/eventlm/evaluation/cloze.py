"""A model's scores on Inverse Narrative Cloze, under the papers' rule and under PMI."""

from collections.abc import Sequence

import numpy as np
import torch

from eventlm.evaluation.accuracy import Scores
from eventlm.evaluation.perplexity import BATCH_SIZE, Sequences
from eventlm.models.base import EventModel
from eventlm.prepare.cloze import ClozeItem


@torch.inference_mode()
def continuation_scores(
    model: EventModel,
    prefixes: Sequences,
    candidates: Sequence[Sequences],
    batch_size: int = BATCH_SIZE,
) -> np.ndarray:
    """(prefixes, candidates): log p(candidate | prefix). Each prefix is encoded once."""
    size = max(1, batch_size // len(candidates[0]))
    batches = (
        model.continuations_of(prefixes[start : start + size], candidates[start : start + size])
        for start in range(0, len(prefixes), size)
    )
    return torch.cat([model.continuation_log_probs(batch) for batch in batches]).cpu().numpy()


def likelihoods(
    model: EventModel, items: Sequence[ClozeItem], batch_size: int = BATCH_SIZE
) -> np.ndarray:
    seeds = [[item.seed] for item in items]
    return continuation_scores(model, seeds, [item.candidates for item in items], batch_size)


def cloze_scores(
    model: EventModel, items: Sequence[ClozeItem], batch_size: int = BATCH_SIZE
) -> Scores:
    likelihood = likelihoods(model, items, batch_size)
    # A candidate's neutral score is the same in every item that has it, so it is computed once.
    distinct = list(dict.fromkeys(events for item in items for events in item.candidates))
    neutral = {}
    for start in range(0, len(distinct), batch_size):
        chunk = distinct[start : start + batch_size]
        scores = continuation_scores(model, [[model.neutral_seed]], [chunk])[0]
        neutral.update(zip(chunk, scores, strict=True))
    prior = np.array([[neutral[events] for events in item.candidates] for item in items])
    return {"inc": likelihood, "inc_pmi": likelihood - prior}
