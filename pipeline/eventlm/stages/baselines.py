"""The untrained baselines on every evaluation set."""

from collections.abc import Mapping, Sequence
from functools import partial

from eventlm.evaluation.accuracy import Scores, accuracies, scores_of
from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.predictions import gather_sets, set_table
from eventlm.evaluation.questions import Questions, events_in, read_questions, reworded, words_of
from eventlm.files import write_json
from eventlm.lexicon.vectors import read_vectors
from eventlm.prepare.conventions import Conventions
from eventlm.project import paths
from eventlm.project.params import Params, load_params
from eventlm.vocabulary import Vocabulary


def run(params: Params) -> None:
    tables, names = {}, [n for n in BASELINES if n != "encoder" or params.evaluate.encoder]
    for set_name in paths.set_names():
        asked = read_questions(paths.questions(set_name))
        scores = baseline_scores(names, asked)
        figures = {name: accuracies(each) for name, each in scores.items()}
        tables[set_name] = set_table(set_name, asked, scores, figures)
    metrics = gather_sets(tables, paths.predictions("baselines"), paths.details("baselines"))
    write_json(paths.METRICS / "baselines.json", metrics)


def baseline_scores(names: Sequence[str], asked: Mapping[str, Questions]) -> dict[str, Scores]:
    """Project files are read only if needed. With no vectors, baselines using them are skipped."""
    written = own = {task: questions.choices for task, questions in asked.items()}
    matcher, vectors = None, {}
    if any(BASELINES[name].needs != "nothing" for name in names):
        root = paths.project_root()
        path = root / load_params(root / paths.PARAMS).vectors.path
        vocabulary = Vocabulary.load(root / paths.VOCABULARY)
        reword = Conventions.load(root / paths.SEQUENCES)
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
