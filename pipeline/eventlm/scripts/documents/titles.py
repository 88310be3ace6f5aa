"""A kind's title: the event that best tells its documents from the others, and sums them up."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from eventlm.encoder import embed
from eventlm.lexicon.similarity import unit
from eventlm.scripts.documents.statements import read_seed
from eventlm.scripts.documents.stories import story_weights
from eventlm.scripts.index.events import AGENT, COMPLEMENT, PATIENT
from eventlm.scripts.index.store import Store
from eventlm.scripts.roles import NARRATORS, UNNAMED, with_entities
from eventlm.scripts.steps.wording import wording_of
from eventlm.typed.seeds import Seed

CANDIDATES = 30
CONTRAST = 0.75  # how much of the corpus is taken from a kind, so that shared words count for less
BLANK_PENALTY = 1.5  # divides a title's merit for each "someone" or repeated word
KEY = ["verb", "particle", "slot", "noun"]  # a type of event: a predicate, and at most one noun


class Title(NamedTuple):
    text: str
    seed: Seed


def title_of(store: Store, seed: Seed, events: pd.DataFrame) -> str:
    """The seed in its statements' voice, with no noun but its own, so that it can be typed."""
    if not len(events) or not seed.verb or seed.others:
        return str(seed)
    nouns = {AGENT: seed.agent, PATIENT: seed.patient, seed.preposition or COMPLEMENT: seed.oblique}
    cast = store.participants(event=events.index, slot=[AGENT, PATIENT, *filter(nouns.get, nouns)])
    labels = cast.slot.map(nouns)
    cast = cast.assign(label=labels.replace(NARRATORS))[
        (labels == "") | (cast.noun == labels) | (cast.lemma == labels) | (cast.name == labels)
    ]
    return wording_of(events, cast).phrase


class Titler:
    def __init__(self, store: Store, documents: np.ndarray) -> None:
        """Events are counted in these documents."""
        self._store = store
        events = store.events(document=documents, is_happening=[True], is_alleged=[False])
        # The progressive, the past perfect and nouns give the background: "was operating a crane".
        is_background = events.form.str.endswith("ing") | (events.tense == "past_perfect")
        events = events[~(is_background | events.is_noun)]
        self._corpus = self._centre(documents)
        self._events, cast = events, store.participants(event=events.index)
        self._cast = with_entities(cast.assign(name=""))  # a kind is of no one in particular
        nouns = cast[cast.noun != ""].join(events[["verb", "particle"]], on="event")
        bare = events.reset_index().assign(slot="", noun="")
        self._uses = pd.concat(
            [each[[*KEY, "event", "document"]] for each in (bare, nouns)], ignore_index=True
        )
        self._uses["type"] = self._uses.groupby(KEY).ngroup()
        self._told = self._uses.drop_duplicates(["type", "document"])
        self._everywhere, self._counted = self._told.type.value_counts(), documents

    def title_of(self, documents: np.ndarray) -> Title | None:
        """Of the types with the best F1 as a test for these documents, the one most like them."""
        documents = np.intersect1d(documents, self._counted)
        stories = pd.Series(story_weights(self._store, documents), documents)
        told = self._told[self._told.document.isin(documents)]
        inside = told.assign(weight=stories[told.document].to_numpy()).groupby("type").weight
        precision, recall = inside.size() / self._everywhere, inside.sum() / stories.sum()
        f1 = (2 * precision * recall / (precision + recall))[inside.size().index[inside.size() > 1]]
        best = f1.sort_values(ascending=False, kind="stable")[:CANDIDATES]
        titles = [self._worded(each, documents) for each in best.index]
        if not titles:
            return None
        cosines = embed(titles) @ unit(self._centre(documents) - CONTRAST * self._corpus)
        words = [title.split() for title in titles]
        blanks = np.array([len(own) - len(set(own) - set(UNNAMED)) for own in words])
        text = titles[
            int(np.argmax(np.sqrt(best.to_numpy()) * cosines.clip(min=0) / BLANK_PENALTY**blanks))
        ]
        return Title(text, read_seed(self._store, text, is_event=True)[0])

    def _centre(self, documents: np.ndarray) -> np.ndarray:
        return unit(self._store.arrays.vectors[documents].astype(np.float32)).mean(axis=0)

    def _worded(self, type_: int, documents: np.ndarray) -> str:
        uses = self._uses[(self._uses.type == type_) & self._uses.document.isin(documents)]
        cast = self._cast[self._cast.event.isin(uses.event)]
        slot, noun = uses[["slot", "noun"]].iloc[0]
        # Its other prepositions could be commoner than the one that it was chosen for.
        if slot not in ("", AGENT, PATIENT):
            cast = cast[cast.slot.isin([AGENT, PATIENT, slot])]
        cast = cast[(cast.slot != slot) | (cast.noun == noun)]
        return wording_of(self._events.loc[uses.event.unique()], cast).phrase
