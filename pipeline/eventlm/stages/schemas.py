"""One model's schemas, and how they depend on their seeds."""

from typing import Any

from eventlm.evaluation.schemas import SEED_PAIRS, analyse_schemas, seed_pairs
from eventlm.files import write_json
from eventlm.generation.search import Searcher
from eventlm.model_folder import load_model
from eventlm.nn.devices import choose_device, memory_advice
from eventlm.project import paths
from eventlm.project.params import Params


def each(params: Params) -> list[str]:
    return params.models


def needs(params: Params, name: str) -> dict[str, Any]:
    return {"model": params.model_for(name), "beam": params.evaluate.beam, "seeds": SEED_PAIRS}


@memory_advice()
def run(params: Params, name: str) -> None:
    metrics: dict[str, float] = {}
    examples: dict[str, str] = {}
    if params.evaluate.beam:
        params.model_for(name)  # loads its plugin
        model = load_model(paths.MODELS / name, choose_device(params.runtime.device))
        metrics, examples = analyse_schemas(Searcher(model), seed_pairs(), params.evaluate.beam)
    write_json(paths.schemas(name), examples)
    write_json(paths.METRICS / "schemas" / f"{name}.json", metrics)
