"""Segmentation through to the first training step, on a tenth of the papers' data and on all."""

import tempfile
from pathlib import Path

import torch
import typer

from benchmarks.generated import prepare, preset_params, write_events
from benchmarks.measure import in_fresh_process, show
from eventlm.models.haqae import Haqae
from eventlm.nn.devices import keep_freed_memory
from eventlm.prepare.tokens import Tokens
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary


def main(sequences: int = 7_100_000, kind: str = "dropout") -> None:
    rows, smaller = [], None
    for count in (sequences // 10, sequences):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            in_fresh_process(write_events, folder / "events.parquet", count)
            # Two processes, as under DVC, where training starts after the data stages have ended.
            runs = in_fresh_process(_prepare, folder, kind), in_fresh_process(_first_step, folder)
        each = sum(run.seconds for run in runs) / count
        smaller = smaller or each
        times = (f"{run.seconds:.1f}" for run in runs)
        peak = max(run.peak_megabytes for run in runs)
        rows.append(
            (f"{count:,}", *times, f"{each * 1e6:.1f}", f"{each / smaller:.2f}", f"{peak:,.0f}")
        )
    header = "sequences", "data, s", "first step, s", "µs a sequence", "to the smaller", "peak MB"
    show(f"Paper-size HAQAE, perturb.kind {kind}", header, rows)


def _prepare(folder: Path, kind: str) -> None:
    prepare(folder, preset_params("paper"), kind)


def _first_step(folder: Path) -> None:
    keep_freed_memory()
    params, vocabulary = preset_params("paper"), Vocabulary.load(folder / "words.parquet")
    model = Haqae(params.settings_of("haqae"), vocabulary)
    examples = Examples(Tokens(folder), folder / "autoencoder.parquet", vocabulary)
    stepper = Stepper(model, examples, params.train, params.runtime, Rank(torch.device("cpu")))
    stepper(0, next(examples.plan(model.settings.batch_size, 0)), model.settings.learning_rate)


if __name__ == "__main__":
    typer.run(main)
