"""A news database's export, which holds many articles and their fields in one file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from eventlm.corpus.records import Document

# LexisNexis opens each article with the first, and Nexis Uni closes it with the second.
_NUMBERED = re.compile(r"^[ \t]*(?:Document \d+ of \d+|\d+ of \d+ DOCUMENTS?)[ \t]*$", re.M | re.I)
_ENDED = re.compile(r"^[ \t]*End of Document[ \t]*$", re.M)
_FIELD = re.compile(
    r"^[ \t]*(byline|section|length|dateline|highlight|load-date|language|graphic|url|type|subject"
    r"|publication-type|document-type|journal-code|organization|company|person|industry|geographic"
    r"|country|state|city|ticker|correction|distribution|edition):[ \t\xa0]*",
    re.M | re.I,
)
_LEGAL = re.compile(
    r"^[ \t]*(?:Copyright (?:\(c\) |\u00a9 ?)?\d{4}|All Rights Reserved).*$", re.M | re.I
)
_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.M)
_DATE = re.compile(r"([A-Z][a-z]+ \d\d?),? (\d{4})")


def articles_of(document: Document) -> Iterator[Document]:
    """The document itself, unless it is such an export."""
    text = document.text
    if _NUMBERED.search(text) and _FIELD.search(text):
        articles = _NUMBERED.split(text)[1:]
    elif _ENDED.search(text) and _BODY.search(text):
        articles = [each for each in _ENDED.split(text) if each.strip()]
    else:
        yield document
        return
    for number, article in enumerate(articles, start=1):
        body, fields = _article(_LEGAL.sub("", article))
        yield Document(f"{document.id}:{number}", body, metadata={**document.metadata, **fields})


def _article(text: str) -> tuple[str, dict[str, Any]]:
    fields: dict[str, Any] = {}
    heading, body = [], []
    is_heading = bool(_BODY.search(text)) or any(
        m[1].lower() == "length" for m in _FIELD.finditer(text)
    )
    # A field runs to the next one, or to the end of its paragraph.
    text = _BODY.sub("\n\nLength:\n\n", _FIELD.sub(r"\n\n\g<0>", text))
    for block in filter(None, map(str.strip, re.split(r"\n\s*\n", text))):
        if field := _FIELD.match(block):
            is_heading = False
            fields.setdefault(field[1].lower(), " ".join(block[field.end() :].split()))
        elif is_heading:
            heading.append(block)
        elif block != "Classification":
            body.append(block)
    lines = [" ".join(line.split()) for block in heading for line in block.splitlines()]
    dated = next((n for n, line in enumerate(lines) if _DATE.match(line)), None)
    if dated is None:
        return "\n\n".join([*heading, *body]), fields
    # The publication comes just before the date, and the headline before both or after them.
    after = heading[-1:] if dated < len(lines) - len(heading[-1].splitlines()) else []
    headline = " ".join(" ".join(after or lines[: max(dated - 1, 0)]).split())
    fields |= {
        "publication": lines[dated - 1] if dated else None,
        "date": lines[dated],
        "headline": headline,
    }
    for name in ("date", "load-date"):
        if day := _DATE.match(fields.get(name) or ""):
            with suppress(ValueError):
                fields[name] = datetime.strptime(" ".join(day.groups()), "%B %d %Y").date()
    return "\n\n".join(filter(None, [headline, *body])), fields
