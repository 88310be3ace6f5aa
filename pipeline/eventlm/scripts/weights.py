"""The numbers that `python -m benchmarks.fit` fits against labels, and writes to weights.json."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

FILE = Path(__file__).with_suffix(".json")
Model = dict[str, float]  # a logistic regression: each feature's weight, and the "bias"


class Weights(NamedTuple):
    tells_seed: Model  # whether a document tells a seed
    same_mention: Model  # whether two mentions tell one step
    same_step: Model  # whether two sets of mentions do
    in_order: Model  # whether two events happened in the order in which they are told
    # Thresholds, each chosen from a grid. These are on the first three models' probabilities:
    min_tells_seed: float
    min_match: float  # to go to an example's step
    min_merge: float
    min_coreference: float  # the share of documents that have one entity in two places of a role
    max_steps: int


def log_odds(model: Model, features: Any) -> np.ndarray:
    """`features` is a named tuple of arrays."""
    terms = (model[name] * value for name, value in features._asdict().items())
    return np.asarray(sum(terms, model["bias"]))


def probability(model: Model, features: Any) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds(model, features)))


WEIGHTS = Weights(**json.loads(FILE.read_bytes()))
