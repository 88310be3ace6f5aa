"""What the terminal and the figure share. It imports nothing that is slow to load."""

import re
from typing import Any

Script = dict[str, Any]
# What XML forbids, and the controls that would steer a terminal or reverse the text around them.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def placed_steps(script: Script) -> set[int]:
    """Those that have a place in time."""
    return {edge[end] for edge in script["order"] for end in ("before", "after")}
