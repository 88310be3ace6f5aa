"""A Project Gutenberg book without what the project adds to it."""

import re

_MARKER = re.compile(
    r"(?P<start>\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*"
    r"|\*END[* ]THE SMALL PRINT.{0,200})"
    r"|\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|\*\*\* ?START: FULL LICENSE"
    r"|^ {0,9}End of (?:the |this )?Project Gutenberg(?:['\u2019]s| E-?(?:book|text))"
    r"|^ {0,9}(?-i:THE FULL PROJECT GUTENBERG.{0,4} LICENSE)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDIT = re.compile(r"\A\s*+(?:Produced|E-?text prepared|Transcribed) (?:by|from) (?:.+\n)+")
_ILLUSTRATION = re.compile(r"\[Illustration[^\[\]]*+\]")


def without_licence(text: str) -> str:
    """What lies between the start and end markers, of each book if several were joined."""
    if "Gutenberg" not in text and "GUTENBERG" not in text:
        return text
    markers = list(_MARKER.finditer(text))
    if not markers:
        return text
    books = [] if markers[0]["start"] else [text[: markers[0].start()]]
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    books += [text[m.end() : end] for m, end in zip(markers, ends, strict=True) if m["start"]]
    return "\n\n".join(_ILLUSTRATION.sub("", _CREDIT.sub("", book)).strip() for book in books)
