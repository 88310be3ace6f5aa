"""What each hand-written kernel is worth: training speed with it, against PyTorch's own."""

import tempfile
import time
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
import typer
from torch import nn

from benchmarks.generated import ROOT, prepare, write_events
from benchmarks.measure import show
from eventlm.models.registry import model_class
from eventlm.nn.devices import keep_freed_memory
from eventlm.nn.kernels import layers, products
from eventlm.prepare.tokens import Tokens
from eventlm.project.params import load_params
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary

SEQUENCES = 30_000
WITHOUT = {
    "GRU": patch.object(layers.Gru, "forward", nn.GRU.forward),
    "dropout": patch.object(layers.Dropout, "forward", nn.Dropout.forward),
    "oneDNN": patch.object(products, "_USES_ONEDNN", False),
}
# A params file, a model, and the steps that make one round.
CASES = [
    ("params.yaml", "rnnlm", 8),
    ("params.yaml", "haqae", 6),
    ("presets/paper.yaml", "haqae", 1),
]


def main(rounds: int = 7) -> None:
    keep_freed_memory()
    rows = [(f"{name}, {file}", *_gains(file, name, steps, rounds)) for file, name, steps in CASES]
    show("Speed with each kernel, to speed without it", ("model", *WITHOUT), rows)


def _gains(file: str, name: str, steps: int, rounds: int) -> list[str]:
    params = load_params(ROOT / file)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_events(folder / "events.parquet", SEQUENCES)
        prepare(folder, params, "none")
        vocabulary, settings = Vocabulary.load(folder / "words.parquet"), params.settings_of(name)
        examples = Examples(Tokens(folder), folder / "autoregressive.parquet", vocabulary)
        model = model_class(name)(settings, vocabulary)
        stepper = Stepper(model, examples, params.train, params.runtime, Rank(torch.device("cpu")))
        batches = list(islice(examples.plan(settings.batch_size, 0), steps))

        def seconds(without: str | None) -> float:
            with WITHOUT.get(without, nullcontext()):
                start = time.perf_counter()
                for step, rows in enumerate(batches):
                    stepper(step, rows, settings.learning_rate)
                return time.perf_counter() - start

        # Every case takes the same batches in turn, so a slow moment falls on all alike.
        _warm_up, *timed = ({k: seconds(k) for k in (None, *WITHOUT)} for _ in range(rounds + 1))
    return [f"{median(each[k] / each[None] for each in timed):.2f}" for k in WITHOUT]


if __name__ == "__main__":
    typer.run(main)
