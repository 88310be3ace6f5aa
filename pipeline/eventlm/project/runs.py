"""A run's results, from the workspace or from an experiment, labelled by what made them."""

import hashlib
import inspect
import io
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from eventlm.errors import UserError
from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.questions import Questions, read_questions
from eventlm.evaluation.tasks import tasks_of
from eventlm.prepare.cloze import read_items
from eventlm.project import paths
from eventlm.project.lock import RecordedRun
from eventlm.project.params import Params
from eventlm.project.plugins import load_plugins
from eventlm.registry import Definition
from eventlm.report.runs import Corpus, Reference, Run


class Figures(NamedTuple):
    steps: int  # of training
    metrics: dict[str, dict[str, float]]  # by set


def params_behind(run: RecordedRun, models: Sequence[str], *stages: str) -> Params:
    """The settings that made these models' results, and these other stages'."""
    load_plugins()  # whose definitions describe a run in the report
    return run.params(*(f"{s}@{model}" for model in models for s in ("train", "evaluate")), *stages)


def read_run(run: RecordedRun, params: Params, model: str, varied: dict[str, Any]) -> Run:
    available = _figures(run, paths.METRICS / "perturb.json")["originals"]
    predictions = _predictions(run, model)
    return Run(
        model=params.model_for(model).name,
        varied=varied,
        sequences=min(params.train.max_sequences or available, available),
        metrics=_figures(run, paths.METRICS / f"{model}.json"),
        predictions=predictions,
        curve=_curve(run, model),
        data=hashlib.sha256(run.read(paths.details("baselines"))).hexdigest(),
        about=_about_model(params.model_for(model)),
        seed=params.train.seed,
        codebook_size=getattr(params.settings_of(model), "codes", None),
        schema_measures=_figures(run, paths.METRICS / "schemas" / f"{model}.json"),
    )


def read_reference(run: RecordedRun, params: Params) -> Reference:
    from eventlm.evaluation.schemas import seed_pairs  # imports PyTorch

    counts = _figures(run, paths.DATA / paths.COUNTS)
    splits = _figures(run, paths.STATISTICS / "sequences.json")
    corpus = Corpus(
        params.corpus.title,
        counts.get("documents", {}).get("kept", 0),
        counts.get("words", 0),
        {split: splits[split]["sequences"] for split in ("train", "dev", "test") if splits},
    )
    items = {name: _questions(run, params, name) for name in params.evaluate.set_names}
    return Reference(items, _predictions(run, "baselines"), corpus, len(seed_pairs()))


def credits_of(run: RecordedRun) -> pd.DataFrame:
    """A row for each model, set, rule and item, with the `key` of the item's content."""
    if not (models := run.written_params.get("models")):
        raise UserError(f"{run.name} has no models, so it has nothing to compare.")
    params = params_behind(run, models)
    table = pd.concat(_predictions(run, name).assign(model=name) for name in models)
    if table.empty:
        raise UserError(f"{run.name} has no task items. `dvc metrics diff` compares perplexities.")
    keys = {
        (name, task): [choice.key for choice in questions.choices]
        for name in table["set"].unique()
        for task, questions in _questions(run, params, name).items()
    }
    places = zip(table["set"], table["rule"].map(task_of), table["item"], strict=True)
    table["key"] = [keys[name, task][item] for name, task, item in places]
    return table[["model", "set", "rule", "key", "credit"]].reset_index(drop=True)


def figures_of(run: RecordedRun) -> dict[str, Figures]:
    """By model."""
    return {
        name: Figures(
            int(_curve(run, name)["step"].max()), _figures(run, paths.METRICS / f"{name}.json")
        )
        for name in run.written_params["models"]
    }


def _curve(run: RecordedRun, model: str) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(run.read(paths.METRICS / "curves" / f"{model}.csv")))


def _questions(run: RecordedRun, params: Params, set_name: str) -> dict[str, Questions]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, set_name)
        if {"tasks", "tasks_own"} & run.stages.keys():
            copy.write_bytes(run.read(paths.questions(set_name)))
            return read_questions(copy)
        copy.write_bytes(run.read(paths.cloze_items(set_name)))  # all that release 0.1 stored
        return tasks_of(read_items(copy)[: params.evaluate.max_items], params.chosen_tasks(), {})


def _predictions(run: RecordedRun, name: str) -> pd.DataFrame:
    columns = ["system", "set", "item", "rule", "credit", "scores"]
    table = pd.read_parquet(io.BytesIO(run.read(paths.predictions(name))), columns=columns)
    table["chance"] = 100 / table["scores"].map(len)
    return table


def _figures(run: RecordedRun, path: Path) -> dict[str, Any]:
    """Nothing, for a file that the run's release did not write."""
    return json.loads(run.read(path)) if run.has(path) else {}


def _about_model(definition: Definition) -> str:
    """A built-in model has a file to itself, so the first line of that file's docstring serves."""
    if definition.about or not definition.is_built_in:
        return definition.about
    return (inspect.getmodule(definition.code).__doc__ or "").partition("\n")[0]
