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
    data: str  # a hash; runs with the same one were scored on the same items
    about: str = ""  # the model's definition
    seed: int = 0
    codebook_size: int | None = None
    schema_measures: dict[str, float] = field(default_factory=dict)
    schemas: dict[str, str] = field(default_factory=dict)  # by their seeds
    decoding: str = ""  # of those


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
        return np.stack([credits_in(run.predictions, rule, sets) for run in self.runs])


def credits_in(predictions: pd.DataFrame, rule: str, sets: Sequence[str]) -> pd.Series:
    return predictions["credit"][(predictions["rule"] == rule) & predictions["set"].isin(sets)]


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
    """Such as "haqae, permute, hidden size 512". The usual value of a switch goes unsaid."""
    parts = [model]
    kind = settings.get(KIND, "none")
    if kind != "none":
        parts.append(f"{kind} control" if settings.get(CONTROL) else kind)
    for key, value in settings.items():
        name = _in_words(key)
        if key == DENOISE:
            parts += [] if value else ["not denoising"]
        elif key == SIZE:
            parts += [f"{value} sequences"] if value else []
        elif key in (KIND, CONTROL):
            continue
        elif value is None or value is False or value == []:
            parts.append(f"no {name}")
        else:
            values = value if isinstance(value, list) else [value]
            parts.append(name if value is True else f"{name} {'+'.join(map(str, values))}")
    return ", ".join(parts)


def _in_words(key: str) -> str:
    """Without its section, where that is clear from the model's or perturbation's name."""
    section, *rest = key.split(".")
    words = rest[1:] if section in ("model", "perturbation") else rest
    if section not in ("model", "perturbation", "train"):
        words = [section, *rest]
    return " ".join(words).replace("_", " ")
