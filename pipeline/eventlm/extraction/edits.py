"""Showing the parser a better-formed text than was written, while words keep their own offsets."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eventlm.extraction.parser import Parse
from eventlm.extraction.tree import Word, words_of

# Where spaCy cuts words apart with no space between them.
_OPEN = re.compile(r"""(?:^| )["'({$]*$""")
_CLOSED = re.compile(r"""(?:'s)?[.,;:!?"')]*+(?: |$)""")


class Edit(NamedTuple):
    """The parser is shown one word in place of text[start:end], or extra words if that is empty."""

    start: int
    end: int
    shown: str
    text: str | None = None  # what rules take the word for, if not for what was written
    tag: str | None = None  # overrides the parser's
    label: str = ""  # see Word.label


def insertion(place: int, shown: str, text: str | None = None) -> Edit:
    return Edit(place, place, shown, text)


def in_order(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Of two that overlap, the first is kept. None is left to run into a word beside it."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not kept or kept[-1].end <= edit.start:
            touches = kept and kept[-1].end == edit.start
            last = kept[-1].shown if touches else text[max(edit.start - 3, 0) : edit.start]
            before = " " * (edit.shown[0].isalnum() and not _OPEN.search(last))
            after = " " * (edit.shown[-1].isalnum() and not _CLOSED.match(text, edit.end))
            shown = before + edit.shown + after
            kept.append(edit._replace(shown=shown.lstrip() if last.endswith(" ") else shown))
    return kept


def edited(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """text[start:end] as the parser sees it. Edits must be `in_order`."""
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.shown]
        start = edit.end
    return "".join([*parts, text[start:end]])


def restored(parse: Parse, text: str, edits: Sequence[Edit], start: int = 0) -> list[Word]:
    """The words of `text`, from a parse of `edited(text, edits, start)`.

    An inserted word has nothing `written`.
    """
    words = words_of(parse)
    shift, pending = start, list(reversed(edits))
    for word in words if edits or start else ():
        while pending and word.start + shift >= pending[-1].start + len(pending[-1].shown):
            done = pending.pop()
            shift += done.end - done.start - len(done.shown)
        word.start += shift
        if pending and word.start >= (edit := pending[-1]).start:
            word.start, word.written = edit.start, text[edit.start : edit.end]
            word.text = edit.text or word.written.lower() or word.text
            word.tag, word.label = edit.tag or word.tag, edit.label
    return words
