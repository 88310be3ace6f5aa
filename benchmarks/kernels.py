"""What each of our kernels is worth on this processor, against PyTorch's own."""

import tempfile
import time
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
import typer

from benchmarks.generated import prepare, preset_params, write_events
from benchmarks.measure import show
from eventlm.nn import layers
from eventlm.nn.devices import keep_freed_memory
from eventlm.nn.kernels import products
from eventlm.prepare.tokens import Tokens
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary

SEQUENCES = 30_000
# A preset, a model, and the steps that make one round.
CASES = [("default", "rnnlm", 8), ("default", "haqae", 6), ("paper", "haqae", 1)]
# What turns each one off.
WITHOUT = {
    "GRU": patch.object(layers, "run_gru", torch.nn.GRU.forward),
    "dropout": patch.object(layers.Dropout, "forward", torch.nn.Dropout.forward),
}
if products._USES_ONEDNN:
    WITHOUT["oneDNN"] = patch.object(products, "_USES_ONEDNN", False)


def main(rounds: int = 7) -> None:
    keep_freed_memory()
    rows = [
        (f"{name}, {preset}", *_gains(preset, name, steps, rounds)) for preset, name, steps in CASES
    ]
    show("Training speed with each kernel, to that without", ("model", *WITHOUT), rows)


def _gains(preset: str, name: str, steps: int, rounds: int) -> list[str]:
    params = preset_params(preset)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_events(folder / "events.parquet", SEQUENCES)
        prepare(folder, params, "none")
        vocabulary, settings = Vocabulary.load(folder / "words.parquet"), params.settings_of(name)
        examples = Examples(Tokens(folder), folder / "autoregressive.parquet", vocabulary)
        model = params.model_for(name).code(settings, vocabulary)
        stepper = Stepper(model, examples, params.train, params.runtime, Rank(torch.device("cpu")))
        batches = list(islice(examples.plan(settings.batch_size, 0), steps))

        def seconds(without: AbstractContextManager) -> float:
            with without:
                start = time.perf_counter()
                for step, rows in enumerate(batches):
                    stepper(step, rows, settings.learning_rate)
                return time.perf_counter() - start

        # All take the same batches in turn, so a slow moment falls on them alike.
        cases = nullcontext(), *WITHOUT.values()
        times = np.array([list(map(seconds, cases)) for _ in range(rounds + 1)])[1:]
    return [f"{ratio:.2f}" for ratio in np.median(times[:, 1:] / times[:, :1], axis=0)]


if __name__ == "__main__":
    typer.run(main)
