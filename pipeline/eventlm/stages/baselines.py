"""The untrained baselines on some evaluation sets or, with none named, their whole evaluation."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from eventlm.evaluation.accuracy import Scores, accuracies, scores_of
from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.predictions import write_set
from eventlm.evaluation.questions import Questions, events_in, read_questions, reworded, words_of
from eventlm.prepare.conventions import Conventions
from eventlm.prepare.vectors import read_vectors
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.stages import gather, tasks
from eventlm.vocabulary import Vocabulary


def needs(params: Params) -> dict[str, Any]:
    return {}


def run(params: Params, *sets: str) -> None:
    if not sets:
        tasks.run(params)
    for set_name in sets or params.evaluate.set_names:
        asked = read_questions(paths.questions(set_name))
        scores = baseline_scores(list(BASELINES), asked)
        figures = {name: accuracies(each, asked) for name, each in scores.items()}
        write_set(paths.scores("baselines", set_name), set_name, asked, scores, figures)
    if not sets:
        gather.run(params, "baselines")


def baseline_scores(names: Sequence[str], asked: Mapping[str, Questions]) -> dict[str, Scores]:
    """The project is read only if one needs it. One that needs absent vectors is left out."""
    written = own = {task: questions.choices for task, questions in asked.items()}
    matcher, vectors = None, {}
    if any(BASELINES[name].needs != "nothing" for name in names):
        path = Path(load_params(paths.PARAMS).vectors.path)
        vocabulary, reword = Vocabulary.load(paths.VOCABULARY), Conventions.load(paths.SEQUENCES)
        own = {task: reworded(choices, reword.of_written) for task, choices in written.items()}
        words = set(vocabulary.words).union(*(words_of(events_in(each)) for each in own.values()))
        vectors = read_vectors(path, words)
        matcher = Matcher(vocabulary, vectors)
    return {
        name: {
            task: scores_of(choices, partial(score, matcher))
            for task, choices in (written if needed == "nothing" else own).items()
        }
        for name in names
        for _, needed, score in [BASELINES[name]]
        if vectors or needed != "vectors"
    }
