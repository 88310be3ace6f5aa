"""Paper-size HAQAE: training and cloze scoring, against plain PyTorch and the matmul rate."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
import typer

from benchmarks.generated import prepare, preset_params, write_events
from benchmarks.measure import Measured, in_fresh_process, show
from benchmarks.plain import plain_cloze_scores, plain_loss
from benchmarks.rates import CLOZE_ITEMS, Rate, rate
from eventlm.evaluation.cloze import likelihoods
from eventlm.evaluation.tasks import inverse_cloze
from eventlm.models.haqae import Haqae
from eventlm.nn.devices import choose_device, has_bf16, keep_freed_memory
from eventlm.nn.kernels.products import product
from eventlm.prepare.cloze import make_items
from eventlm.prepare.tokens import Tokens
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper
from eventlm.vocabulary import Vocabulary

FLOP_A_TOKEN, FLOP_AN_ITEM = 185e6, 8.4e9  # of the paper's mathematics, done directly
SEQUENCES = 100_000


class Case(NamedTuple):
    name: str
    output: str = "full"
    batch_size: int = 32
    precision: str = "fp32"
    compile: bool = False


PLAIN, EXACT = Case("plain PyTorch"), Case("exact")
CPU_CASES = [PLAIN, EXACT, Case("fast", "adaptive", 128)]
BF16_CASES = [Case("exact, bf16", precision="bf16"), Case("fast, bf16", "adaptive", 128, "bf16")]
GPU_CASES = [
    Case("exact, bf16, compiled", "full", 32, "bf16", True),
    Case("exact, bf16, compiled", "full", 1024, "bf16", True),
    Case("fast, bf16, compiled", "adaptive", 1024, "bf16", True),
]


def main(
    device: str = "auto",
    seconds: Annotated[float, typer.Option(help="How long each case runs.")] = 20,
) -> None:
    where = choose_device(device)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        in_fresh_process(_prepare, folder)
        readings = [in_fresh_process(_matmul_rates, where).result]
        cases = CPU_CASES + BF16_CASES * has_bf16(where) + GPU_CASES * (where.type == "cuda")
        trained = {c: in_fresh_process(_train, c, folder, where, seconds) for c in cases}
        readings.append(in_fresh_process(_matmul_rates, where).result)
        scored = {c: in_fresh_process(_score, c, folder, where, seconds) for c in CPU_CASES}
        readings.append(in_fresh_process(_matmul_rates, where).result)
    # The best reading, because one slow moment would flatter every share.
    rates = np.max(readings, axis=0).tolist()
    print(f"fp32 matmul on {where}: torch.mm {rates[0] / 1e9:,.0f} GFLOP/s, ", end="")
    print(f"our kernel {rates[1] / 1e9:,.0f} GFLOP/s; bf16 in hardware: {has_bf16(where)}")
    _report("Training", "tokens/s", trained, FLOP_A_TOKEN, rates)
    _report("Inverse Narrative Cloze", "items/s", scored, FLOP_AN_ITEM, rates)


def _report(
    title: str, unit: str, runs: dict[Case, Measured], flop: float, rates: list[float]
) -> None:
    plain, exact = (runs[case].result[0] for case in (PLAIN, EXACT))
    rows = []
    for case, ((speed, on_gpu), _, memory) in runs.items():
        # The fast path skips most of the counted work, and the rates are for fp32.
        is_comparable = case.output == "full" and case.precision == "fp32"
        shares = [f"{speed * flop / best:.0%}" if is_comparable else "" for best in rates]
        ratios = f"{speed / plain:.2f}", f"{speed / exact:.2f}"
        name = f"{case.name}, batch {case.batch_size}" if title == "Training" else case.name
        rows.append((name, f"{speed:,.1f}", *shares, *ratios, f"{on_gpu or memory:,.0f}"))
    show(
        title,
        ("case", unit, "of torch.mm", "of our kernel", "to plain", "to exact", "peak MB"),
        rows,
    )


def _prepare(folder: Path) -> None:
    write_events(folder / "events.parquet", SEQUENCES)
    prepare(folder, preset_params("paper"), "none")


def _matmul_rates(device: torch.device) -> list[float]:
    square = torch.randn(2048, 2048, device=device)

    def products(multiply: Callable) -> Iterator[float]:
        while True:
            multiply(square, square.T)
            yield 2 * len(square) ** 3

    keep_freed_memory()
    return [rate(products(multiply), device, 3).speed for multiply in (torch.mm, product)]


def _model(case: Case, folder: Path, device: torch.device) -> Haqae:
    keep_freed_memory()  # for the plain case too, so that the ratios are of the code alone
    changes = {"output": case.output, "batch_size": case.batch_size}
    torch.manual_seed(0)
    settings = preset_params("paper").settings_of("haqae").model_copy(update=changes)
    return Haqae(settings, Vocabulary.load(folder / "words.parquet")).to(device)


def _train(case: Case, folder: Path, device: torch.device, seconds: float) -> Rate:
    model, params = _model(case, folder, device), preset_params("paper")
    examples = Examples(Tokens(folder), folder / "autoencoder.parquet", model.vocabulary)

    def plain_steps() -> Iterator[int]:
        optimizer = torch.optim.Adam(model.parameters(), model.settings.learning_rate)
        order = iter(np.random.default_rng(0).permutation(len(examples))[:, None])
        while rows := list(islice(order, case.batch_size)):
            batch = [model.tokens(examples.batch(row, device).target)[0, 1:-1] for row in rows]
            plain_loss(model, batch).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), model.settings.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
            yield sum(map(len, batch))

    def our_steps() -> Iterator[int]:
        settings = params.train.model_copy(update={"precision": case.precision})
        runtime = params.runtime.model_copy(update={"compile": case.compile})
        stepper = Stepper(model, examples, settings, runtime, Rank(device))
        for step, rows in enumerate(examples.plan(case.batch_size, 0)):
            stepper(step, rows, model.settings.learning_rate)
            yield examples.token_count(rows)

    return rate(plain_steps() if case == PLAIN else our_steps(), device, seconds)


def _score(case: Case, folder: Path, device: torch.device, seconds: float) -> Rate:
    model = _model(case, folder, device).eval()
    items = make_items(folder / "dev.parquet", preset_params("paper").cloze)[:CLOZE_ITEMS]

    def rounds() -> Iterator[int]:
        while case != PLAIN:
            yield len(likelihoods(model, inverse_cloze(items)))
        while True:
            batch = model.continuations_of([[items[0].seed]], [items[0].candidates])
            candidates = list(model.tokens(batch.target)[0, :, 1:-1])
            plain_cloze_scores(model, model.tokens(batch.source)[0, 1:], candidates).tolist()
            yield 1

    return rate(rounds(), device, seconds / 2)


if __name__ == "__main__":
    typer.run(main)
