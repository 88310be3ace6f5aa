"""The LDC's newswire formats: NITF (the NYT Annotated Corpus) and Gigaword SGML."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from eventlm.corpus.markup import parsed_xml
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable

_DOC_START = re.compile(r"\s*<DOC\b([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(id|type)\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)
_TEXT_TAG = re.compile(r"</?TEXT>", re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(r"</?P>", re.IGNORECASE)


def read_nitf(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    root = parsed_xml(source.whole_bytes(), source.name)
    if etree.QName(root).localname != "nitf":
        yield source.malformed(root.sourceline, f"expected <nitf>, found <{root.tag}>")
        return
    identifier = root.find("{*}head/{*}docdata/{*}doc-id[@id-string]")
    paragraphs = root.iterfind(".//{*}block[@class='full_text']/{*}p")
    yield Document(
        source.label if identifier is None else identifier.get("id-string"),
        "\n\n".join("".join(paragraph.itertext()) for paragraph in paragraphs),
        metadata=_nitf_metadata(root),
    )


def _nitf_metadata(root: etree._Element) -> dict[str, object]:
    named = {each.get("name"): each.get("content") for each in root.iterfind("{*}head/{*}meta")}
    dates = root.xpath("//*[local-name() = 'pubdata']/@date.publication")
    return {
        "date": _day(dates[0]) if dates else None,
        "desk": named.get("dsk"),
        "sections": named.get("online_sections"),
        "headline": root.findtext(".//{*}hedline/{*}hl1"),
    }


def _day(text: str) -> str | None:
    """The ISO date of the first YYYYMMDD in a date or an id."""
    found = re.search(r"(\d{4})(\d\d)(\d\d)", text)
    return "-".join(found.groups()) if found else None


def read_gigaword(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    lines: list[str] = []
    start = size = 0
    for number, line in source.lines():
        if _DOC_START.match(line):
            if lines:
                yield _story(source, start, "".join(lines))
            lines, start, size = [], number, 0
        elif not lines:
            if line.isspace():
                continue
            start, size = number, 0
        lines.append(line)
        if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
            raise Unreadable(source.name, start, TOO_LONG)
        if line.rstrip().upper().endswith("</DOC>"):
            yield _story(source, start, "".join(lines))
            lines = []
    if lines:
        yield _story(source, start, "".join(lines))


def _story(source: Source, line: int, sgml: str) -> Record:
    try:
        source.check_decoded(sgml)
    except ValueError as error:
        return source.malformed(line, error)
    opening = _DOC_START.match(sgml)
    if not opening or not sgml.rstrip().upper().endswith("</DOC>"):
        return source.malformed(line, 'expected <DOC id=".." type=".."> ... </DOC>')
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(opening[1])}
    identifier = attributes.get("id") or f"{source.label}:{line}"
    if attributes.get("type", "story").lower() != "story":
        return Document(identifier, drop_reason="not_a_story")
    parts = _TEXT_TAG.split(sgml)
    if len(parts) % 2 == 0:
        return source.malformed(line, "<TEXT> is never closed")
    text = html.unescape(_PARAGRAPH_TAG.sub("\n\n", "\n\n".join(parts[1::2])))
    name = attributes.get("id", "")  # AFP_ENG_19940512.0003
    return Document(
        identifier, text, metadata={"source": name.partition("_")[0], "date": _day(name)}
    )
