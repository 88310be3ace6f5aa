"""TEI XML (P4 and P5), in which literary corpora are published: the reading text of each work."""

from collections.abc import Iterator

from lxml import etree

from eventlm.corpus.markup import Role, local_name, parsed_xml, running_text, xml_contents
from eventlm.corpus.records import Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_BLOCKS = """ab argument body byline cell closer dateline div div1 div2 div3 div4 div5 div6 div7
    epigraph head item label lg opener p postscript salute signed sp trailer u""".split()
_OMITTED = "back del desc figDesc figure front fw note speaker surplus".split()
_ROLES = {
    **dict.fromkeys(_BLOCKS, Role.BLOCK),
    **dict.fromkeys(_OMITTED, Role.OMITTED),
    **dict.fromkeys(("cb", "l", "lb", "pb", "s", "stage"), Role.LINE),
    "w": Role.WORD,
}
_RANKS = {"lem": -1, "sic": 1, "orig": 1, "abbr": 1}  # of variant readings; the lowest is kept


def read_tei(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    root = parsed_xml(source.whole_bytes(), source.name)
    works = list(root.iter("{*}TEI", "{*}TEI.2"))
    if not works:
        yield source.malformed(root.sourceline, f"expected <TEI>, found <{root.tag}>")
    for number, work in enumerate(works, start=1):
        text = work.find("{*}text")
        place = source.label if work is root else f"{source.label}:{number}"
        if text is not None:
            _join_broken_words(text)
            _keep_one_reading(text)
        yield Document(
            work.get(_XML_ID) or work.get("id") or place,
            "" if text is None else running_text(text, xml_contents, _role),
        )


def _role(element: etree._Element) -> Role:
    name = local_name(element)
    return Role.INLINE if element.get("break") == "no" else _ROLES.get(name, Role.INLINE)


def _keep_one_reading(text: etree._Element) -> None:
    """Of textual variants, keep the editor's (<corr> over <sic>, say), or else the first."""
    for holder in list(text.iter("{*}choice", "{*}app", "{*}rdgGrp")):
        readings = [each for each in holder if local_name(each) not in ("note", "wit", "witDetail")]
        readings.sort(key=lambda each: _RANKS.get(local_name(each), 0))
        holder.text, holder[:] = None, readings[:1]
        for reading in holder:
            reading.tail = None


def _join_broken_words(text: etree._Element) -> None:
    """Indenting puts white space inside words, around <lb break="no"/>."""
    for mark in text.iterfind(".//*[@break='no']"):
        mark.tail = (mark.tail or "").lstrip()
        before = mark.getprevious()
        holder, slot = (mark.getparent(), "text") if before is None else (before, "tail")
        setattr(holder, slot, (getattr(holder, slot) or "").rstrip().removesuffix("-"))
