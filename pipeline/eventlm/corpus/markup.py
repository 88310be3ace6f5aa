"""The running text of XML, HTML and Markdown, with a blank line between paragraphs."""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import Any, TypeVar

import turbohtml
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from eventlm.corpus.parts import passages
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG
from eventlm.corpus.source import Unreadable


class Role(Enum):
    """What an element means for the text around it."""

    INLINE = auto()
    WORD = auto()  # has a space before it
    LINE = auto()
    BLOCK = auto()
    VERBATIM = auto()  # a block in which blank lines count
    OMITTED = auto()


_HTML_BLOCKS = """address article aside blockquote caption center dd details div dl dt fieldset
    figcaption figure form h1 h2 h3 h4 h5 h6 header hr li main ol p section summary table td th tr
    ul""".split()
_HTML_OMITTED = """button del footer head iframe nav noscript rp rt s script select strike style
    svg template title""".split()
_HTML_ROLES = {
    **dict.fromkeys(_HTML_BLOCKS, Role.BLOCK),
    **dict.fromkeys(_HTML_OMITTED, Role.OMITTED),
    **dict.fromkeys(("body", "pre"), Role.VERBATIM),  # a cell may be plain text with a few tags
    "br": Role.LINE,
}
_NEED_NO_END = frozenset([*_HTML_BLOCKS, *"a b body br em html i img input link meta span".split()])
# The "<" of "x<y", which opens no tag since no ">" comes before the next "<".
_STRAY = r"""<(?=[A-Za-z])(?!(?:=\s*"[^"]{0,2000}+"|=\s*'[^']{0,2000}+'|[^<>])*+>)"""
# An HTML parser would take XHTML's <title/> to run to the end of the page.
_SELF_CLOSED = r"<(?![bB][rR]\b)([A-Za-z][\w:-]*+)((?:\s[^<>]*?)?)/>"
# What an element's epub:type or role calls page numbers and notes.
_APPARATUS = frozenset("pagebreak noteref footnote footnotes endnote endnotes".split())
_OPENING, _CLOSING = re.compile(r"<([A-Za-z][\w:-]*)"), re.compile(r"</([\w:-]+)")
_MARKDOWN_DEPTH = 40  # a list takes two levels
_PASSAGE_CHARACTERS = 4000  # bounds how deep emphasis can nest
# "---" may also be a horizontal rule, so front matter must open with a key.
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+) *\n\s*(?:#.*\n)*[\w\"-]+ ?[:=](?s:.*?)\n(?:\1|\.\.\.) *(?:\n|\Z)"
)
_BLANK_LINES = re.compile(r"\n\s*\n")
Node = TypeVar("Node")


def running_text(
    root: Node, contents: Callable[[Node], Iterable[Node | str]], role_of: Callable[[Node], Role]
) -> str:
    parts: list[str] = []
    stack = [(iter([root]), "", False)]  # remaining children, closing text, is verbatim
    while stack:
        rest, edge, is_verbatim = stack[-1]
        node = next(rest, None)
        if node is None:
            parts.append(edge)
            stack.pop()
        elif isinstance(node, str):
            text = node.lstrip() if parts[-1:] == ["\n"] else node
            parts.append(text if is_verbatim else text.replace("\n", " "))
        elif (role := role_of(node)) is not Role.OMITTED:
            is_block = role in (Role.BLOCK, Role.VERBATIM)
            parts.append("\n\n" if is_block else " " * (role is not Role.INLINE))
            edge = "\n\n" if is_block else "\n" * (role is Role.LINE)
            verbatim = role is Role.VERBATIM if is_block else is_verbatim
            stack.append((iter(contents(node)), edge, verbatim))  # type: ignore[arg-type]
    return _BLANK_LINES.sub("\n\n", "".join(parts)).strip()


