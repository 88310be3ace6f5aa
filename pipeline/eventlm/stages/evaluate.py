"""One model's perplexity and accuracy on every evaluation set, and its schema measures."""

import sys
from pathlib import Path
from typing import Any

import torch

from eventlm.evaluation.accuracy import accuracies
from eventlm.evaluation.cloze import task_scores
from eventlm.evaluation.perplexity import perplexity
from eventlm.evaluation.predictions import PREDICTIONS, gather_sets, origin_of, set_table
from eventlm.evaluation.questions import read_questions
from eventlm.evaluation.schemas import SEED_PAIRS, analyse_schemas, seed_pairs
from eventlm.files import fingerprint, write_json
from eventlm.generation.search import Searcher
from eventlm.model_folder import load_model
from eventlm.models.base.event_model import EventModel
from eventlm.nn.devices import choose_device, keep_freed_memory, memory_advice
from eventlm.prepare.sequences import read_events
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.project.stamps import stamp_of
from eventlm.scoring import BATCH_SIZE
from eventlm.tables import SPLITS, open_table, write_table


def each(params: Params) -> list[str]:
    return params.models


def watched(params: Params, name: str) -> dict[str, Any]:
    return {"model": params.model_for(name), "seed_pairs": SEED_PAIRS}


@memory_advice()
def run(params: Params, name: str) -> None:
    keep_freed_memory()
    stamp = stamp_of(sys.modules[__name__], params, name)  # which also loads the model's plugin
    model = load_model(paths.MODELS / name, choose_device(params.runtime.device))
    limit = params.evaluate.max_sequences
    scorer = fingerprint(stamp, paths.MODELS / name, f"{limit} {model.device} {torch.__version__}")
    sets = {each: paths.scores(name, each) for each in paths.set_names()}
    for set_name, path in sets.items():
        # A set's scores are kept outside DVC's outputs, so that a new set costs only its own.
        origin = fingerprint(scorer, paths.questions(set_name), _sequences(set_name))
        if origin_of(path) != origin:
            _score(params, model, name, set_name, origin)
    tables = {set_name: open_table(path, PREDICTIONS).read() for set_name, path in sets.items()}
    metrics = gather_sets(tables, paths.predictions(name), paths.details(name))
    write_json(paths.METRICS / f"{name}.json", metrics[name])
    beam = params.evaluate.beam
    measures = analyse_schemas(Searcher(model), seed_pairs(), beam) if beam else {}
    write_json(paths.METRICS / "schemas" / f"{name}.json", measures)


def _sequences(set_name: str) -> Path:
    """Only a set that was made from a corpus has this file."""
    return paths.split(set_name) if set_name in SPLITS[1:] else paths.heldout_sequences(set_name)


def _score(params: Params, model: EventModel, name: str, set_name: str, origin: str) -> None:
    batch_size = params.runtime.micro_batch_size or BATCH_SIZE
    tasks = read_questions(paths.questions(set_name))
    scores, figures = task_scores(model, tasks, batch_size), {}
    if (table := _sequences(set_name)).exists():
        found = perplexity(model, read_events(table, params.evaluate.max_sequences), batch_size)
        figures["perplexity"] = round(found.generative, 2)
        if model.family == "autoencoder":
            figures["reconstruction_perplexity"] = round(found.reconstruction, 2)
        figures["oov_rate"] = round(found.oov_rate, 2)
    figures |= accuracies(scores)
    print(f"{name} {set_name}:", ", ".join(f"{key} {value}" for key, value in figures.items()))
    scored = set_table(set_name, tasks, {name: scores}, {name: figures}, origin)
    write_table(paths.scores(name, set_name), scored)
