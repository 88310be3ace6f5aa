"""A script as tables, in batches: a row for each mention, or a row for each document."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.scripts.finding import Found
from eventlm.scripts.index.events import AGENT, COMPLEMENT, NOWHERE, PATIENT
from eventlm.scripts.index.store import Store
from eventlm.scripts.order.paths import path_names, paths_of

BATCH_ROWS = 10_000
Columns = list[tuple[str, Any]]  # names may repeat, since steps and roles are named by the text


def evidence_tables(store: Store, found: Found) -> Iterator[pa.Table]:
    told = found.told.sort_values("step", kind="stable")
    places = paths_of(found).set_index(["document", "step"]).place
    phrases = np.array([step.wording.phrase for step in found.steps], object)
    names = np.array([step.name for step in found.steps], object)
    roles = np.array([*(role.name for role in found.roles), None], object)
    cast = found.cast.assign(
        side=found.cast.slot.where(found.cast.slot.isin([AGENT, PATIENT]), "oblique")
    )
    sides = {
        side: cast[cast.side == side].drop_duplicates("event").set_index("event")
        for side in (AGENT, PATIENT, "oblique")
    }
    for start in range(0, max(len(told), 1), BATCH_ROWS):
        own = told.iloc[start : start + BATCH_ROWS]
        texts, documents = store.texts(own.line), store.documents.take(own.document.to_numpy())
        written = zip(texts, own.start, own.end, own.form, strict=True)
        taking_part = {side: rows.reindex(own.index) for side, rows in sides.items()}
        columns: Columns = [
            ("step", pa.array(own.step, pa.int32())),
            ("phrase", _texts(phrases[own.step])),
            ("document", documents["document"]),
            ("sentence", pa.array(own.sentence, pa.int32())),
            ("text", _texts(texts)),
            (
                "predicate",
                _texts([t[a:b] if t and a != NOWHERE else form for t, a, b, form in written]),
            ),
            *((side, _texts(_as_written(taking_part[side]))) for side in (AGENT, PATIENT)),
            ("preposition", _texts(taking_part["oblique"].slot.replace(COMPLEMENT, None))),
            ("oblique", _texts(_as_written(taking_part["oblique"]))),
            ("alleged", pa.array(own.is_alleged, pa.bool_())),
            ("step_name", _texts(names[own.step])),
            (
                "place",
                pa.array(places[pd.MultiIndex.from_frame(own[["document", "step"]])], pa.int32()),
            ),
        ]
        for side, rows in taking_part.items():
            columns.append((f"{side}_role", _texts(roles[rows.role.fillna(-1).astype(int)])))
            columns.append((f"{side}_name", _texts(rows.resolved)))
        yield _with_metadata(columns, documents)


def document_tables(
    store: Store, scripts: pd.DataFrame, found: Found | None, documents: np.ndarray
) -> Iterator[pa.Table]:
    """`scripts` has the `script`, `title` and `path` of the documents that have one."""
    cells: list[tuple[str, pd.Series]] = []
    lines: list[tuple[str, pd.Series]] = []
    if found:
        firsts = found.told.drop_duplicates(["document", "step"])
        lines = [
            (s.name, firsts[firsts.step == n].set_index("document"))
            for n, s in enumerate(found.steps)
        ]
        fillers = found.cast.drop_duplicates(["who", "role"]).drop_duplicates(
            ["document", "role", "resolved"]
        )
        cells = [
            (role.name, fillers[fillers.role == n].groupby("document").resolved.agg("; ".join))
            for n, role in enumerate(found.roles)
        ]
    documents = documents[np.argsort(store.arrays.number[documents])]
    for start in range(0, max(len(documents), 1), BATCH_ROWS):
        own = documents[start : start + BATCH_ROWS]
        table = store.documents.take(own)
        columns: Columns = [("document", table["document"])]
        columns += [(name, _texts(scripts[name].reindex(own))) for name in scripts]
        for name, events in lines:
            told = events.reindex(own)
            sentences = pd.Series(store.texts(told.line.fillna(-1).astype(int)), own, object)
            columns.append((name, _texts(sentences.fillna(told.phrase))))
        columns += [(name, _texts(filled.reindex(own))) for name, filled in cells]
        yield _with_metadata(columns, table)


def assigned(found: Found, id_: str, title: str) -> pd.DataFrame:
    """The `scripts` of `document_tables`, for one script's documents."""
    paths = path_names(found).reindex(found.documents).astype("string")
    return pd.DataFrame({"script": id_, "title": title, "path": paths}, found.documents)


def _as_written(cast: pd.DataFrame) -> pd.Series:
    return cast.phrase.where(cast.phrase != "", cast.word)


def _texts(values: Any) -> pa.Array:
    return pa.array(np.asarray(values, object), pa.string(), from_pandas=True)


def _with_metadata(columns: Columns, documents: pa.Table) -> pa.Table:
    """A name that is taken gets a word after it."""
    named: dict[str, Any] = {}
    metadata = zip(documents.column_names[1:], documents.columns[1:], strict=True)
    for suffix, own in ((" (2)", columns), (" (metadata)", metadata)):
        for name, values in own:
            while name in named:
                name += suffix
            named[name] = values
    return pa.table(named)
