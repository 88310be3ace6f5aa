"""The scripts of one corpus, as the Python API gives them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from eventlm.events import NULL, UNKNOWN, Event
from eventlm.scripts.finding import script_around
from eventlm.scripts.seeds import read_seed
from eventlm.scripts.store import Store


class Scripts:
    """From `open_scripts`. A script is the dict that `eventlm scripts --json` prints."""

    def __init__(self, folder: Path, parser: Callable[[], str]) -> None:
        self._store, self._parser = Store(folder), parser

    def recurring(self) -> list[dict[str, Any]]:
        """The corpus's best-attested scripts, distinct from each other."""
        return self._store.recurring()

    def around(self, seed: str | Event) -> dict[str, Any]:
        """The script around one event, in English or as in "police arrested man"."""
        return script_around(
            self._store, read_seed(self._store, str(seed), self._parser), str(seed)
        )

    def documents(self, event: Event) -> int:
        """How many documents assert this event, in any inflection."""
        known = self._store.lookup("lemmas", "word", list(event[:3]))
        lemmas = {(row["kind"], row["word"]): row["lemma"] for row in known}
        verb, subject, obj = (
            lemmas.get((kind, word), word)
            for kind, word in zip(("verb", "noun", "noun"), event[:3], strict=True)
        )
        where, values = "verb = ? AND subject = ?", [verb, subject]
        if obj not in (NULL, UNKNOWN):
            where += " AND object = ? AND preposition = ?"
            values += [obj, event.preposition or ""]
        query = f"SELECT count(DISTINCT document_number) AS n FROM attested WHERE {where}"
        return self._store.rows(query, *values)[0]["n"]
