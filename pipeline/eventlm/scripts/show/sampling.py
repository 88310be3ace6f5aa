"""What the explorer shows beyond a script's JSON: its paths, its cues, and marked documents."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from eventlm.scripts.finding import Found
from eventlm.scripts.index.events import NOWHERE
from eventlm.scripts.index.store import Store
from eventlm.scripts.order.paths import paths_of, variants_of
from eventlm.scripts.show.tables import document_tables

PAGE_BYTES = 9_500_000
MAX_DOCUMENTS, FEATURED = 1000, 3  # in all, and of each step and each path
WHOLE = 3000  # characters. A longer document keeps only the first sentences that tell each step.
T = TypeVar("T")
_OWN = ["script", "title", "path"]  # the table's columns after `document`


def sample_of(store: Store, found: Found, room: float = PAGE_BYTES) -> dict[str, Any]:
    """The documents that the steps and the variants need come first, and the rest by chance."""
    names = store.documents["document"].to_pylist()
    variants, numbers = variants_of(found, names), {names[d]: d for d in found.documents.tolist()}
    tellers = found.told.drop_duplicates(["step", "document"]).groupby("step").head(FEATURED)
    named = [name for path in variants["paths"] for name in path["examples"][:FEATURED]]
    named += [each["document"] for each in variants["departures"]]
    ranked = chain(tellers.document, map(numbers.__getitem__, named), found.documents)
    chosen = np.array(list(dict.fromkeys(ranked))[:MAX_DOCUMENTS], int)
    cues = found.votes.groupby(["before", "after"]).cue.agg(list)
    [empty] = document_tables(store, pd.DataFrame(columns=_OWN), found, chosen[:0])
    return {
        "variants": variants,
        "cues": [[Counter(cues.get(p, [])) for p in (pair, pair[::-1])] for pair in found.arrows],
        "columns": empty.column_names,
        "documents": list(within(_documents(store, found, chosen), room)),
    }


def within(items: Iterable[T], room: float) -> Iterator[T]:
    """Those that fit in so many bytes of a page, in their order."""
    for item in items:
        if (size := size_of(item)) <= room:
            room -= size
            yield item


def size_of(value: Any) -> int:
    return len(htmlsafe_json_dumps(value, separators=(",", ":"))) + 1


def _documents(store: Store, found: Found, chosen: np.ndarray) -> Iterator[dict[str, Any]]:
    """A sentence is [number, text, steps, marks], and a mark is [start, end, step, role]."""
    told = found.told[found.told.document.isin(chosen)]
    is_short = store.arrays.length <= WHOLE
    told = told[is_short[told.document] | (told.groupby(["document", "step"]).cumcount() < 2)]
    held: dict[int, dict[int, list[Any]]] = {document: {} for document in chosen.tolist()}
    for document, number, text in store.sentences(chosen[is_short[chosen]]).to_numpy().tolist():
        held[document][number] = [number, text, [], []]
    marks = {}
    for row, text in zip(told.itertuples(), store.texts(told.line), strict=True):
        own: list[Any] = [row.sentence, text or row.phrase, [], []]
        _, _, steps, marks[row.Index] = held[row.document].setdefault(row.sentence, own)
        steps.append(row.step)
        marks[row.Index] += [[row.start, row.end, row.step, None]] * (row.start != NOWHERE)
    cast = found.cast[found.cast.event.isin(told.index)].query("role >= 0 and start != @NOWHERE")
    for event, *mark in cast[["event", "start", "end", "step", "role"]].to_numpy().tolist():
        marks[event].append(mark)
    paths = paths_of(found).groupby("document").step.agg(list)
    [table] = document_tables(store, pd.DataFrame(), found, chosen)
    cells = json.loads(json.dumps(table.to_pylist(), default=str), parse_constant=str)
    rows = dict(zip(chosen[np.argsort(store.arrays.number[chosen])], cells, strict=True))
    for document, sentences in held.items():
        name, *row = rows[document].values()
        yield {
            "name": name,
            "path": paths.get(document, []),
            "is_whole": bool(is_short[document]),
            "sentences": [sentences[number] for number in sorted(sentences)],
            "cells": row[len(found.steps) :],  # its roles' fillers, then its metadata
        }
