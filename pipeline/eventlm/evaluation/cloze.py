"""A model's scores on the cloze tasks, under the papers' rule and under PMI."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from eventlm.evaluation.accuracy import Scores
from eventlm.evaluation.perplexity import BATCH_SIZE, Sequences
from eventlm.evaluation.tasks import Choice, Events
from eventlm.models.base.event_model import EventModel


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
    model: EventModel, choices: Sequence[Choice], batch_size: int = BATCH_SIZE
) -> np.ndarray:
    prefixes, candidates = zip(*choices, strict=True)
    return continuation_scores(model, prefixes, candidates, batch_size)


def task_scores(
    model: EventModel, tasks: Mapping[str, Sequence[Choice]], batch_size: int = BATCH_SIZE
) -> Scores:
    scores = {}
    for task, choices in tasks.items():
        scores[task] = likelihoods(model, choices, batch_size)
        if task != "order":  # there both candidates have the same words
            scores[f"{task}_pmi"] = scores[task] - _neutral_scores(model, choices, batch_size)
    return scores


def _neutral_scores(model: EventModel, choices: Sequence[Choice], batch_size: int) -> np.ndarray:
    # A candidate's neutral score is the same in every item that has it, so it is computed once.
    distinct = list(dict.fromkeys(events for choice in choices for events in choice.candidates))
    neutral: dict[Events, float] = {}
    for start in range(0, len(distinct), batch_size):
        chunk = distinct[start : start + batch_size]
        scores = continuation_scores(model, [[model.neutral_seed]], [chunk])[0]
        neutral.update(zip(chunk, scores, strict=True))
    return np.array([[neutral[events] for events in choice.candidates] for choice in choices])
