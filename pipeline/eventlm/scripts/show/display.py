"""What the terminal, the figure and the pages share. It imports nothing that is slow to load."""

import re
from typing import Any

Script = dict[str, Any]
# What XML forbids, and the controls that would steer a terminal or reverse the text around them.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
FILE_SUFFIXES = (".yaml", ".yml")  # of a script file, whose path is its script's id
PARAPHRASES, OUTLINED = 4, 5  # how many of a step's other verbs, and of a kind's steps, are shown
QUOTES = 5  # for each step and arrow, in JSON or a page
CUES = {
    "word": "a word such as “after”",
    "date": "dates",
    "tense": "tense",
    "telling": "the order of telling",
}


def printable(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def percent(count: int, total: int) -> str:
    """Only none is 0%, and only all is 100%."""
    rounded = int(100 * count / max(total, 1) + 0.5)  # a half goes up, as in the explorer
    return "<1%" if count and not rounded else f"{min(rounded, 100 - (count < total))}%"


def step_numbers(script: Script) -> list[str]:
    """A step with no arrow has no place in time, and so no number."""
    placed = {edge[end] for edge in script["order"] for end in ("before", "after")}
    return [str(n + 1) if n in placed else "" for n in range(len(script["steps"]))]


def outline(script: Script, most: int = OUTLINED) -> str:
    """The commonest steps of the chain of arrows that is told most: "climbed > fell > died".

    Where the arrows join only minor steps, it is the commonest steps: "arrested, charged".
    """
    counts = [step["documents"] for step in script["steps"]]

    def weight(chain: list[int]) -> int:
        return sum(counts[n] for n in chain)

    ending_at: dict[int, list[int]] = {}
    for before, after in sorted((edge["before"], edge["after"]) for edge in script["order"]):
        chain = [*ending_at.get(before, [before]), after]
        ending_at[after] = max(ending_at.get(after, []), chain, key=weight)
    commonest = sorted(range(len(counts)), key=lambda n: -counts[n])
    chain = max(ending_at.values(), key=weight, default=[])
    chained = sorted([n for n in commonest if n in chain][:most])
    is_main = 2 * weight(chained) >= weight(commonest[:most])
    between, shown = (" > ", chained) if is_main else (", ", commonest[:most])
    return printable(between.join(script["steps"][n]["name"] for n in shown))
