"""The scripts of one corpus, as the Python API gives them."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from eventlm.errors import UserError
from eventlm.events import UNKNOWN, Event
from eventlm.files import write_text
from eventlm.scripts.comparing import BY_STEP, comparison_of
from eventlm.scripts.documents.situations import situation_of
from eventlm.scripts.documents.statements import read_seed, statements_of
from eventlm.scripts.documents.subsets import Where, column_in, listed, rows_where
from eventlm.scripts.documents.titles import title_of
from eventlm.scripts.documents.typed import typed_seed
from eventlm.scripts.finding import Found, Plan, find
from eventlm.scripts.index.store import ASSIGNED, KIND, KINDS, SAMPLES, Store
from eventlm.scripts.order.paths import variants_of
from eventlm.scripts.schemas import Scorer, attested_schema
from eventlm.scripts.show.display import FILE_SUFFIXES, QUOTES, Script
from eventlm.scripts.show.notebook import Kinds, ShownScript
from eventlm.scripts.show.quoting import described
from eventlm.scripts.show.sampling import PAGE_BYTES, sample_of
from eventlm.scripts.show.tables import assigned, document_tables, evidence_tables
from eventlm.scripts.steps.files import file_text, read_script_file, script_file_of
from eventlm.scripts.suggesting import nearest_seeds, note_on
from eventlm.scripts.weights import WEIGHTS
from eventlm.spreadsheets import write_tables
from eventlm.typed.seeds import is_id

Quotes = int | Literal["all"]
File = str | PathLike[str]


class Answer(NamedTuple):
    id: str
    title: str
    plan: Plan
    found: Found


class Scripts:
    """From `open_scripts`. A script is the dict that `eventlm scripts --json` prints."""

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)
        self._cached = lru_cache(2)(self._new_answer)

    def size(self, where: Where | None = None) -> int:
        """How many documents the corpus has, or a subset of it."""
        return int(self._allowed(where).sum())

    def recurring(
        self,
        *,
        quotes: Quotes = QUOTES,
        where: Where | None = None,
        by: str | None = None,
        variants: bool = False,
    ) -> list[Script]:
        """The scripts of the corpus's kinds, the largest first.

        With `where`, those that the subset holds, as counted in it.
        """
        stored = json.loads((self._store.folder / KINDS).read_bytes())
        if (quotes, where or None, by, variants) == (QUOTES, None, None, False):
            return Kinds(map(ShownScript, stored))
        if by and by.startswith(BY_STEP):
            raise UserError(f"{by} names a step of one script. Give its seed or its number.")
        kinds = self._assigned().script
        held = set(kinds[self._allowed(where)[kinds.index]])
        asked = {"quotes": quotes, "where": where, "by": by, "variants": variants}
        found = [self.around(each["id"], **asked) for each in stored if each["id"] in held]  # type: ignore[arg-type]
        return Kinds(sorted(found, key=lambda script: -script["situation_documents"]))

    def around(
        self,
        seed: File | Event,
        *,
        quotes: Quotes = QUOTES,
        where: Where | None = None,
        by: str | None = None,
        variants: bool = False,
    ) -> Script:
        """The script around an event or a noun, or that of an `id` or of a script file.

        `where` maps a metadata column to the value or values to keep. `by` names a column, or
        "step:NAME", to compare the steps by.
        """
        if quotes != "all" and not (isinstance(quotes, int) and quotes >= 0):
            raise UserError(f'quotes is a count or "all", not {quotes!r}.')
        if by is not None and not by.startswith(BY_STEP):
            column_in(self._store.documents, by)
        id_, title, plan, found = self._answer(seed, where)
        nearest = []
        if not plan.steps and not id_.startswith(KIND):
            nearest = nearest_seeds(self._store, plan.seeds[0].seed, found, self._allowed(where))
        script: dict = {
            "id": id_,
            "title": title,
            "note": note_on(found, nearest),
            "nearest": nearest,
        }
        script |= described(self._store, found, None if quotes == "all" else quotes)
        if where:
            script["where"] = {column: listed(values) for column, values in where.items()}
        if by is not None:
            script["by"] = comparison_of(self._store, found, by)
        if variants:
            script["variants"] = variants_of(found, self._store.documents["document"].to_pylist())
        return ShownScript(script)

    def evidence(self, script: Script) -> pd.DataFrame:
        """A row for each mention of each step, however many the script quotes."""
        return pa.concat_tables(evidence_tables(self._store, self._again(script).found)).to_pandas()

    def write_evidence(self, script: Script, file: File) -> None:
        """The same rows as a .csv, .parquet or .xlsx file, a batch at a time."""
        write_tables(Path(file), evidence_tables(self._store, self._again(script).found))

    def table(
        self, script: Script | File | None = None, *, where: Where | None = None
    ) -> pd.DataFrame:
        """A row for each document: its kind or, given a script, its steps and roles in that."""
        return pa.concat_tables(self._tables(script, where)).to_pandas()

    def write_table(
        self, script: Script | File | None, file: File, *, where: Where | None = None
    ) -> None:
        """The same rows as a .csv, .parquet or .xlsx file, a batch at a time."""
        write_tables(Path(file), self._tables(script, where))

    def save(self, script: Script, file: File) -> None:
        """Write a script file, to edit and to use in place of a seed."""
        _, title, plan, found = self._answer(script["id"], None)
        if plan.steps:
            raise UserError(f"{script['id']} is a script file already. Copy it to keep your edits.")
        if not found.steps:
            raise UserError(f'"{title}" has no steps to save.')
        write_text(Path(file), script_file_of(self._store, found, script["title"], plan.seeds[0]))

    def samples(self, scripts: Sequence[Script]) -> Iterator[dict[str, Any]]:
        """What the explorer shows of each, beyond its JSON. Those of the kinds are stored."""
        file = self._store.folder / SAMPLES
        stored = json.loads(file.read_bytes()) if file.is_file() else {}
        for script in scripts:
            if script["id"] in stored and "where" not in script:
                yield stored[script["id"]]
                continue
            id_, _, plan, found = self._again(script)
            if plan.steps:
                text = file_text(Path(id_))
            else:
                text = script_file_of(self._store, found, script["title"], plan.seeds[0])
            yield sample_of(self._store, found, PAGE_BYTES / len(scripts)) | {"file": text}

    def documents(self, event: Event) -> int:
        """How many documents assert this event, in any inflection."""
        if UNKNOWN in event[:2]:
            return 0
        seed, _ = read_seed(self._store, str(event), event.verb)
        return statements_of(self._store, seed).document.nunique()

    def schema(self, seed: Sequence[Event], events: int, score: Scorer) -> list[Event]:
        """Up to so many later steps of the seed's script, as `score` ranks them."""
        return attested_schema(self._store, seed, events, score)

    def _tables(self, script: Script | File | None, where: Where | None) -> Iterator[pa.Table]:
        if script is None:
            rows, found = self._assigned(), None
        else:
            if isinstance(script, dict):
                script, where = script["id"], where or script.get("where")
            id_, title, _, found = self._answer(script, where)
            rows = assigned(found, id_, title)
        return document_tables(self._store, rows, found, np.flatnonzero(self._allowed(where)))

    def _assigned(self) -> pd.DataFrame:
        return pd.read_parquet(self._store.folder / ASSIGNED)

    def _allowed(self, where: Where | None) -> np.ndarray:
        return (
            rows_where(self._store.documents, where) if where else np.ones(self._store.size, bool)
        )

    def _again(self, script: Script) -> Answer:
        return self._answer(script["id"], script.get("where"))

    def _answer(self, seed: File | Event, where: Where | None) -> Answer:
        text = str(seed) if isinstance(seed, Event) else os.fspath(seed)
        is_file = text.lower().endswith(FILE_SUFFIXES)
        edited = Path(text).stat().st_mtime_ns if is_file and Path(text).is_file() else 0
        subset = json.dumps({name: listed(values) for name, values in (where or {}).items()})
        return self._cached(text, subset, edited)

    def _new_answer(self, text: str, subset: str, _: int) -> Answer:
        store, is_allowed = self._store, self._allowed(json.loads(subset))
        if text.lower().endswith(FILE_SUFFIXES):
            title, seeds, steps = read_script_file(store, Path(text))
            situations = [situation_of(store, each, WEIGHTS) for each in seeds]
            plan = Plan(reduce(np.union1d, situations or [np.arange(store.size)]), seeds, steps)
            return Answer(text, title, plan, find(store, plan, is_allowed))
        typed = typed_seed(store, read_seed(store, text.removeprefix(KIND))[0])
        if text.startswith(KIND) and len(kind := self._assigned().query("script == @text")):
            id_, title, documents = text, kind.title.iloc[0], kind.index.to_numpy()
        else:  # a kind that a rebuild has lost opens as its title's script
            title = title_of(store, typed.seed, typed.statements) if is_id(text) else text
            id_, documents = typed.seed.id, situation_of(store, typed, WEIGHTS)
        plan = Plan(documents, [typed])
        return Answer(id_, title, plan, find(store, plan, is_allowed))
