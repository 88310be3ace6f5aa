"""A run's results, from the workspace or from an experiment."""

import hashlib
import inspect
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from dvc.api import DVCFileSystem

from eventlm.errors import UserError
from eventlm.evaluation.questions import Questions, read_questions
from eventlm.evaluation.tasks import tasks_of
from eventlm.prepare.cloze import read_items
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.registry import Definition
from eventlm.report.runs import BROWSER_ITEMS, Corpus, Reference, Run

Read = Callable[[Path], bytes]


@contextmanager
def files_of(commit: str | None) -> Iterator[Read]:
    """An experiment's files, or with no commit the workspace's."""
    try:
        if commit is None:
            yield Path.read_bytes
        else:
            with closing(DVCFileSystem(".", rev=commit)) as files:
                yield lambda path: files.read_bytes(f"/{path.as_posix()}")
    except FileNotFoundError as error:
        advice = "Run `dvc repro` first."
        if commit:
            advice = (
                f"The results of {commit[:7]} are not in DVC's cache. Fetch them or run it again; "
                "if it is an experiment, `dvc exp remove` it first."
            )
        raise UserError(f"A result is missing ({error}). {advice}") from error


def read_run(read: Read, params: Params, model: str, varied: dict[str, Any]) -> Run:
    available = json.loads(read(paths.METRICS / "perturb.json"))["originals"]
    predictions = predictions_of(read, model)
    # Only the item browser reads scores, and all those of a large study would fill the memory.
    predictions["scores"] = predictions["scores"].where(predictions["item"] < BROWSER_ITEMS)
    return Run(
        model=params.model_for(model).name,
        varied=varied,
        sequences=min(params.train.max_sequences or available, available),
        metrics=json.loads(read(paths.METRICS / f"{model}.json")),
        predictions=predictions,
        curve=pd.read_csv(io.BytesIO(read(paths.METRICS / "curves" / f"{model}.csv"))),
        schemas=json.loads(read(paths.schemas(model))),
        data=hashlib.sha256(read(paths.details("baselines"))).hexdigest(),
        about=_about_model(params.model_for(model)),
        seed=params.train.seed,
        codebook_size=getattr(params.settings_of(model), "codes", None),
        schema_measures=_if_kept(read, paths.METRICS / "schemas" / f"{model}.json"),
    )


def read_reference(read: Read, params: Params) -> Reference:
    from eventlm.evaluation.schemas import seed_pairs  # imports PyTorch

    items = {name: questions_of(read, params, name) for name in params.evaluate.set_names}
    baselines = predictions_of(read, "baselines")
    return Reference(items, baselines, _corpus(read, params), len(seed_pairs()))


def questions_of(read: Read, params: Params, set_name: str) -> dict[str, Questions]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, set_name)
        try:
            copy.write_bytes(read(paths.questions(set_name)))
        except FileNotFoundError:  # release 0.1 stored only the cloze items
            copy.write_bytes(read(paths.cloze_items(set_name)))
            items = read_items(copy)[: params.evaluate.max_items]
            return tasks_of(items, params.chosen_tasks(), {})
        return read_questions(copy)


def predictions_of(read: Read, name: str) -> pd.DataFrame:
    columns = ["system", "set", "item", "shares_word", "rule", "credit", "scores"]
    table = pd.read_parquet(io.BytesIO(read(paths.predictions(name))), columns=columns)
    table["chance"] = 100 / table["scores"].map(len)
    return table


def _about_model(definition: Definition) -> str:
    """A built-in model has a file to itself, so the first line of that file's docstring serves."""
    if definition.about or not definition.is_built_in:
        return definition.about
    return (inspect.getmodule(definition.code).__doc__ or "").partition("\n")[0]


def _corpus(read: Read, params: Params) -> Corpus:
    # Never a whole address or path, which may hold a password or a user's name.
    name = Path(params.corpus.path).name
    if Path(params.corpus.path) == paths.DOWNLOADS / "corpus":
        name = "a download" if params.corpus.url else str(params.corpus.name)
    counts = _if_kept(read, paths.METRICS / "data.json")
    splits = _if_kept(read, paths.METRICS / "sequences.json")
    return Corpus(
        " + ".join([name, *params.corpus.more]),
        counts.get("documents", {}).get("kept", 0),
        counts.get("words", 0),
        {split: splits[split]["sequences"] for split in ("train", "dev", "test") if splits},
    )


def _if_kept(read: Read, path: Path) -> dict[str, Any]:
    """Figures that a report can do without, as it must when the stages ran on another machine."""
    try:
        return json.loads(read(path))
    except FileNotFoundError:
        return {}
