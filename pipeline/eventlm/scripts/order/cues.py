"""What a document says of the order of two of its events."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from eventlm.scripts.index.events import NOWHERE

COLUMNS = ["document", "sentence", "start", "precedes", "follows", "year", "tense"]


class OrderFeatures(NamedTuple):
    """Each is positive if it supports the order in which the two are told."""

    stated: np.ndarray  # by a word such as "after", or by their years
    past_perfect: np.ndarray
    # These say how far to trust the order of telling. They are 0 where there is a cue above.
    in_a_row: np.ndarray  # one participant's, in one sentence and one tense: "arrested and charged"
    fixed_order: np.ndarray  # the share of the variance in a step's place that the step explains


def cues_between(
    first: pd.DataFrame,
    second: pd.DataFrame,
    is_shared: np.ndarray,
    fixed_order: float,
) -> tuple[OrderFeatures, np.ndarray]:
    """For pairs of events as they are told: their features, and the name of the surest cue."""
    one, other = ({name: each[name].to_numpy() for name in COLUMNS} for each in (first, second))
    gap = other["sentence"] - one["sentence"]
    is_one_sentence = (gap == 0) & (one["start"] != NOWHERE)
    stays = (one["precedes"] == other["start"]) | (other["follows"] == one["start"])
    turns = (other["precedes"] == one["start"]) | (one["follows"] == other["start"])
    by_word = is_one_sentence * (stays.astype(int) - turns)
    by_date = np.sign(other["year"] - one["year"]) * (one["year"] > 0) * (other["year"] > 0)
    by_tense = (one["tense"] == "past_perfect").astype(int) - (other["tense"] == "past_perfect")
    stated = np.where(by_word != 0, by_word, by_date)
    is_only_told = (stated == 0) & (by_tense == 0)
    features = OrderFeatures(
        stated,
        by_tense * (stated == 0),
        is_only_told
        * is_shared
        * is_one_sentence
        * (one["tense"] == other["tense"])
        * (one["tense"] != ""),
        is_only_told * fixed_order**2,
    )
    cues = np.select(
        [by_word != 0, by_date != 0, by_tense != 0], ["word", "date", "tense"], "telling"
    )
    return features, cues
