"""A found script as users get it: the JSON of `eventlm scripts --json`."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from eventlm.scripts.finding import Found
from eventlm.scripts.index.events import NOWHERE
from eventlm.scripts.index.store import Store


def described(store: Store, found: Found, quotes: int | None) -> dict[str, Any]:
    """`quotes` is how many each step and each arrow has, or None for all."""
    filled = found.cast.groupby("role").document.nunique()
    likest = _likest(found.told)
    evidence = [likest.get(step, [])[:quotes] for step in range(len(found.steps))]
    sides = {
        pair: found.votes[(found.votes.before == pair[0]) & (found.votes.after == pair[1])]
        for arrow in found.arrows
        for pair in (arrow, arrow[::-1])
    }
    voted = (
        event
        for votes in sides.values()
        for event in [*votes.earlier[:quotes], *votes.later[:quotes]]
    )
    quoted = quotations(store, found, [*voted, *(event for own in evidence for event in own)])

    def of_votes(votes: pd.DataFrame) -> list[dict[str, Any]]:
        """The earlier event's quotation, with the later one's as `then`."""
        return [
            quoted[earlier]
            | {
                "cue": cue,
                "then": {key: quoted[later][key] for key in ("sentence", "text", "marks")},
            }
            for earlier, later, cue in votes[["earlier", "later", "cue"]][:quotes].itertuples(
                index=False
            )
        ]

    return {
        "documents": len(found.stating),
        "situation_documents": len(found.documents),
        "roles": [
            {"name": role.name, "fillers": role.fillers, "documents": int(filled.get(n, 0))}
            for n, role in enumerate(found.roles)
        ],
        "steps": [
            {
                "name": step.name,
                "lemma": step.wording.lemma,
                "paraphrases": step.wording.paraphrases,
                "phrase": step.wording.phrase,
                "parts": [{"text": part.text, "role": part.role} for part in step.wording.parts],
                "documents": found.told.document[found.told.step == n].nunique(),
                "mentions": int((found.told.step == n).sum()),
                "is_seed": step.is_seed,
                "evidence": [quoted[event] for event in evidence[n]],
            }
            for n, step in enumerate(found.steps)
        ],
        "order": [
            {
                "before": before,
                "after": after,
                "documents": len(sides[before, after]),
                "against": len(sides[after, before]),
                "evidence": of_votes(sides[before, after]),
                "evidence_against": of_votes(sides[after, before]),
            }
            for before, after in found.arrows
        ],
        "branches": [list(pair) for pair in found.branches],
    }


def quotations(store: Store, found: Found, events: Sequence[int]) -> dict[int, dict[str, Any]]:
    """Each of these events' sentences, with its verb and its roles marked."""
    told = found.told.loc[list(dict.fromkeys(events))]
    spans: dict[int, dict[tuple[int, int], int | None]] = {event: {} for event in told.index}
    cast = found.cast[found.cast.event.isin(told.index) & (found.cast.role >= 0)]
    for event, start, end, role in cast[["event", "start", "end", "role"]].to_numpy().tolist():
        spans[event][start, end] = role
    quoted = {}
    documents = store.documents.take(told.document.to_numpy()).to_pylist()
    for row, text, document in zip(
        told.itertuples(), store.texts(told.line), documents, strict=True
    ):
        marks = spans[row.Index] | {(row.start, row.end): None}
        quoted[row.Index] = {
            "document": document.pop("document"),
            "sentence": row.sentence,
            "text": text,
            "marks": [
                {"start": start, "end": end, "role": marks[start, end]}
                for start, end in sorted(marks)
                if start != NOWHERE
            ],
            "metadata": {
                name: value.isoformat() if isinstance(value, date) else value
                for name, value in document.items()
                if value is not None
            },
        }
    return quoted


def _likest(told: pd.DataFrame) -> dict[int, list[int]]:
    """Each step's events: one from each document before any second, and the usual words first."""
    usual = [told.groupby(["step", name]).step.transform("size") for name in ("phrase", "verb")]
    ranked = told.iloc[np.lexsort([-each for each in usual])]
    ranked = ranked.iloc[np.argsort(ranked.duplicated(["step", "document"]), kind="stable")]
    return {step: events.tolist() for step, events in ranked.groupby("step").groups.items()}
