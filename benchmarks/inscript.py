"""Scripts against InScript's labels. Each scenario has the weights that the other four gave."""

from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.fit import Fitter, typed
from benchmarks.labelled import f1_of
from benchmarks.measure import show
from benchmarks.stories import SEEDS, Stories
from eventlm.scripts.documents.kinds import kinds_of
from eventlm.scripts.documents.situations import situation_of
from eventlm.scripts.documents.typed import typed_example
from eventlm.scripts.finding import GivenStep, Plan, find
from eventlm.scripts.roles import with_entities
from eventlm.scripts.steps.wording import wording_of
from eventlm.scripts.weights import Weights

EXAMPLES, DRAWS = 3, 3  # for each step of a script file, and how many such files


def main(folder: Path) -> None:
    fitter, scores = Fitter(folder), {}
    stories, store = fitter.stories, fitter.stories.store
    kinds = [kind.documents for kind in kinds_of(store)]
    for name, text in SEEDS.items():
        weights = fitter.fitted([other for other in SEEDS if other != name])
        seed, own = typed(store, text), stories.documents(name)
        plan = Plan(situation_of(store, seed, weights), [seed])
        kind = max(kinds, key=lambda documents: np.isin(documents, own).sum())
        scores[name] = stories.score(name, find(store, plan, weights=weights)) | {
            "F1 of a script file": np.mean(
                [by_examples(stories, name, plan, weights, n) for n in range(DRAWS)]
            ),
            "its kind's purity": 100 * np.isin(kind, own).mean(),
            "its kind's completeness": 100 * np.isin(own, kind).mean(),
        }
    table = pd.DataFrame(scores)
    table["mean"] = table.mean(axis=1)
    rows = ((name, *(f"{value:.1f}" for value in row)) for name, row in table.iterrows())
    show(f"InScript, in which {len(kinds)} kinds are found", ("", *table.columns), rows)


def by_examples(stories: Stories, scenario: str, plan: Plan, weights: Weights, draw: int) -> float:
    """Each step is given by the bare phrases of random mentions, whose stories do not count."""
    store, tellers = stories.store, stories.tellers(scenario)
    events = stories.events.query("is_happening and document in @stories.documents(@scenario)")
    cast, steps, skipped = with_entities(store.participants(event=events.index)), [], []
    for label in tellers:
        drawn = events[events.label == label].sample(EXAMPLES, random_state=draw)
        texts = (wording_of(drawn.iloc[[n]], cast).phrase for n in range(EXAMPLES))
        steps.append(GivenStep(label, [typed_example(store, text) for text in texts], []))
        skipped.append(set(drawn.document))
    found = find(store, plan._replace(steps=steps), weights=weights)
    right = size = wanted = 0
    for number, step in enumerate(found.steps):
        own = skipped[list(tellers).index(step.name)]
        counted, true = (
            set(found.told.document[found.told.step == number]) - own,
            tellers[step.name] - own,
        )
        right, size, wanted = right + len(counted & true), size + len(counted), wanted + len(true)
    return f1_of(right, size, wanted)


if __name__ == "__main__":
    typer.run(main)
