"""All of one model's evaluation at once, for a machine without DVC."""

from eventlm.project.params import Params
from eventlm.stages import gather, schemas, score, tasks


def run(params: Params, name: str) -> None:
    tasks.run(params)
    score.run(params, name, *params.evaluate.set_names)
    schemas.run(params, name)
    gather.run(params, name)
