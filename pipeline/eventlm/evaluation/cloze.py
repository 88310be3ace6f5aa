"""A model's scores on any questions, by likelihood (the papers' rule) and under PMI."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import torch

from eventlm.evaluation.accuracy import Scores, scores_of
from eventlm.evaluation.questions import Choice, Events, Questions, reworded
from eventlm.models.base.event_model import EventModel
from eventlm.scoring import BATCH_SIZE, Sequences, sequence_costs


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
) -> list[np.ndarray]:
    """Each candidate's log-probability. Those of one shape go together, so none is padded."""
    groups = defaultdict(list)
    for row, (prefix, candidates) in enumerate(choices):
        for length in dict.fromkeys(map(len, candidates)):
            columns = [n for n, events in enumerate(candidates) if len(events) == length]
            groups[len(prefix), len(columns), length].append((row, columns))
    scores = [np.zeros(len(choice.candidates)) for choice in choices]
    for (prefix_length, *_), group in groups.items():
        prefixes = [choices[row].prefix for row, _ in group]
        options = [[choices[row].candidates[n] for n in columns] for row, columns in group]
        if prefix_length:
            found = continuation_scores(model, prefixes, options, batch_size)
        else:
            nats = sequence_costs(model, list(chain(*options)), batch_size)
            found = -nats.sum(axis=1).reshape(len(group), -1)
        for (row, columns), values in zip(group, found, strict=True):
            scores[row][columns] = values
    return scores


def task_scores(
    model: EventModel, tasks: Mapping[str, Questions], batch_size: int = BATCH_SIZE
) -> Scores:
    scorer, scores = _Scorer(model, batch_size), {}
    for task, questions in tasks.items():
        choices = reworded(questions.choices, model.conventions.of_written)
        scores[task] = scores_of(choices, scorer.by_likelihood)
        if questions.pmi:
            scores[f"{task}_pmi"] = scores_of(choices, scorer.by_pmi)
    return scores


class _Scorer:
    """Keeps each candidate's score after each prefix, since rules and tasks share many."""

    def __init__(self, model: EventModel, batch_size: int) -> None:
        self._model, self._batch_size = model, batch_size
        self._known: dict[tuple[Events, Events], float] = {}

    def by_likelihood(self, choices: Sequence[Choice]) -> list[np.ndarray]:
        """Log-probabilities scaled to the shortest candidate's length, so that it has no edge."""
        self._compute(choices)
        lengths = (np.array(list(map(len, choice.candidates))) for choice in choices)
        return [self._row(*c) * (n.min() / n) for c, n in zip(choices, lengths, strict=True)]

    def by_pmi(self, choices: Sequence[Choice]) -> list[np.ndarray]:
        """A ratio of two probabilities of the same words needs no correction for length.

        With no prefix there is no ratio, and the likelihood stands.
        """
        neutral, size = (self._model.neutral_seed,), self._batch_size
        wanted = (events for prefix, candidates in choices if prefix for events in candidates)
        new = [events for events in dict.fromkeys(wanted) if (neutral, events) not in self._known]
        for start in range(0, len(new), size):
            self._compute([Choice(neutral, new[start : start + size])])
        return [
            self._row(prefix, candidates) - self._row(neutral, candidates) if prefix else plain
            for (prefix, candidates), plain in zip(
                choices, self.by_likelihood(choices), strict=True
            )
        ]

    def _compute(self, choices: Sequence[Choice]) -> None:
        new = [
            Choice(prefix, unknown)
            for prefix, candidates in choices
            if (unknown := [events for events in candidates if (prefix, events) not in self._known])
        ]
        rows = likelihoods(self._model, new, self._batch_size)
        for (prefix, candidates), row in zip(new, rows, strict=True):
            self._known |= zip(((prefix, events) for events in candidates), row, strict=True)

    def _row(self, prefix: Events, candidates: Sequence[Events]) -> np.ndarray:
        return np.array([self._known[prefix, events] for events in candidates])
