"""Each document's vote on the order of each two steps that it tells."""

import numpy as np
import pandas as pd

from eventlm.scripts.order.cues import COLUMNS, cues_between
from eventlm.scripts.steps.matching import NONE
from eventlm.scripts.weights import Weights, probability

MAJORITY = 2 / 3  # how sure a document must be to vote, and the share of votes that an arrow needs
NEAR = 3  # a later mention of a step is also compared with so many mentions that follow it


def votes_of(
    told: pd.DataFrame,
    cast: pd.DataFrame,
    fixed_order: float,
    weights: Weights,
) -> pd.DataFrame:
    """A row for each vote: `document`, the steps `before` and `after`, their events and the `cue`.

    A document votes by the pair of its mentions that it is surest of. `told` has the steps'
    mentions in their order, and `cast` their participants.
    """
    one, other = pairs_in(told)
    is_shared, is_of_others = compared(told.index[one], told.index[other], cast)
    first, second = (told[COLUMNS].iloc[each] for each in (one, other))
    features, cues = cues_between(first, second, is_shared, fixed_order)
    chance = probability(weights.in_order, features)
    earlier, later = np.where(chance > 0.5, [one, other], [other, one])
    step = told.step.to_numpy()
    votes = pd.DataFrame(
        {
            "document": first.document.to_numpy(),
            "before": step[earlier],
            "after": step[later],
            "earlier": told.index[earlier],
            "later": told.index[later],
            "cue": cues,
            "sureness": np.maximum(chance, 1 - chance),
            "pair": np.minimum(step[one], step[other]) * (step.max(initial=0) + 1)
            + np.maximum(step[one], step[other]),
        }
    )
    votes = votes[(votes.sureness >= MAJORITY) & ~is_of_others]
    surest = votes.sort_values("sureness", ascending=False, kind="stable")
    return surest.drop_duplicates(["document", "pair"]).drop(columns="pair")


def pairs_in(told: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Rows of two steps in one document: their first mentions, and any that share a sentence."""
    document, step, sentence = (told[name].to_numpy() for name in ("document", "step", "sentence"))
    firsts, every = np.flatnonzero(~told.duplicated(["document", "step"])), np.arange(len(told))
    pairs = [(firsts[:-n], firsts[n:]) for n in range(1, told.step.nunique())]
    for n in range(1, NEAR + 1):
        is_near = sentence[n:] == sentence[:-n]
        pairs.append((every[:-n][is_near], every[n:][is_near]))
    one, other = (np.concatenate(each) for each in zip(*pairs, strict=True))
    is_pair = (document[one] == document[other]) & (step[one] != step[other])
    return one[is_pair], other[is_pair]


def compared(ones: pd.Index, others: pd.Index, cast: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether one word takes part in both events, and whether they are of different people."""
    own = cast[["event", "who", "start", "role", "is_animate"]].assign(is_known=cast.label != "")
    pairs = pd.DataFrame({"event": ones, "other": others}).reset_index(names="pair")
    both = pairs.merge(own, on="event").merge(
        own, left_on="other", right_on="event", suffixes=("", "_other")
    )
    is_same = both.who == both.who_other
    is_rival = (both.role == both.role_other) & (both.role != NONE) & both.is_animate & ~is_same
    is_rival &= both.is_known & both.is_known_other
    is_one_word = is_same & (both.start == both.start_other)
    shared, rival, joined = (
        np.isin(pairs.pair, both.pair[n]) for n in (is_same, is_rival, is_one_word)
    )
    return joined, rival & ~shared
