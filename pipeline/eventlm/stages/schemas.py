"""One model's schemas, and how they depend on their seeds."""

from typing import Any

from eventlm.evaluation.schemas import SEED_PAIRS, analyse_schemas, example_schemas, seed_pairs
from eventlm.events import Event
from eventlm.files import write_json
from eventlm.generation.search import Searcher
from eventlm.generation.seeds import parse_events
from eventlm.generation.typical import typical_seeds
from eventlm.model_folder import load_model
from eventlm.nn.devices import choose_device, memory_advice
from eventlm.prepare.conventions import Conventions
from eventlm.project import paths
from eventlm.project.params import Params


def each(params: Params) -> list[str]:
    return params.models


def needs(params: Params, name: str) -> dict[str, Any]:
    settings = params.evaluate.model_dump(include={"beam", "seeds"})
    return {"model": params.model_for(name), **settings, "seed_pairs": SEED_PAIRS}


@memory_advice()
def run(params: Params, name: str) -> None:
    metrics: dict[str, float] = {}
    examples: dict[str, str] = {}
    if beam := params.evaluate.beam:
        params.model_for(name)  # loads its plugin
        model = load_model(paths.MODELS / name, choose_device(params.runtime.device))
        searcher = Searcher(model)
        metrics = analyse_schemas(searcher, seed_pairs(), beam)
        examples = example_schemas(searcher, _seeds(params.evaluate.seeds, model.conventions), beam)
    write_json(paths.schemas(name), examples)
    write_json(paths.METRICS / "schemas" / f"{name}.json", metrics)


def _seeds(typed: list[str], conventions: Conventions) -> dict[str, list[Event]]:
    """By the text that the report shows."""
    if typed:
        return {text: list(map(conventions.of_written, parse_events(text))) for text in typed}
    return {str(event): [event] for event in typical_seeds(paths.split("train"))}
