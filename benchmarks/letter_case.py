"""How many of a corpus's events are the same when it is put in capitals, or in lower case."""

import json
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import typer

from benchmarks.extracted import extract, scores
from benchmarks.measure import show
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings

SLOTS = ("document", "verb", "subject", "object", "preposition")


def main(corpus: Path, documents: int = 300, skip: int = 300) -> None:
    """The documents are shuffled. The first 300 are skipped, since rules were developed on them."""
    texts = [each.text for each in read_corpus(ReaderSettings(path=str(corpus)), print)]
    random.Random(0).shuffle(texts)
    texts = texts[skip : skip + documents]
    original = _events(texts, str)
    rows = []
    for name, recase in (("capitals", str.upper), ("lower case", str.lower)):
        found = _events(texts, recase)
        rows.append([name, *scores((found & original).total(), found.total(), original.total())])
    title = f"{original.total():,} events of {len(texts)} documents"
    show(title, ("copy", "precision", "recall", "F1"), rows)


def _events(texts: list[str], recase: Callable[[str], str]) -> Counter[tuple]:
    lines = (json.dumps({"id": str(i), "text": recase(text)}) for i, text in enumerate(texts))
    rows = extract("\n".join(lines), "sample.jsonl", "--id-column", "id")
    return Counter(tuple(row[slot] for slot in SLOTS) for row in rows)


if __name__ == "__main__":
    typer.run(main)
