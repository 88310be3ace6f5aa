"""Where dvc.yaml keeps things."""

import os
from pathlib import Path

PARAMS = Path("params.yaml")
DATA = Path("data")
METRICS = Path("metrics")
MODELS = Path("models")
STUDIES = Path("studies")
REPORTS = Path("reports")
PLUGINS = Path("pipeline/plugins.py")
CODE_RECORD = Path("pipeline/code.json")
OWN_PACKAGE = Path("pipeline/eventlm")  # in a checkout, and in a project of release 0.1

STAMPS = DATA / "stamps"
DOWNLOADS = DATA / "downloads"
MORE_INPUTS = DATA / "more"
HELDOUT = DATA / "heldout"
# What ingestion writes, in DATA or in a folder of HELDOUT.
MENTIONS, SENTENCES, COUNTS = "mentions.parquet", "sentences.parquet", "ingested.json"
EVENTS = DATA / "events.parquet"
SEQUENCES = DATA / "sequences"
TOKENS = DATA / "tokens"
VOCABULARY = DATA / "vocabulary" / "words.parquet"
EMBEDDINGS = DATA / "vocabulary" / "embeddings.npy"
EXAMPLES = DATA / "examples"
SCRIPTS = DATA / "scripts"
STATISTICS = DATA / "statistics"
EVALUATION = DATA / "evaluation"


def project_root() -> Path:
    """The nearest folder with a params.yaml, from the working directory up; else that directory."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / PARAMS).is_file()), here)


def split(name: str) -> Path:
    return SEQUENCES / f"{name}.parquet"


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


def schemas(name: str) -> Path:
    return DATA / "predictions" / f"{name}.json"


def details(name: str) -> Path:
    return DATA / "predictions" / f"{name}.csv"


def checkpoints() -> Path:
    """Outside DVC's outputs, which it deletes before a stage, and outside an experiment's copy."""
    return Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints"
