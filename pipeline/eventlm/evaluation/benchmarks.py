"""Published tests of script knowledge, from their authors' files to questions."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from eventlm.evaluation.questions import Choice, Events, Questions
from eventlm.evaluation.task_files import TextReader, file_questions
from eventlm.events import Event
from eventlm.lexicon.prepositions import ANY_PREPOSITION, OPENERS, PARTICLES
from eventlm.prepare.form import EventForm

_NO_VERBS = ANY_PREPOSITION | PARTICLES | OPENERS
_CLOZE = "Given events of one participant in a news story, choose the one that was held out"
_CMCNC = f"{_CLOZE}. Weber, Balasubramanian and Chambers (2018) curated the items to be coherent."
_MCNC = f"{_CLOZE}, against random events (Weber, Balasubramanian and Chambers 2018)."
_PROSCRIPT = (
    "Two steps of an everyday script in the order that people gave them, against the reverse, with "
    "no context (Sakaguchi et al. 2021)."
)


def _narrative_cloze(
    title: str, about: str, path: Path, parser: str, limit: int | None
) -> Questions:
    choices = []
    for item in filter(str.strip, path.read_text(encoding="utf-8").split("DOC_SEP")):
        context, _, rest = item.partition("HOLDOUT_SEP")
        candidates = _triples(rest.replace("NEG_SEP", ""))
        choices.append(Choice(_triples(context), [(event,) for event in candidates]))
    return file_questions(title, about, choices[:limit])


def _triples(lines: str) -> Events:
    """One line of a context in CMCNC's test file lacks a bar, and gives no event."""
    rows = (line.lower().split("|") for line in lines.splitlines())
    return tuple(_event(*row) for row in rows if len(row) == 3)


def _event(subject: str, relation: str, obj: str) -> Event:
    """The last verb is the predicate, as in the extractor: "tried to kill" gives "kill"."""
    words = relation.split()
    verbs = [word for word in words if word not in _NO_VERBS] or ["is"]
    return Event(verbs[-1], subject, obj, words[-1] if words[-1] in ANY_PREPOSITION else None)


def _proscript(
    title: str, is_for_tuning: bool, path: Path, parser: str, limit: int | None
) -> Questions:
    """One pair of steps a script, so that the items are independent."""
    scripts = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    half = [script for script in scripts if _is_for_tuning(script["scenario"]) == is_for_tuning]
    reader, choices = TextReader(EventForm(referents=False), parser), []
    for script in half[:limit]:
        if pairs := list(_ordered_steps(script)):
            steps = random.Random(json.dumps(pairs)).choice(pairs)
            first, then = (reader.read([_as_sentence(step)]) for step in steps)
            choices.append(Choice((), [first + then, then + first] if first and then else [(), ()]))
    return file_questions(title, _PROSCRIPT, choices)


def _is_for_tuning(goal: str) -> bool:
    return random.Random(goal.lower().strip(" .")).random() < 0.5


def _ordered_steps(script: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Any two steps that a path joins. The last two nodes are the script's start and its goal."""
    steps = dict(list(script["events"].items())[:-2])
    earlier: dict[str, set[str]] = {node: set() for node in script["events"]}
    for edge in script["gold_edges_for_prediction"]:
        before, _, after = edge.partition("->")
        earlier[after].add(before)
    for node in list(TopologicalSorter(earlier).static_order()):
        earlier[node] = earlier[node].union(*(earlier[each] for each in earlier[node]))
    for node, step in steps.items():
        yield from ((steps[each], step) for each in sorted(earlier[node]) if each in steps)


def _as_sentence(imperative: str) -> str:
    step = imperative.strip(" .")
    return f"They {step[:1].lower()}{step[1:]}."


# From the file, the parser and a limit on the items. Only the `_dev` ones are for tuning on.
BENCHMARKS: dict[str, Callable[[Path, str, int | None], Questions]] = {
    "cmcnc": partial(_narrative_cloze, "CMCNC", _CMCNC),
    "cmcnc_dev": partial(_narrative_cloze, "CMCNC, dev", _CMCNC),
    "mcnc": partial(_narrative_cloze, "MCNC", _MCNC),
    "proscript": partial(_proscript, "proScript", False),
    "proscript_dev": partial(_proscript, "proScript, tuning half", True),
}
