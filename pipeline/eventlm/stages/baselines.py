"""The untrained baselines, on every evaluation set."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eventlm.evaluation.accuracy import accuracies, predictions, write_predictions
from eventlm.evaluation.baselines import overlap_scores, training_centre, vector_scores
from eventlm.files import write_json
from eventlm.prepare.cloze import ClozeItem, read_items
from eventlm.stages import paths
from eventlm.stages.params import Params
from eventlm.vocabulary import Vocabulary


def run(params: Params) -> None:
    metrics, frames = defaultdict[str, dict](dict), defaultdict(list)
    for set_name in params.evaluate.set_names:
        items = read_items(paths.cloze_items(set_name))[: params.evaluate.max_items]
        baselines = {
            "overlap": overlap_scores(items),
            "vectors": project_vector_scores(params, items),
        }
        for name, scores in baselines.items():
            if scores is not None:
                metrics[name][set_name] = accuracies({"inc": scores})
                frames[name].append(predictions(set_name, items, {"inc": scores}))
    write_predictions(paths.PREDICTIONS / "baselines.parquet", frames)
    write_json(paths.METRICS / "baselines.json", metrics)


def project_vector_scores(params: Params, items: Sequence[ClozeItem]) -> np.ndarray | None:
    """None when the project uses no word vectors."""
    centre = training_centre(Vocabulary.load(paths.VOCABULARY), np.load(paths.EMBEDDINGS))
    return vector_scores(items, Path(params.vectors.path), centre) if centre.size else None
