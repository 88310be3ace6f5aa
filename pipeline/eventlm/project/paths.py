"""Where dvc.yaml keeps things."""

import json
import os
from pathlib import Path

from eventlm.errors import UserError

PARAMS = Path("params.yaml")
CORPORA = Path("corpora")
DATA = Path("data")
METRICS = Path("metrics")
MODELS = Path("models")
STUDIES = Path("studies")
REPORTS = Path("reports")
PRESETS = Path("presets")
PIPELINE = Path("dvc.yaml")
LAUNCHER = Path("pipeline/__main__.py")
PLUGINS = Path("pipeline/plugins.py")
CODE_RECORD = Path("pipeline/code.json")
OWN_PACKAGE = Path("pipeline/eventlm")  # in a clone of eventlm itself

CODE = DATA / "code"
DOWNLOADS = DATA / "downloads"
MORE_INPUTS = DATA / "more"
OWN_SETS = DATA / "sets"
# What ingestion writes, in DATA or in a folder of OWN_SETS.
MENTIONS, SENTENCES, COUNTS = "mentions.parquet", "sentences.parquet", "ingested.json"
DOCUMENTS = "documents.parquet"
EVENTS = DATA / "events.parquet"
SEQUENCES = DATA / "sequences"
TOKENS = DATA / "tokens"
VOCABULARY = DATA / "vocabulary" / "words.parquet"
EMBEDDINGS = DATA / "vocabulary" / "embeddings.npy"
EXAMPLES = DATA / "examples"
MEANINGS = DATA / "embeddings"  # of events and documents; EMBEDDINGS is of words
SCRIPTS = DATA / "scripts"
STATISTICS = DATA / "statistics"
EVALUATION = DATA / "evaluation"
SET_NAMES = EVALUATION / "sets.json"
# What made the data, for the model's card.
CORPUS_NAME, PERTURBATION = SEQUENCES / "corpus.json", EXAMPLES / "perturbation.json"


def project_root(start: Path | None = None) -> Path:
    """The nearest folder with a params.yaml, from `start` (or here) up; else that folder."""
    here = start or Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / PARAMS).is_file()), here)


def enter_project() -> None:
    """For a command that takes no paths of its own, so that it works from a subfolder."""
    os.chdir(project_root())
    if not PARAMS.is_file():
        raise UserError(f"There is no {PARAMS} here. Run this in a project (see `eventlm init`).")


def split(name: str) -> Path:
    return SEQUENCES / f"{name}.parquet"


def set_names() -> list[str]:
    """The evaluation sets that the stage `tasks` made."""
    if not SET_NAMES.is_file():
        raise UserError(f"{SET_NAMES} does not exist. Run `dvc repro tasks` to build it.")
    return json.loads(SET_NAMES.read_bytes())


def cloze_items(name: str) -> Path:
    return EVALUATION / f"{name}.txt"


def questions(name: str) -> Path:
    return EVALUATION / f"{name}.parquet"


def heldout_sequences(name: str) -> Path:
    return EVALUATION / name / "sequences.parquet"


def scores(system: str, set_name: str) -> Path:
    return DATA / "scores" / system / f"{set_name}.parquet"


def predictions(name: str) -> Path:
    return DATA / "predictions" / f"{name}.parquet"


def details(name: str) -> Path:
    return DATA / "predictions" / f"{name}.csv"


def checkpoints() -> Path:
    """Outside DVC's outputs, which it deletes before a stage, and outside an experiment's copy."""
    return Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints"
