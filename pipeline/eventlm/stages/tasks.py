"""Evaluation sets as questions, made once so that every system meets the same ones."""

from pathlib import Path
from typing import Any

from eventlm.evaluation.questions import FILE_TASK, Questions, events_in, words_of, write_questions
from eventlm.evaluation.tasks import inverse_cloze, tasks_of
from eventlm.prepare.cloze import read_items
from eventlm.prepare.vectors import read_vectors
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    limit, form = params.evaluate.max_items, params.segment.form
    return {"tasks": params.chosen_tasks(), "max_items": limit, "form": form}


def run(params: Params, *sets: str) -> None:
    """With none named, the cloze sets: a machine without DVC may lack the parser too."""
    for name in sets or params.evaluate.cloze_set_names:
        is_cloze = name in params.evaluate.cloze_set_names
        tasks = _of_cloze_set(params, name) if is_cloze else {FILE_TASK: _of_file(params, name)}
        for task, questions in tasks.items():
            unreadable = sum(not choice.is_readable for choice in questions.choices)
            ending = f", of which {unreadable:,} are unreadable" if unreadable else ""
            print(f"{name} {task}: {len(questions.choices):,} items{ending}")
        write_questions(paths.questions(name), tasks)


def _of_cloze_set(params: Params, name: str) -> dict[str, Questions]:
    items = read_items(paths.cloze_items(name))[: params.evaluate.max_items]
    chosen, vectors = params.chosen_tasks(), {}
    if any(each.definition.takes_vectors for each in chosen):
        words = words_of(events_in(inverse_cloze(items)))
        vectors = read_vectors(Path(params.vectors.path), words)
    tasks = tasks_of(items, chosen, vectors)
    for task in (each.definition.name for each in chosen if each.definition.name not in tasks):
        print(f"{name} {task}: no items can be made from these {len(items):,}, so it is left out")
    return tasks


def _of_file(params: Params, name: str) -> Questions:
    from eventlm.evaluation.benchmarks import BENCHMARKS
    from eventlm.evaluation.task_files import read_task_file

    if path := params.evaluate.task_files.get(name):
        return read_task_file(Path(path), params.segment.form, params.evaluate.max_items)
    return BENCHMARKS[name](paths.cloze_items(name), params.evaluate.max_items)
