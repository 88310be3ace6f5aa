"""One model's perplexity and accuracy on some evaluation sets."""

from pathlib import Path
from typing import Any

from eventlm.evaluation.accuracy import accuracies
from eventlm.evaluation.cloze import task_scores
from eventlm.evaluation.perplexity import perplexity
from eventlm.evaluation.predictions import write_set
from eventlm.evaluation.questions import read_questions
from eventlm.model_folder import load_model
from eventlm.models.base.event_model import EventModel
from eventlm.nn.devices import choose_device, keep_freed_memory, memory_advice
from eventlm.prepare.sequences import read_events
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.scoring import BATCH_SIZE


def each(params: Params) -> list[str]:
    return params.models


def needs(params: Params, name: str) -> dict[str, Any]:
    return {"model": params.model_for(name), "max_sequences": params.evaluate.max_sequences}


@memory_advice()
def run(params: Params, name: str, *sets: str) -> None:
    keep_freed_memory()
    settings, batch_size = params.evaluate, params.runtime.micro_batch_size or BATCH_SIZE
    params.model_for(name)  # loads its plugin
    model = load_model(paths.MODELS / name, choose_device(params.runtime.device))
    tables = {split: paths.split(split) for split in ("dev", "test")}
    tables |= {corpus: paths.heldout_sequences(corpus) for corpus in settings.corpora}
    for set_name in sets:
        tasks = read_questions(paths.questions(set_name))
        scores = task_scores(model, tasks, batch_size)
        figures = accuracies(scores, tasks)
        if table := tables.get(set_name):
            figures = _perplexities(model, table, settings.max_sequences, batch_size) | figures
        print(f"{name} {set_name}:", ", ".join(f"{k} {v}" for k, v in figures.items()))
        write_set(paths.scores(name, set_name), set_name, tasks, {name: scores}, {name: figures})


def _perplexities(
    model: EventModel, table: Path, limit: int | None, batch_size: int
) -> dict[str, float]:
    scores = perplexity(model, read_events(table, limit), batch_size)
    figures = {"perplexity": scores.generative}
    if model.family == "autoencoder":
        figures["reconstruction_perplexity"] = scores.reconstruction
    return {key: round(value, 2) for key, value in {**figures, "oov_rate": scores.oov_rate}.items()}
