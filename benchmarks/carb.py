"""Events against the gold tuples of CaRB (Bhardwaj et al. 2019)."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import linear_sum_assignment

from benchmarks.extracted import extract, scores
from benchmarks.measure import show

# The papers' filters drop these, so they are content words on neither side.
FUNCTION_WORDS = frozenset(
    """'s a about above after also am an are around as at be been before being but by can could did
    do does done down during for from get go gone got had has have having in including into is like
    may might must near not of on out over said say says shall should the through to told until up
    was went were will with without would""".split()
)
SLOTS = ("subject", "verb", "object")
Triple = tuple[set[str], ...]


def main(folder: Path) -> None:
    """FOLDER holds dev.sentences.txt and dev.gold.tsv."""
    text = (folder / "dev.sentences.txt").read_text(encoding="utf-8")
    gold = _gold(folder / "dev.gold.tsv", text.splitlines())
    events = defaultdict(set)
    for row in extract(text, "carb.txt", "--format", "sentences", "--no-filter"):
        if row["sentence"] in gold and row["verb"] not in FUNCTION_WORDS:
            events[row["sentence"]].add(tuple(row[slot] for slot in SLOTS))
    right = sum(_matched(found, gold[sentence]) for sentence, found in events.items())
    row = scores(right, sum(map(len, events.values())), sum(map(len, gold.values())))
    show("CaRB's development sentences", ("precision", "recall", "F1"), [row])


def _gold(file: Path, sentences: list[str]) -> dict[int, list[Triple]]:
    """By sentence. A tuple gives a triple for each argument after its first."""
    numbers = {sentence.replace(" ", ""): number for number, sentence in enumerate(sentences)}
    gold: dict[int, list[Triple]] = {}
    for line in file.read_text(encoding="utf-8").splitlines():
        sentence, *fields = line.split("\t")
        if (number := numbers.get(sentence.replace(" ", ""))) is not None:
            relation, *arguments = (_content(each) for each in fields if each[:3] != "C: ")
            triples = [(arguments[0], relation, later) for later in arguments[1:] if relation]
            gold.setdefault(number, []).extend(triples)
    return gold


def _content(phrase: str) -> set[str]:
    words = {part for word in phrase.lower().split() for part in (word, *word.split("-"))}
    return {word for word in words - FUNCTION_WORDS if any(map(str.isalnum, word))}


def _matched(events: set[tuple], triples: list[Triple]) -> int:
    """The most events that can each be given a triple of its own whose phrases hold its words."""
    fits = np.array([[all(map(set.__contains__, t, event)) for t in triples] for event in events])
    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


if __name__ == "__main__":
    typer.run(main)
