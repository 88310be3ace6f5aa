"""Every evaluation set as questions, made once so that every system meets the same ones."""

import shutil
from pathlib import Path
from typing import Any

from eventlm.evaluation.benchmarks import BENCHMARKS
from eventlm.evaluation.questions import FILE_TASK, Questions, events_in, words_of, write_questions
from eventlm.evaluation.task_files import read_task_file
from eventlm.evaluation.tasks import inverse_cloze, tasks_of
from eventlm.fetch.published import PUBLISHED_SETS, published_set
from eventlm.files import atomic_folder, write_json
from eventlm.lexicon.vectors import read_vectors
from eventlm.prepare.cloze import ClozeItem, TooFewSequences, make_items, read_items, write_items
from eventlm.prepare.conventions import Conventions
from eventlm.project import paths
from eventlm.project.params import Params


def watched(params: Params) -> dict[str, Any]:
    published = {name: PUBLISHED_SETS[name][1] for name in params.evaluate.published}
    return {"tasks": params.chosen_tasks(), "published": published}


def run(params: Params) -> None:
    with atomic_folder(paths.EVALUATION) as draft:
        for name in params.evaluate.set_names:
            tasks = _tasks(params, name, draft)
            for task, questions in tasks.items():
                unreadable = sum(not choice.is_readable for choice in questions.choices)
                ending = f", of which {unreadable:,} are unreadable" if unreadable else ""
                print(f"{name} {task}: {len(questions.choices):,} items{ending}")
            write_questions(draft / paths.questions(name).name, tasks)
        write_json(draft / paths.SET_NAMES.name, params.evaluate.set_names)


def _tasks(params: Params, name: str, folder: Path) -> dict[str, Questions]:
    limit, parser = params.evaluate.max_items, params.parser.path
    if file := params.evaluate.task_files.get(name):
        form = Conventions.load(paths.SEQUENCES).form
        return {FILE_TASK: read_task_file(Path(file), form, parser, limit)}
    if name in params.evaluate.published and name in BENCHMARKS:
        return {FILE_TASK: BENCHMARKS[name](published_set(name), parser, limit)}
    try:
        items = _cloze_items(params, name, folder)
    except TooFewSequences as error:
        print(f"{name} has no tasks, and will have only a perplexity. {error}")
        return {}
    write_items(folder / paths.cloze_items(name).name, items)
    items, chosen, vectors = items[:limit], params.chosen_tasks(), {}
    if any(each.definition.takes_vectors for each in chosen):
        vectors = read_vectors(Path(params.vectors.path), words_of(events_in(inverse_cloze(items))))
    tasks = tasks_of(items, chosen, vectors)
    for task in (each.definition.name for each in chosen if each.definition.name not in tasks):
        print(f"{name} {task}: left out, as {len(items):,} cloze items give no questions")
    return tasks


def _cloze_items(params: Params, name: str, folder: Path) -> list[ClozeItem]:
    if name in params.evaluate.published:
        return read_items(published_set(name))
    if file := params.evaluate.cloze_files.get(name):
        return read_items(Path(file))
    sequences = paths.split(name)
    if name in params.evaluate.corpora:
        copy = folder / paths.heldout_sequences(name).relative_to(paths.EVALUATION)
        copy.parent.mkdir()
        shutil.copyfile(sequences := paths.OWN_SETS / name / copy.name, copy)
    return make_items(sequences, params.cloze)
