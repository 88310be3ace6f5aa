"""The scripts of one corpus, as the Python API gives them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pyarrow as pa

from eventlm.errors import UserError
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.scripts.display import Script
from eventlm.scripts.finding import Found, completed, outline_of
from eventlm.scripts.quoting import QUOTES, documents_of, script_of
from eventlm.scripts.schemas import Scorer, attested_schema
from eventlm.scripts.seeds import is_id, lemma_of, read_seed
from eventlm.scripts.store import AGENT, OBLIQUE, PATIENT, Store
from eventlm.scripts.subsets import Where, column_named, listed, passages_where

if TYPE_CHECKING:
    import pandas as pd

Quotes = int | Literal["all"]


class Scripts:
    """From `open_scripts`. A script is the dict that `eventlm scripts --json` prints."""

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)

    def recurring(
        self, *, quotes: Quotes = QUOTES, where: Where | None = None, by: str | None = None
    ) -> list[Script]:
        """The corpus's best-attested scripts, distinct from each other.

        With `where`, those that the subset holds, as counted in it.
        """
        stored = self._store.recurring()
        if (quotes, where or None, by) == (QUOTES, None, None):
            return stored
        passages_where(self._store, where or {})  # a slip is refused even if nothing is listed
        found = (self.around(each["id"], quotes=quotes, where=where, by=by) for each in stored)
        return [script for script in found if script["documents"]]

    def around(
        self,
        seed: str | Event,
        *,
        quotes: Quotes = QUOTES,
        where: Where | None = None,
        by: str | None = None,
    ) -> Script:
        """The script around an event, a noun or a script's `id`.

        `where` maps a metadata column to the value or values to keep, and `by` names one to
        compare the steps by.
        """
        if quotes != "all" and not (isinstance(quotes, int) and quotes >= 0):
            raise UserError(f'quotes is a count or "all", not {quotes!r}.')
        if by is not None:
            column_named(self._store, by)
        found = self._found(text := str(seed), where)
        title = None if is_id(text) else text
        script = script_of(self._store, found, title, None if quotes == "all" else quotes)
        if where:
            script["where"] = {column: listed(values) for column, values in where.items()}
        if by is not None:
            from eventlm.scripts.comparing import comparison_of

            script["by"] = comparison_of(self._store, found, by)
        return script

    def evidence(self, script: Script) -> pd.DataFrame:
        """A row for each mention of each step, however many the script quotes."""
        return pa.concat_tables(self._evidence(script)).to_pandas()

    def write_evidence(self, script: Script, file: str | PathLike[str]) -> None:
        """The same rows as a .csv or .parquet file, a batch at a time."""
        from eventlm.scripts.evidence import write_evidence

        write_evidence(Path(file), self._evidence(script))

    def documents(self, event: Event) -> int:
        """How many documents assert this event, in any inflection."""
        return len(documents_of(self._store, rows_asserting(self._store, event)))

    def schema(self, seed: Sequence[Event], events: int, score: Scorer) -> list[Event]:
        """Up to so many attested events that follow the seed, as `score` ranks them."""
        return attested_schema(self._store, seed, events, score)

    def _evidence(self, script: Script) -> Iterator[pa.Table]:
        from eventlm.scripts.evidence import evidence_tables

        return evidence_tables(self._store, self._found(script["id"], script.get("where")))

    def _found(self, seed: str, where: Where | None) -> Found:
        allowed = passages_where(self._store, where or {})
        return completed(
            self._store, outline_of(self._store, read_seed(self._store, seed), allowed)
        )


def rows_asserting(store: Store, event: Event) -> np.ndarray:
    """Its subject and object are as a text has them, so the voice decides which slots they are."""
    lemmas = lemma_of(store, event.verb, "verb"), *(lemma_of(store, w, "noun") for w in event[1:3])
    verb, subject, obj, preposition = store.codes([*lemmas, event.preposition or ""])
    rows = store.rows_with(verb)
    events = store.events[rows]

    def has(slots: np.ndarray, word: int) -> np.ndarray:
        own = (events[name][np.arange(len(rows)), slots] for name in ("lemma", "noun", "name"))
        return np.any([each == word for each in own], axis=0)

    passive = events["is_passive"]
    is_held = (events["verb"] == verb) & has(np.where(passive, PATIENT, AGENT), subject)
    if event.object not in (NULL, UNKNOWN):
        is_agent = passive & (event.preposition == "by")
        is_direct = ~passive & (event.preposition is None)
        is_held &= has(np.select([is_agent, is_direct], [AGENT, PATIENT], OBLIQUE), obj)
        is_held &= is_agent | is_direct | (events["preposition"] == preposition)
    return rows[is_held & ~events["is_alleged"] & ~events["is_planned"]]
