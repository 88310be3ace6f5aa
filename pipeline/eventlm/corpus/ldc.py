"""The LDC's newswire formats: NITF (the NYT Annotated Corpus) and Gigaword SGML."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from lxml import etree

from eventlm.corpus.markup import parsed_xml
from eventlm.corpus.records import Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source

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
    lines, start, size = list[str](), 0, 0
    for number, line in chain(source.lines(), [(0, "<DOC>")]):  # which ends the last one
        if lines and (_DOC_START.match(line) or _is_closed(lines[-1])):
            yield source.parsed(start, "".join(lines), partial(_story, f"{source.label}:{start}"))
            lines, size = [], 0
        if lines or not line.isspace():
            start = start if lines else number
            lines.append(line)
            source.check_size(size := size + len(line), start)


def _is_closed(sgml: str) -> bool:
    return sgml.rstrip().upper().endswith("</DOC>")


def _story(default_id: str, sgml: str) -> Document:
    opening = _DOC_START.match(sgml)
    if not opening or not _is_closed(sgml):
        raise ValueError('expected <DOC id=".." type=".."> ... </DOC>')
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(opening[1])}
    name = attributes.get("id", "")  # AFP_ENG_19940512.0003
    if attributes.get("type", "story").lower() != "story":
        return Document(name or default_id, drop_reason="not_a_story")
    parts = _TEXT_TAG.split(sgml)
    if len(parts) % 2 == 0:
        raise ValueError("<TEXT> is never closed")
    text = html.unescape(_PARAGRAPH_TAG.sub("\n\n", "\n\n".join(parts[1::2])))
    metadata = {"source": name.partition("_")[0], "date": _day(name)}
    return Document(name or default_id, text, metadata=metadata)
