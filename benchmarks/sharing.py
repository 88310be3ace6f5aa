"""The default HAQAE's training step, alone and beside busy processes. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import typer

from benchmarks.generated import prepare, write_events
from benchmarks.measure import in_fresh_process, show
from eventlm.jobs import share_cores
from eventlm.project.params import Params

WARM_UP = 3  # steps


def main(
    steps: int = 16,
    busy: Annotated[int, typer.Option(help="How many processes compete for the cores.")] = 1,
) -> None:
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OMP_WAIT_POLICY", "GOMP_SPINCOUNT"):
        os.environ.pop(name, None)
    with patch.dict(os.environ):
        share_cores()
        ours = dict(os.environ)
    cases = {
        "one thread": {"OMP_NUM_THREADS": "1"},
        "all, as eventlm sets them": ours,
        "all, as PyTorch sets them": {},
    }
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        write_events(Path(scratch, "events.parquet"), 20_000)
        prepare(Path(scratch), Params(), "none")
        for name, environment in cases.items():
            with patch.dict(os.environ, environment):
                seconds[name] = in_fresh_process(_timings, Path(scratch), steps, busy).result
    unit = seconds["one thread"][0]
    show(
        f"Time of {steps} steps, where one thread on the idle machine takes 1 ({unit:.1f} s)",
        ("threads", "idle", f"beside {busy} busy", "CPU time there"),
        [(name, *(f"{each / unit:.2f}" for each in own)) for name, own in seconds.items()],
    )


def _timings(folder: Path, steps: int, busy: int) -> tuple[float, float, float]:
    """Seconds when idle, seconds beside the busy processes, and seconds of CPU beside them."""
    # Imported only here, since OpenMP reads its settings when PyTorch is loaded.
    import torch

    from eventlm.models.haqae import Haqae
    from eventlm.nn.devices import keep_freed_memory
    from eventlm.prepare.tokens import Tokens
    from eventlm.training.batches import Examples
    from eventlm.training.ranks import Rank
    from eventlm.training.step import Stepper
    from eventlm.vocabulary import Vocabulary

    keep_freed_memory()
    params, vocabulary = Params(), Vocabulary.load(folder / "words.parquet")
    model = Haqae(params.settings_of("haqae"), vocabulary)
    examples = Examples(Tokens(folder), folder / "autoencoder.parquet", vocabulary)
    stepper = Stepper(model, examples, params.train, params.runtime, Rank(torch.device("cpu")))

    def timed(count: int) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        for step, rows in enumerate(islice(examples.plan(model.settings.batch_size, 0), count)):
            stepper(step, rows, model.settings.learning_rate)
        return time.perf_counter() - wall, time.process_time() - cpu

    timed(WARM_UP)
    idle, _ = timed(steps)
    with _busy_processes(busy):
        return idle, *timed(steps)


@contextmanager
def _busy_processes(count: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(process.kill)
        yield


if __name__ == "__main__":
    typer.run(main)