def xml_contents(element: etree._Element) -> Iterator[etree._Element | str]:
    yield element.text or ""
    for child in element:
        yield from (child, child.tail or "")


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def parsed_xml(content: bytes, file: str) -> etree._Element:
    """A DOCTYPE may name a remote DTD or a file. Nothing is fetched, and no file is read."""
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_pis=True, recover=True
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(file, error.lineno, f"not well-formed XML ({error.msg})") from error
    # A repeated xml:id is the one error that loses no text.
    for fault in parser.error_log.filter_from_errors():
        if fault.type_name not in ("DTD_ID_REDEFINED", "DTD_XMLID_VALUE", "WAR_UNDECLARED_ENTITY"):
            raise Unreadable(file, fault.line, f"not well-formed XML ({fault.message})")
    own = root.getroottree().docinfo.internalDTD
    declared = {
        each.name: each.content or "" for each in (own.iterentities() if own is not None else ())
    }

    @cache
    def text_of(name: str) -> str:  # lxml has already rejected loops and huge expansions
        if name not in declared:
            return html.entities.html5.get(f"{name};", "")  # "&rsquo;" and its like need no DTD
        return re.sub(
            r"&([\w.-]+);|<[^<>]*>", lambda inner: text_of(inner[1] or ""), declared[name]
        )

    size = 0
    for entity in root.iter(etree.Entity):
        if (size := size + len(text_of(entity.name))) > MAX_RECORD_CHARACTERS:
            raise Unreadable(file, entity.sourceline, TOO_LONG)
        entity.tail = text_of(entity.name) + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, etree.Comment, with_tail=False)
    return root


def page_text(page: bytes | str) -> str:
    """Given bytes, the parser finds their encoding as a browser would."""
    for pattern, plain in ((_STRAY, "&lt;"), (_SELF_CLOSED, r"<\1\2></\1>")):
        if isinstance(page, bytes):
            page = re.sub(pattern.encode(), plain.encode(), page)
        else:
            page = re.sub(pattern, plain, page)
    root = turbohtml.parse(page, positions=False).select_one("html")
    return running_text(root, _html_contents, _html_role)


def xhtml_text(page: bytes) -> str:
    """As XML, or as HTML if it is not well-formed, which many e-books' chapters are not."""
    try:
        return page_text(etree.tostring(parsed_xml(page, "page"), encoding="unicode"))
    except Unreadable:
        return page_text(page)


def html_text(text: str) -> str:
    """The text of prose with some HTML in it. An unclosed tag such as "<title>" stays as text."""
    tags = _NEED_NO_END | {name.lower() for name in _CLOSING.findall(text)}
    text = _OPENING.sub(lambda tag: tag[0] if tag[1].lower() in tags else f"&lt;{tag[1]}", text)
    return page_text(text.encode(errors="replace").decode())


def markdown_text(document: str) -> str:
    parser = _markdown()
    notes: dict[str, object] = {}
    tokens = parser.parse(_FRONT_MATTER.sub("", document), notes)
    # At its nesting limit the parser silently drops the rest.
    if any(token.nesting > 0 and token.level >= _MARKDOWN_DEPTH - 1 for token in tokens):
        raise ValueError(f"its lists or quotations nest past the limit of {_MARKDOWN_DEPTH} levels")
    return html_text(parser.renderer.render(tokens, parser.options, notes))


def without_markdown(paragraph: str) -> str:
    """Takes out what people also type in plain text: emphasis, links, bullets and headings."""
    pages = map(_casual_markdown().render, passages(paragraph, _PASSAGE_CHARACTERS))
    return " ".join(map(html_text, pages))


def _html_contents(element: Any) -> Iterator[Any]:
    for child in element.children:
        if isinstance(child, turbohtml.Text):
            yield child.text
        elif isinstance(child, turbohtml.Element):
            yield child


def _html_role(element: Any) -> Role:
    is_code = element.tag == "pre" and element.select_one("code") is not None
    is_note_mark = element.tag == "sup" and element.select_one("a") is not None
    kinds = " ".join(element.attr(name) or "" for name in ("epub:type", "role")).replace("doc-", "")
    is_apparatus = not _APPARATUS.isdisjoint(kinds.split())
    is_note = is_note_mark or is_apparatus or any(map(element.has_class, ("footnotes", "pagenum")))
    return Role.OMITTED if is_code or is_note else _HTML_ROLES.get(element.tag, Role.INLINE)


@cache
def _markdown() -> MarkdownIt:
    # Entities are left for `repair`, which also knows Windows' numbers, such as "&#146;".
    # Indented text is read as prose, since code is usually fenced.
    parser = MarkdownIt(options_update={"maxNesting": _MARKDOWN_DEPTH}).disable(["entity", "code"])
    parser.enable(["table", "strikethrough"])
    return parser.use(footnote_plugin).use(tasklists_plugin)


@cache
def _casual_markdown() -> MarkdownIt:
    # Outside Markdown an indent marks a quotation, and so do backticks.
    parser = MarkdownIt(options_update={"html": False, "maxNesting": _MARKDOWN_DEPTH})
    return parser.disable(["code", "backticks", "reference"])
