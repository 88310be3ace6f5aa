"""Small pieces of English."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(things: Iterable[object]) -> str:
    """ "a, b and c". A system's name may have commas of its own."""
    *most, last = map(str, things)
    separator = "; " if any(", " in each for each in most) else ", "
    return f"{separator.join(most)} and {last}" if most else last


def sentences(*parts: object) -> str:
    """Those that apply, as in `sentences("Always.", has_seeds and "Sometimes.")`."""
    return " ".join(str(part) for part in parts if part)
