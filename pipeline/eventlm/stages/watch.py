"""A hash of one of the user's further inputs, for the stage that reads them all to depend on."""

from pathlib import Path

from eventlm.files import fingerprint, write_text
from eventlm.project import paths
from eventlm.project.params import Params


def run(params: Params, name: str, folder: str) -> None:
    sets = params.evaluate.cloze_files | params.evaluate.task_files
    inputs = params.corpus.more if Path(folder) == paths.MORE_INPUTS else sets
    write_text(Path(folder, f"{name}.txt"), fingerprint(Path(inputs[name])) + "\n")
