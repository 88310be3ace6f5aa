"""One model's scores on every set, or the baselines', as its metrics and predictions."""

from typing import Any

from eventlm.evaluation.predictions import gather_sets
from eventlm.files import write_json
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {"sets": params.evaluate.set_names}


def run(params: Params, name: str) -> None:
    sets = {each: paths.scores(name, each) for each in params.evaluate.set_names}
    metrics = gather_sets(sets, paths.predictions(name), paths.details(name))
    write_json(paths.METRICS / f"{name}.json", metrics if name == "baselines" else metrics[name])
