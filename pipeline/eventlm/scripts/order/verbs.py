"""Which verbs the whole corpus puts after another, where a situation is too small to settle it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import bdtr

from eventlm.scripts.index.store import Store
from eventlm.scripts.order.cues import cues_between
from eventlm.scripts.order.votes import MAJORITY
from eventlm.scripts.roles import with_entities
from eventlm.scripts.steps.choosing import MIN_STORIES


def verbs_after(store: Store, verb: str, others: Iterable[str]) -> set[str]:
    """Two events count if they share a sentence or a participant. Beside the usual cues, what is
    still only planned comes later, and what was going on ("was painting") comes earlier."""
    events = store.events(verb=[verb, *others]).query("is_happening or is_planned")
    cast = with_entities(store.participants(event=events.index)).set_index("event")
    # Entities count up from 0, so sentences count down from -1.
    keys = pd.concat([cast.who, -1 - events.line[events.line >= 0]]).rename("key").reset_index()
    is_first = (events.verb == verb)[keys.event].to_numpy()
    pairs = keys[is_first].merge(keys[~is_first], on="key").drop_duplicates(["event_x", "event_y"])
    first, second = events.loc[pairs.event_x], events.loc[pairs.event_y]
    cues, _ = cues_between(first, second, np.ones(len(pairs), bool), 0)
    phase = events.is_planned.astype(int) - (
        (events.tense == "past") & events.form.str.endswith("ing")
    )
    by_phase = phase[second.index].to_numpy() - phase[first.index].to_numpy()
    in_a_row = cues.in_a_row * np.sign(pairs.event_y - pairs.event_x)
    sides = second.assign(
        side=np.where(by_phase, by_phase, cues.stated + cues.past_perfect + in_a_row)
    )
    return leaning_later(sides.groupby(["verb", "document"]).side.sum())


def leaning_later(votes: pd.Series) -> set:
    """From each document's vote, which is positive for later, indexed by what it is on."""
    ahead, voting = (each.groupby(level=0).sum() for each in (votes > 0, votes != 0))
    # A weak sign test, which three votes to none just pass. It is no ground for an arrow.
    is_unlikely = bdtr(voting - ahead, voting, 0.5) <= bdtr(0, MIN_STORIES, 0.5)
    return set(ahead.index[is_unlikely & (ahead >= MAJORITY * voting)])
