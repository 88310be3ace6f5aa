"""Reads params.yaml, then hands over to one stage."""

import gc
import inspect
import os
import sys
from pathlib import Path
from types import ModuleType

from eventlm.errors import UserError, reporting_errors
from eventlm.jobs import exit_with_parent, share_cores, start_quickly
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.project.stamps import stamp_of, stamp_path
from eventlm.project.template import mismatch
from eventlm.stages.check import STAGES, stage_named


def main(arguments: list[str], parent: int) -> None:
    usual = gc.get_threshold()
    start_quickly()
    share_cores()
    is_under_dvc, is_a_rank = "DVC_STAGE" in os.environ, "TORCHELASTIC_RUN_ID" in os.environ
    if is_under_dvc or is_a_rank:
        exit_with_parent(parent)
    with reporting_errors():
        if problem := mismatch(Path()):
            raise UserError(problem)
        if not arguments or arguments[0] not in STAGES:
            raise UserError(f"Name a stage, as dvc.yaml does: {', '.join(STAGES)}.")
        name, *rest = arguments
        params, stage = load_params(paths.PARAMS), stage_named(name)
        try:
            inspect.signature(stage.run).bind(params, *rest)
        except TypeError as error:
            raise UserError(f"{name}: {error}. dvc.yaml shows each command.") from error
        if is_under_dvc and not is_a_rank:
            _check_stamp(stage, params, rest)
        if name != "check":  # whose work is importing. Elsewhere garbage may hold tensors.
            gc.set_threshold(*usual)
        try:
            stage.run(params, *rest)
        except KeyboardInterrupt:
            sys.exit("Interrupted. Run the same command to go on.")


def _check_stamp(stage: ModuleType, params: Params, arguments: list[str]) -> None:
    """DVC would file the outputs under the old stamp, and later restore them for it."""
    path = stamp_path(stage, *arguments)
    if path.exists() and path.read_text(encoding="utf-8") != stamp_of(stage, params, *arguments):
        raise UserError(
            "This stage's code or pretrained model has changed since the stage `check` ran. Run "
            "`dvc repro check`, then the same command again."
        )
