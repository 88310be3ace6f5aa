"""What a text says of the order of two of its events."""

import numpy as np

from eventlm.scripts.store import AGENT, NOWHERE, PATIENT, TENSES

# Each cue's weight is the log odds that it is right on MATRES's training documents. The order of
# telling has one weight in a narrative, by InScript, and another in news.
CUES = (
    ("word", 3.3),  # "before", "after", "fined for"
    ("date", 1.1),
    ("tense", 2.0),  # the past perfect. No other tense does better than chance.
    ("plan", 1.5),  # what has happened, and then what is only expected to
    ("telling", 2.0),
    ("telling", 1.2),
)
NO_CUE = len(CUES)
NARRATIVE = 0.75  # the steadiness of three in four of InScript's stories, and of few news articles
_PAST_PERFECT = TENSES.index("past_perfect")


def cues_between(
    first: np.ndarray, second: np.ndarray, is_narrative: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For pairs of events as they are told: the surest cue, and whether it keeps that order."""
    gap = second["sentence"] - first["sentence"]
    is_one = (gap == 0) & (first["start"] != NOWHERE) & (second["start"] != NOWHERE)
    stays = (first["precedes"] == second["start"]) | (second["follows"] == first["start"])
    turns = (second["precedes"] == first["start"]) | (first["follows"] == second["start"])
    # What is given a year lies further back than what needs none.
    years = [np.where(each["year"] > 0, each["year"], NOWHERE) for each in (first, second)]
    one, other = first["tense"], second["tense"]
    shifts = (one != other) & (one > 0) & (other > 0)
    subjects = [
        np.where(each["is_passive"], *each["word_start"][:, [PATIENT, AGENT]].T)
        for each in (first, second)
    ]
    is_next = (gap == 1) | (is_one & (subjects[0] == subjects[1]))  # "arrested and charged"
    told = np.ones(len(first), bool)
    tests = [
        (is_one & (stays | turns), stays),
        (years[0] != years[1], years[0] < years[1]),
        (shifts & (np.minimum(one, other) == _PAST_PERFECT), one < other),
        (first["is_planned"] != second["is_planned"], second["is_planned"]),
        (told & is_narrative, told),
        (is_next & ~shifts, told),
    ]
    applies, keeps = zip(*tests, strict=True)
    cue = np.select(applies, range(NO_CUE), NO_CUE)
    if not is_narrative:  # it tells of several things, so the events must share a participant
        cast = first["entity"][:, :, None]
        is_shared = ((cast == second["entity"][:, None]) & (cast >= 0)).any(axis=(1, 2))
        cue[~is_shared & (cue > 0)] = NO_CUE
    return cue, np.select(applies, keeps, True)


def lying_ahead(events: np.ndarray) -> float:
    """From -2 to 1: how far these mentions are of what is yet to come, and not of background."""
    is_behind = (events["tense"] == _PAST_PERFECT) | (events["year"] > 0) | events["is_alleged"]
    ahead = events["is_planned"].sum() + (events["follows"] != NOWHERE).sum()
    behind = (is_behind | (events["precedes"] != NOWHERE)).sum()
    return float(ahead - 2 * behind) / (len(events) + 4)  # the 4 keeps a few from proving much
