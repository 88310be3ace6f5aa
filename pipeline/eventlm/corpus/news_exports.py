"""An export of LexisNexis or Nexis Uni, which holds many articles and their fields in one file.

The layouts are those that the R packages LexisNexisTools and tm.plugin.lexisnexis describe.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from eventlm.corpus.dates import moment_of
from eventlm.corpus.records import Document


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\S\n]*+(?:{pattern})[^\S\n]*+$", re.MULTILINE)


# LexisNexis opens each article with the first, and Nexis Uni closes it with the second.
_NUMBERED = _line(r"(?i:Document \d+ of \d+|\d+ of \d+ DOCUMENTS?)")
_ENDED = _line("End of Document")
_OWN_FIELD = _line(r"(?i:length:\s[\d,]+ words|load-date:\s.*\d{4})|BODY:.*")
_COVER = _line(
    r"(?i:(?:download request|time of request|job number|client/matter|search terms|search type"
    r"|narrowed by):.*|.*-None-|content type\b.*|news(?:\s.*\b(?:sources?|timeline):.*)?"
    r"|documents \(\d+\)|results list.*|\d+\. .*|.*About LexisNexis.*)"
)
_HEAD_FIELDS = "headline|byline|section|length|dateline|highlight"
_BODY = re.compile(r"^[^\S\n]*+(?:Body[^\S\n]*+$|BODY:)", re.MULTILINE)
_LAST_HEAD_FIELDS = re.compile(
    rf"^[^\S\n]*+(?i:length):\s[\d,]+ words.*"
    rf"(?:\s++(?:HIGHLIGHT:\s*+.*(?:\n.*\S.*)*|(?:{_HEAD_FIELDS.upper()}):.*))*+",
    re.MULTILINE,
)
_LEGAL = _line(r"(?i:Copyright (?:\(c\) |\u00a9 ?)?\d{4}.*|All Rights Reserved\.?)")
_TAIL = _line(
    r"(?:LOAD-DATE|Load-Date|LANGUAGE|GRAPHIC):.*|URL: http.*|[A-Z-]+: .*\(\d+%\).*"
    r"|Classification(?=\s++[\w-]+:)"
)
_DATE = re.compile(
    r"(?:[A-Z][a-z]+day,? )?(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
    r"\.?(?: \d\d?)?,? \d{4}\b"
)


def export_mark(text: str) -> re.Pattern[str] | None:
    """What divides the articles, if most of them have a field that only these databases write."""
    for mark in (_NUMBERED, _ENDED):
        pieces = mark.split(text)
        articles = pieces[1:] if mark is _NUMBERED else pieces[:-1]
        sure = (a for a in articles if _OWN_FIELD.search(a))
        if 2 * sum(mark is _NUMBERED or bool(_BODY.search(a)) for a in sure) > len(articles):
            return mark
    return None


def articles_of(document: Document) -> Iterator[Document]:
    """The document itself, unless it is an export. Then each line is text, or a field, or cover."""
    if not (mark := export_mark(document.text)):
        yield document
        return
    opening, *articles = mark.split(document.text)
    if mark is _ENDED:  # the list of results runs on into the first article
        body = _BODY.search(opening)
        listed = list(_COVER.finditer(opening, 0, body.start() if body else 0))
        end = listed[-1].end() if listed[1:] else 0
        opening, articles = opening[:end], [opening[end:], *articles]
    if opening.strip():
        reason = "export_cover" if _COVER.search(opening) else None
        yield Document(f"{document.id}:0", opening, drop_reason=reason, metadata=document.metadata)
    for number, article in enumerate(filter(str.strip, articles), start=1):
        text, fields = _article(article, is_headline_first=mark is _ENDED)
        yield Document(f"{document.id}:{number}", text, metadata={**document.metadata, **fields})


def _article(text: str, is_headline_first: bool) -> tuple[str, dict[str, str]]:
    """Fields are read only above the body and below it, where a line cannot be the story's."""
    head = tail = ""
    if label := _BODY.search(text):
        head, text = text[: label.start()], text[label.end() :]
    elif last := _LAST_HEAD_FIELDS.search(text):
        head, text = text[: last.end()], text[last.end() :]
    if start := _TAIL.search(text):
        text, tail = text[: start.start()], text[start.start() :].replace("Classification", "", 1)
    fields: dict[str, str] = {}
    lines = _without_fields(head, f"(?i:{_HEAD_FIELDS})", fields)
    rest = _without_fields(tail, "[A-Z][A-Za-z-]+", fields)
    dated = [n for n, line in enumerate(lines) if _DATE.match(line.strip())]
    if dated:
        fields = _masthead(lines, dated[-1 if is_headline_first else 0], is_headline_first) | fields
    headline = [fields.get("headline", ""), *(() if dated else lines)]
    return "\n\n".join(filter(None, map(str.strip, [*headline, text, *rest]))), fields


def _without_fields(text: str, names: str, fields: dict[str, str]) -> list[str]:
    """Adds to `fields`, and returns the other lines. A field runs to the end of its paragraph."""
    others, name, words = [], None, defaultdict[str, list[str]](list)
    for line in text.split("\n"):
        if field := re.match(rf"\s*+({names}):(?!\S)", line):
            name, line = field[1].lower(), line[field.end() :]
        elif _LEGAL.match(line):
            name = "copyright"
        elif not line.strip() or name == "copyright":
            name = None
        if name:
            words[name] += line.split()
        elif line.strip():
            others.append(line)
    fields.update({name: " ".join(own) for name, own in words.items()})
    return others


def _masthead(lines: list[str], dated: int, is_headline_first: bool) -> dict[str, str]:
    """The paper comes just before the date, its edition after, and the headline first or last."""
    before, line, after = lines[:dated], lines[dated].strip(), lines[dated + 1 :]
    written = _DATE.match(line)[0]  # type: ignore[index]
    day, edition = moment_of(written), list[str]()
    while after and (
        is_headline_first
        or after[0].startswith(" " * 8)  # centred, like the date
        or re.search(r"\bE(?:dition|DITION)\b(?! [a-z])", after[0])
        or (edition and edition[-1].endswith(";"))
    ):
        edition.append(after.pop(0).strip())
    paper, headline = (before[-1:], before[:-1]) if is_headline_first else (before, after)
    rest = (
        re.sub(r"^[, ]*(?:[A-Z][a-z]+day)?[, ]*", "", line.removeprefix(written)) if day else line
    )
    found = {"publication": paper, "headline": headline, "edition": [rest, *edition]}
    found["date"] = [str(day.date())] if day else []
    return {name: " ".join(" ".join(own).split()) for name, own in found.items()}
