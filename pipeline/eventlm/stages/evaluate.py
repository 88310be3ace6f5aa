"""One model's perplexity, cloze accuracy and schema analyses."""

from pathlib import Path

from eventlm.evaluation.accuracy import accuracies, predictions, write_predictions
from eventlm.evaluation.cloze import task_scores
from eventlm.evaluation.perplexity import BATCH_SIZE, perplexity
from eventlm.evaluation.schemas import analyse_schemas, seed_pairs
from eventlm.evaluation.tasks import tasks_of
from eventlm.files import write_json
from eventlm.generation.search import Searcher
from eventlm.model_folder import load_model
from eventlm.models.base.autoencoder import Autoencoder
from eventlm.models.base.event_model import EventModel
from eventlm.nn.devices import choose_device, keep_freed_memory, memory_advice
from eventlm.prepare.cloze import read_items
from eventlm.prepare.sequences import read_events
from eventlm.project import paths
from eventlm.project.params import Params


@memory_advice()
def run(params: Params, name: str) -> None:
    keep_freed_memory()
    settings, batch_size = params.evaluate, params.runtime.micro_batch_size or BATCH_SIZE
    model = load_model(paths.MODELS / name, choose_device(params.runtime.device))
    tables = {split: paths.split(split) for split in ("dev", "test")}
    tables |= {corpus: paths.heldout_sequences(corpus) for corpus in settings.corpora}
    metrics, frames = {}, []
    for set_name in settings.set_names:
        items = read_items(paths.cloze_items(set_name))[: settings.max_items]
        scores = task_scores(model, tasks_of(items, settings.extra_tasks), batch_size)
        frames.append(predictions(set_name, items, scores))
        metrics[set_name] = accuracies(scores)
        if table := tables.get(set_name):
            figures = _perplexities(model, table, settings.max_sequences, batch_size)
            metrics[set_name] = figures | metrics[set_name]
        print(f"{name} {set_name}:", ", ".join(f"{k} {v}" for k, v in metrics[set_name].items()))
    schemas, examples = (
        analyse_schemas(Searcher(model), seed_pairs(), settings.beam) if settings.beam else ({}, {})
    )
    write_predictions(paths.predictions(name), paths.details(name), {name: frames})
    write_json(paths.schemas(name), examples)
    write_json(paths.METRICS / f"{name}.json", metrics)
    write_json(paths.METRICS / "schemas" / f"{name}.json", schemas)


def _perplexities(
    model: EventModel, table: Path, limit: int | None, batch_size: int
) -> dict[str, float]:
    scores = perplexity(model, read_events(table, limit), batch_size)
    figures = {"perplexity": scores.generative}
    if isinstance(model, Autoencoder):
        figures["reconstruction_perplexity"] = scores.reconstruction
    return {key: round(value, 2) for key, value in {**figures, "oov_rate": scores.oov_rate}.items()}
