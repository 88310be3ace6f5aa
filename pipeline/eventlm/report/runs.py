"""What the statistics and the report know of one trained model."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from eventlm.evaluation.questions import Questions

KIND, CONTROL, DENOISE = "perturb.kind", "train.originals_only", "perturb.autoencoder.denoise"
PERTURBING = ("perturb.", "perturbation.")  # keys that change nothing when the kind is none
SIZE = "train.max_sequences"
SEEDS = ("train.seed", "perturb.seed")


@dataclass(frozen=True)
class Run:
    model: str
    varied: dict[str, Any]
    sequences: int  # trained on, not counting perturbed copies
    metrics: dict[str, dict[str, float]]
    predictions: pd.DataFrame
    curve: pd.DataFrame
    schemas: dict[str, str]
    data: str  # a hash; runs with the same one were scored on the same items
    about: str = ""  # the model's definition
    seed: int = 0
    codebook_size: int | None = None
    schema_measures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Corpus:
    name: str
    documents: int = 0  # 0 when the run kept no counts
    words: int = 0
    sequences: dict[str, int] = field(default_factory=dict)  # by split


@dataclass(frozen=True)
class Reference:
    """What a run is shown against: the items, and the baselines' results on them."""

    items: dict[str, dict[str, Questions]]  # by set, then by task
    baselines: pd.DataFrame
    corpus: Corpus
    seed_pairs: int  # behind each schema measure


@dataclass(frozen=True)
class System:
    """Runs that differ only in their seeds."""

    name: str
    model: str
    settings: dict[str, Any]
    runs: list[Run]

    @property
    def name_at_any_size(self) -> str:
        return label(self.model, self.settings | {SIZE: None})

    def credits(self, rule: str, sets: Sequence[str]) -> np.ndarray:
        """(seeds, items)"""
        tables = (run.predictions for run in self.runs)
        return np.stack([t["credit"][(t["rule"] == rule) & t["set"].isin(sets)] for t in tables])


def systems_of(runs: Sequence[Run]) -> list[System]:
    groups = defaultdict(list)
    for run in runs:
        settings = {key: value for key, value in run.varied.items() if key not in SEEDS}
        groups[json.dumps([run.model, settings])].append(run)
    return [
        System(label(model, settings), model, settings, members)
        for key, members in groups.items()
        for model, settings in [json.loads(key)]
    ]


def label(model: str, settings: Mapping[str, Any]) -> str:
    """Such as "haqae, permute, seed 1". The usual value of a switch goes unsaid."""
    parts = [model]
    for key, value in settings.items():
        if key == KIND:
            parts += [value] if value != "none" else []
        elif key == CONTROL:
            parts += ["control"] if value else []
        elif key == DENOISE:
            parts += [] if value else ["not denoising"]
        elif key == SIZE:
            parts += [f"{value} sequences"] if value else []
        else:
            name = (
                key.rpartition(".")[2]
                if key == SEEDS[0] or (key.count(".") > 1 and not key.startswith("perturb."))
                else key
            )
            parts.append(f"{name} {value}")
    return ", ".join(parts)
