"""What the private oneDNN call is worth on this processor, against `torch.mm`."""

import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
import typer

from benchmarks.generated import ROOT, prepare, write_events
from benchmarks.measure import show
from eventlm.nn.devices import keep_freed_memory
from eventlm.nn.kernels import products
from eventlm.prepare.tokens import Tokens
from eventlm.project.params import load_params
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary

SEQUENCES = 30_000
# A params file, a model, and the steps that make one round.
CASES = [
    ("params.yaml", "rnnlm", 8),
    ("params.yaml", "haqae", 6),
    ("presets/paper.yaml", "haqae", 1),
]


def main(rounds: int = 7) -> None:
    keep_freed_memory()
    rows = [(f"{name}, {file}", _gain(file, name, steps, rounds)) for file, name, steps in CASES]
    title = f"oneDNN is {'on' if products._USES_ONEDNN else 'off'} here by default"
    show(title, ("model", "training speed with it, to without"), rows)


def _gain(file: str, name: str, steps: int, rounds: int) -> str:
    params = load_params(ROOT / file)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_events(folder / "events.parquet", SEQUENCES)
        prepare(folder, params, "none")
        vocabulary, settings = Vocabulary.load(folder / "words.parquet"), params.settings_of(name)
        examples = Examples(Tokens(folder), folder / "autoregressive.parquet", vocabulary)
        model = params.model_for(name).code(settings, vocabulary)
        stepper = Stepper(model, examples, params.train, params.runtime, Rank(torch.device("cpu")))
        batches = list(islice(examples.plan(settings.batch_size, 0), steps))

        def seconds(uses_onednn: bool) -> float:
            with patch.object(products, "_USES_ONEDNN", uses_onednn):
                start = time.perf_counter()
                for step, rows in enumerate(batches):
                    stepper(step, rows, settings.learning_rate)
                return time.perf_counter() - start

        # Both take the same batches in turn, so a slow moment falls on them alike.
        _warm_up, *ratios = (seconds(False) / seconds(True) for _ in range(rounds + 1))
    return f"{median(ratios):.2f}"


if __name__ == "__main__":
    typer.run(main)
