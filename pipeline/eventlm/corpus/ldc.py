"""The LDC's newswire formats: NITF (the NYT Annotated Corpus) and Gigaword SGML."""

import html
import html.entities
import re
from collections.abc import Iterator

from lxml import etree

from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.sources import Source, Unreadable

_DOC_START = re.compile(r"\s*<DOC\b([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(id|type)\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)
_TEXT_TAG = re.compile(r"</?TEXT>", re.IGNORECASE)
_PARAGRAPH_TAG = re.compile(r"</?P>", re.IGNORECASE)


def read_nitf(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    content = source.stream.read(MAX_RECORD_CHARACTERS + 1)
    if len(content) > MAX_RECORD_CHARACTERS:
        yield source.malformed(None, TOO_LONG)
        return
    # The DOCTYPE names a remote DTD. Nothing is fetched and no declared entity is expanded.
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        yield source.malformed(error.lineno, f"not well-formed XML ({error.msg})")
        return
    if etree.QName(root).localname != "nitf":
        yield source.malformed(root.sourceline, f"expected <nitf>, found <{root.tag}>")
        return
    for entity in root.iter(etree.Entity):  # "&rsquo;" and its like need no DTD
        entity.tail = html.entities.html5.get(f"{entity.name};", "") + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, etree.Comment, with_tail=False)
    identifier = root.find("{*}head/{*}docdata/{*}doc-id[@id-string]")
    paragraphs = root.iterfind(".//{*}block[@class='full_text']/{*}p")
    yield Document(
        source.label if identifier is None else identifier.get("id-string"),
        "\n\n".join("".join(paragraph.itertext()) for paragraph in paragraphs),
    )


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
    return Document(identifier, html.unescape(_PARAGRAPH_TAG.sub("\n\n", "\n\n".join(parts[1::2]))))
