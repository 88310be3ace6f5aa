"""The untrained baselines, on every evaluation set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from eventlm.evaluation.accuracy import Scores, accuracies, predictions, write_predictions
from eventlm.evaluation.baselines import (
    RARITY_WEIGHT,
    overlap_scores,
    rarity_scores,
    training_centre,
    vector_scores,
)
from eventlm.evaluation.tasks import Choice, tasks_of
from eventlm.files import write_json
from eventlm.prepare.cloze import read_items
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.vocabulary import Vocabulary


def run(params: Params) -> None:
    metrics, frames = defaultdict[str, dict](dict), defaultdict(list)
    for set_name in params.evaluate.set_names:
        items = read_items(paths.cloze_items(set_name))[: params.evaluate.max_items]
        tasks = tasks_of(items, params.evaluate.extra_tasks)
        baselines = {
            "overlap": {task: overlap_scores(choices) for task, choices in tasks.items()},
            **vector_baselines(params, tasks),
        }
        for name, scores in baselines.items():
            metrics[name][set_name] = accuracies(scores)
            frames[name].append(predictions(set_name, items, scores))
    write_predictions(paths.predictions("baselines"), paths.details("baselines"), frames)
    write_json(paths.METRICS / "baselines.json", metrics)


def vector_baselines(params: Params, tasks: Mapping[str, Sequence[Choice]]) -> dict[str, Scores]:
    """None when the project uses no word vectors."""
    vocabulary = Vocabulary.load(paths.VOCABULARY)
    centre = training_centre(vocabulary, np.load(paths.EMBEDDINGS))
    if not centre.size:
        return {}
    cosines = vector_scores(tasks, Path(params.vectors.path), centre)
    lexical = {
        task: cosines[task] + RARITY_WEIGHT * rarity_scores(choices, vocabulary)
        for task, choices in tasks.items()
    }
    return {"vectors": cosines, "lexical": lexical}
