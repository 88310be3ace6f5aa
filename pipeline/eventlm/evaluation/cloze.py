"""A model's scores on the cloze tasks, under the papers' rule and under PMI."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from eventlm.evaluation.accuracy import Scores, padded
from eventlm.evaluation.tasks import TASKS, Choice, Events, reworded
from eventlm.models.base.event_model import EventModel
from eventlm.scoring import BATCH_SIZE, Sequences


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
    """(choices, candidates). Those of one shape go together, so nothing is padded for a model."""
    groups = defaultdict(list)
    for row, (prefix, candidates) in enumerate(choices):
        for length in dict.fromkeys(map(len, candidates)):
            columns = [n for n, events in enumerate(candidates) if len(events) == length]
            groups[len(prefix), len(columns), length].append((row, columns))
    scores = padded([0] * len(choice.candidates) for choice in choices)
    for group in groups.values():
        prefixes = [choices[row].prefix for row, _ in group]
        options = [[choices[row].candidates[n] for n in columns] for row, columns in group]
        rows, places = zip(*group, strict=True)
        scores[np.c_[list(rows)], places] = continuation_scores(
            model, prefixes, options, batch_size
        )
    return scores


def task_scores(
    model: EventModel, tasks: Mapping[str, Sequence[Choice]], batch_size: int = BATCH_SIZE
) -> Scores:
    scores = {}
    for task, choices in reworded(tasks, model.conventions.of_written).items():
        scores[task] = likelihoods(model, choices, batch_size)
        if TASKS[task].pmi:
            scores[f"{task}_pmi"] = scores[task] + _neutral_costs(model, choices, batch_size)
    return scores


def _neutral_costs(model: EventModel, choices: Sequence[Choice], batch_size: int) -> np.ndarray:
    # A candidate's neutral score is the same in every item that has it, so it is computed once.
    distinct = list(dict.fromkeys(events for choice in choices for events in choice.candidates))
    costs: dict[Events, float] = {}
    for start in range(0, len(distinct), batch_size):
        chunk = distinct[start : start + batch_size]
        scores = likelihoods(model, [Choice((model.neutral_seed,), chunk)], batch_size)[0]
        costs.update(zip(chunk, -scores, strict=True))
    return padded([costs[events] for events in choice.candidates] for choice in choices)
