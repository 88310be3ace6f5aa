"""What a run's models earned on each item, by the name that a user gives the run."""

import tempfile
from pathlib import Path

import pandas as pd
from dvc.repo import Repo
from dvc.scm import RevError, resolve_rev

from eventlm.errors import UserError
from eventlm.evaluation.accuracy import task_of
from eventlm.project import paths
from eventlm.project.params import load_params
from eventlm.project.runs import files_of, predictions_of, questions_of

WORKSPACE = "workspace"


def credits_of(run: str) -> pd.DataFrame:
    """A row for each model, set, rule and item, with the `key` of the item's content."""
    if not paths.PARAMS.is_file():
        raise UserError(f"There is no {paths.PARAMS} here. Run this in a project.")
    with files_of(_commit_of(run)) as read, tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch, paths.PARAMS)).write_bytes(read(paths.PARAMS))
        params = load_params(copy)
        if not params.models:
            raise UserError(f"{run} has no models, so it has nothing to compare.")
        table = pd.concat(predictions_of(read, name).assign(model=name) for name in params.models)
        keys = {
            (name, task): [choice.key for choice in questions.choices]
            for name in table["set"].unique()
            for task, questions in questions_of(read, params, name).items()
        }
    places = zip(table["set"], table["rule"].map(task_of), table["item"], strict=True)
    table["key"] = [keys[name, task][item] for name, task, item in places]
    return table[["model", "set", "rule", "key", "credit"]].reset_index(drop=True)


def _commit_of(run: str) -> str | None:
    if run == WORKSPACE:
        return None
    try:
        with Repo(".") as repository:
            return str(resolve_rev(repository.scm, run))
    except RevError as error:
        raise UserError(
            f'"{run}" is not an experiment, a git revision or `{WORKSPACE}` ({error}). '
            "`dvc exp list --all-commits` names the experiments."
        ) from error
