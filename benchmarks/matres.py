"""MATRES (Ning et al. 2018): pairs of verbs in news that its annotators ordered in time."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled import ids_of, indexed, records
from eventlm.scripts.order.cues import OrderFeatures, cues_between
from eventlm.scripts.order.votes import compared
from eventlm.scripts.roles import with_entities
from eventlm.scripts.steps.mentions import Mentions

LEAD_LETTERS = 12  # before a verb, by which it is found again in the cleaned text


def ordered_pairs(folder: Path) -> pd.DataFrame:
    """Each pair's `split`, `is_in_order` and, if we found both events, their features and `cue`."""
    documents = records(folder / "matres" / "documents.jsonl")
    store = indexed("matres", {id_: each["text"] for id_, each in documents.items()})
    events, ids, places = store.events(), ids_of(store), {}
    for row, text in zip(events.itertuples(), store.texts(events.line), strict=True):
        key = ids[row.document], text[row.start : row.end], _letters(text[: row.start])
        places.setdefault(key, row.Index)

    def event(document: dict, start: int, end: int) -> int:
        lead, word = _letters(document["text"][:start]), document["text"][start:end]
        keys = ((document["id"], word, lead[n:]) for n in range(len(lead) + 1))
        return next((places[key] for key in keys if key in places), -1)

    pairs = pd.DataFrame(
        [
            (each["split"], pair["relation"] == "BEFORE", *(event(each, *pair[n]) for n in "ab"))
            for each in documents.values()
            for pair in each["pairs"]
            if pair["relation"] in ("BEFORE", "AFTER")
        ],
        columns=["split", "is_in_order", "one", "other"],
    )
    found = pairs[(pairs.one >= 0) & (pairs.other >= 0)]
    first, second = events.loc[found.one], events.loc[found.other]
    cast = with_entities(store.participants()).assign(role=-1)
    is_shared, _ = compared(first.index, second.index, cast)
    fixed_order = Mentions(store, np.arange(store.size)).fixed_order
    features, cues = cues_between(first, second, is_shared, fixed_order)
    return pairs.join(pd.DataFrame(features._asdict(), found.index).assign(cue=cues))


def features_in(pairs: pd.DataFrame) -> OrderFeatures:
    return OrderFeatures(*(pairs[name].to_numpy(float) for name in OrderFeatures._fields))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))[-LEAD_LETTERS:]
