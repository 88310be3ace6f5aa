"""Words of opposite meaning, which an encoder takes for alike."""

from functools import cache
from pathlib import Path

_DIRECTIONS = "on off/onto off/in out/into out/up down/to from/into from/for against"


@cache
def antonyms() -> list[tuple[str, str]]:
    """Verbs, particles and prepositions."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split() for line in [*lines, *_DIRECTIONS.split("/")] if line[0] != "#")
    return [(one, other) for one, other in pairs]
