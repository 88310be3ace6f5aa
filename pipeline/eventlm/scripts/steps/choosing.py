"""Which of the discovered steps make the script."""

import numpy as np
import pandas as pd

from eventlm.scripts.steps.matching import MIN_SHARE, NONE, Examples, likest
from eventlm.scripts.steps.mentions import Mentions, happenings
from eventlm.scripts.weights import Weights

MIN_STORIES = 3  # for a step, so that a thin seed gets a thin answer
BACKGROUND = 300  # other documents that the situation is compared with


def chosen_steps(
    mentions: Mentions,
    examples: Examples,
    step_of_example: np.ndarray,
    cast: pd.DataFrame,
    stories: pd.Series,
    weights: Weights,
) -> list[int]:
    """The commonest of those that belong to the situation.

    A step belongs as far as it is rarer elsewhere, or involves the seed's own participants, as a
    death does, or the documents each tell one incident in order. `cast` has the participants of the
    events, and marks the seed's by `is_central`.
    """
    events = mentions.events.assign(step=examples.steps(step_of_example))
    events["is_central"] = events.index.isin(cast.event[cast.is_central])
    told = events[events.step != NONE].groupby(["step", "document"]).is_central.any().reset_index()
    told["weight"] = stories[told.document].to_numpy()
    found = told.groupby("step").agg(stories=("weight", "sum"), central=("is_central", "mean"))

    elsewhere = np.setdiff1d(np.arange(mentions.store.size), mentions.documents)[:BACKGROUND]
    others = happenings(mentions.store, elsewhere)
    matched = pd.Series(
        np.append(step_of_example, NONE)[likest(mentions, others, examples.sets, weights)]
    )
    outside = matched.value_counts(normalize=True).reindex(found.index, fill_value=0)
    attributable = 1 - outside / events.step.value_counts(normalize=True)[found.index]
    merit = (
        found.stories
        / stories.sum()
        * np.maximum(attributable, found.central).clip(lower=mentions.fixed_order)
    )
    merit = merit[(merit >= MIN_SHARE) & (found.stories >= MIN_STORIES)]
    return merit.sort_values(ascending=False, kind="stable").index[: weights.max_steps].tolist()
