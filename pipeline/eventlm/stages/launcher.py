"""Checks params.yaml, then hands over to one stage."""

import inspect
import os
import sys
from importlib import import_module

from eventlm.errors import UserError, reporting_errors
from eventlm.jobs import exit_with_parent
from eventlm.project import paths
from eventlm.project.params import load_params

STAGES = """fetch vectors published ingest segment vocab statistics cloze heldout perturb train
    evaluate baselines results""".split()


def main(arguments: list[str], parent: int) -> None:
    if "DVC_STAGE" in os.environ:
        exit_with_parent(parent)
    with reporting_errors():
        if not arguments or arguments[0] not in STAGES:
            raise UserError(f"Name a stage, as dvc.yaml does: {', '.join(STAGES)}.")
        params = load_params(paths.PARAMS)
        run = import_module(f"eventlm.stages.{arguments[0]}").run
        try:
            inspect.signature(run).bind(params, *arguments[1:])
        except TypeError as error:
            raise UserError(f"{arguments[0]}: {error}. dvc.yaml shows each command.") from error
        try:
            run(params, *arguments[1:])
        except KeyboardInterrupt:
            sys.exit("Interrupted. Run the same command to go on.")
