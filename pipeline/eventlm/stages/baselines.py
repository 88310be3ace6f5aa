"""The untrained baselines on some evaluation sets or, with none named, their whole evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eventlm.evaluation.accuracy import Scores, accuracies
from eventlm.evaluation.baselines import (
    RARITY_WEIGHT,
    overlap_scores,
    rarity_scores,
    training_centre,
    vector_scores,
)
from eventlm.evaluation.predictions import write_set
from eventlm.evaluation.tasks import Choice, reworded, tasks_of
from eventlm.prepare.cloze import read_items
from eventlm.prepare.conventions import Conventions
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.stages import gather
from eventlm.vocabulary import Vocabulary


def needs(params: Params) -> dict[str, Any]:
    return {"tasks": params.chosen_tasks(), "max_items": params.evaluate.max_items}


def run(params: Params, *sets: str) -> None:
    for set_name in sets or params.evaluate.set_names:
        items = read_items(paths.cloze_items(set_name))[: params.evaluate.max_items]
        tasks = tasks_of(items, params.chosen_tasks())
        scores = {
            "overlap": {task: overlap_scores(choices) for task, choices in tasks.items()},
            **vector_baselines(params, tasks),
        }
        figures = {name: accuracies(each) for name, each in scores.items()}
        write_set(paths.scores("baselines", set_name), set_name, tasks, scores, figures)
    if not sets:
        gather.run(params, "baselines")


def vector_baselines(params: Params, tasks: Mapping[str, Sequence[Choice]]) -> dict[str, Scores]:
    """None when the project uses no word vectors."""
    vocabulary = Vocabulary.load(paths.VOCABULARY)
    centre = training_centre(vocabulary, np.load(paths.EMBEDDINGS))
    if not centre.size:
        return {}
    tasks = reworded(tasks, Conventions.load(paths.SEQUENCES).of_written)  # as the vocabulary is
    cosines = vector_scores(tasks, Path(params.vectors.path), centre)
    lexical = {
        task: cosines[task] + RARITY_WEIGHT * rarity_scores(choices, vocabulary)
        for task, choices in tasks.items()
    }
    return {"vectors": cosines, "lexical": lexical}
