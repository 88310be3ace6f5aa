"""`eventlm evaluate` and `eventlm inc`."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from eventlm.api import load
from eventlm.commands.options import AsJson, Device
from eventlm.errors import UserError
from eventlm.project import paths

if TYPE_CHECKING:
    from eventlm.evaluation.accuracy import Scores
    from eventlm.evaluation.questions import Questions
    from eventlm.prepare.form import EventForm

SystemName = Annotated[
    str,
    typer.Argument(
        help="A model folder, or overlap, vectors, lexical, blind, adjacent or encoder."
    ),
]


class _System(NamedTuple):
    form: EventForm
    score: Callable[[dict[str, Questions]], Scores]


def evaluate(
    model: SystemName,
    file: Annotated[
        str, typer.Argument(help="A task file, or a published task: cmcnc, mcnc, proscript.")
    ],
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Score a multiple-choice task."""
    from eventlm.evaluation.accuracy import accuracies
    from eventlm.evaluation.benchmarks import BENCHMARKS
    from eventlm.evaluation.questions import FILE_TASK
    from eventlm.evaluation.task_files import read_task_file
    from eventlm.fetch.published import published_set
    from eventlm.project.params import project_parser

    system = _system(model, device)
    if file in BENCHMARKS and not Path(file).is_file():
        questions = BENCHMARKS[file](published_set(file), project_parser(), None)
    else:
        questions = read_task_file(Path(file), system.form, project_parser())
    tasks, choices = {FILE_TASK: replace(questions, pmi=True)}, questions.choices
    figures = {
        "items": len(choices),
        "unreadable": sum(not choice.is_readable for choice in choices),
        "chance": round(fmean(100 / len(choice.candidates) for choice in choices), 2),
    }
    _print(figures | accuracies(system.score(tasks)), as_json)


def inc(
    model: SystemName,
    file: Annotated[Path, typer.Argument(help="Cloze items in the published format.")],
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Score Inverse Narrative Cloze items."""
    from eventlm.evaluation.accuracy import accuracies
    from eventlm.evaluation.tasks import TASKS, inverse_cloze
    from eventlm.prepare.cloze import read_items

    items = read_items(file)
    tasks = {"inc": TASKS["inc"].asking(inverse_cloze(items))}
    scores = _system(model, device).score(tasks)
    _print({"items": len(items), **accuracies(scores)}, as_json)


def _system(name: str, device: str) -> _System:
    from eventlm.evaluation.baselines import BASELINES
    from eventlm.prepare.conventions import Conventions
    from eventlm.prepare.form import EventForm

    if name in BASELINES:
        sequences = paths.project_root() / paths.SEQUENCES
        form = Conventions.load(sequences).form if sequences.is_dir() else EventForm()
        return _System(form, partial(_baseline_scores, name))

    from eventlm.evaluation.cloze import task_scores

    network = load(name, device=device)._network
    return _System(network.conventions.form, partial(task_scores, network))


def _baseline_scores(name: str, tasks: dict[str, Questions]) -> Scores:
    from eventlm.stages.baselines import baseline_scores

    if not (scores := baseline_scores([name], tasks)):
        raise UserError("This project has no word vectors. Set vectors.name or vectors.path.")
    return scores[name]


def _print(figures: dict[str, float], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
        return
    width = max(8, *(len(key) + 1 for key in figures))
    for key, value in figures.items():
        print(f"{key:{width}}{value:{'.2f' if isinstance(value, float) else ''}}")
