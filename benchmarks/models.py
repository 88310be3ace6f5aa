"""Every model's training and scoring speed on one device, with the settings of params.yaml.

It reads the project's data, so run `dvc repro perturb tasks` first.
"""

from collections.abc import Iterator
from typing import Annotated

import torch
import typer

from benchmarks.measure import show
from benchmarks.rates import CLOZE_ITEMS, rate
from eventlm.evaluation.cloze import likelihoods
from eventlm.evaluation.questions import read_questions
from eventlm.models.registry import MODELS
from eventlm.nn.devices import choose_device, keep_freed_memory
from eventlm.prepare.tokens import Tokens
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.stages.train import new_model
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper


def main(
    names: Annotated[list[str] | None, typer.Argument(help="All models, if none.")] = None,
    device: str = "auto",
    seconds: Annotated[float, typer.Option(help="How long each model trains.")] = 10,
) -> None:
    keep_freed_memory()
    params, where = load_params(paths.PARAMS), choose_device(device)
    rows = [_measure(params, name, where, seconds) for name in names or MODELS]
    header = "model", "batch", "ms a step", "sequences/s", "cloze items/s", "GPU's peak MB"
    show(f"On {where}, with train.precision {params.train.precision}", header, rows)


def _measure(params: Params, name: str, device: torch.device, seconds: float) -> list[str]:
    model = new_model(params, name).to(device)
    settings = model.settings
    table = paths.EXAMPLES / f"{model.family}.parquet"
    examples = Examples(Tokens(paths.TOKENS), table, model.vocabulary)
    items = read_questions(paths.questions("dev"))["inc"].choices[:CLOZE_ITEMS]

    def steps() -> Iterator[int]:
        stepper = Stepper(model, examples, params.train, params.runtime, Rank(device))
        for step, rows in enumerate(examples.plan(settings.batch_size, 0)):
            stepper(step, rows, settings.learning_rate)
            yield len(rows)

    def rounds() -> Iterator[int]:
        while True:
            yield len(likelihoods(model.eval(), items))

    trained, scored = rate(steps(), device, seconds), rate(rounds(), device, seconds / 2, 2)
    step = 1000 * settings.batch_size / trained.speed
    figures = settings.batch_size, step, trained.speed, scored.speed, trained.gpu_megabytes
    return [name, *(f"{figure:,.0f}" for figure in figures)]


if __name__ == "__main__":
    typer.run(main)
