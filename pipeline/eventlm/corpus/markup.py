"""The running text of XML, HTML and Markdown, with a blank line between paragraphs."""

import html.entities
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache

from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from eventlm.corpus.parts import passages
from eventlm.corpus.source import Source, Unreadable


class Role(Enum):
    """What an element means for the text around it."""

    INLINE = auto()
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
_MARKDOWN_DEPTH = 40  # a list takes two levels
_PASSAGE_CHARACTERS = 4000  # too few to nest emphasis deeper than the HTML parser goes
_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+\n.*?\n\+\+\+\n", re.DOTALL)
_BLANK_LINES = re.compile(r"\n\s*\n")


def running_text(root: etree._Element, role_of: Callable[[etree._Element], Role]) -> str:
    parts: list[str] = []
    blocks = [Role.BLOCK]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        role, is_start = role_of(element), event == "start"
        if role is Role.OMITTED and is_start:
            walk.skip_subtree()
            continue
        text = (element.text if is_start else element.tail) or ""
        if role is Role.LINE and not is_start:
            parts.append("\n")
            text = text.lstrip()
        elif role in (Role.BLOCK, Role.VERBATIM):
            parts.append("\n\n")
            if is_start:
                blocks.append(role)
            else:
                blocks.pop()
        parts.append(text if blocks[-1] is Role.VERBATIM else text.replace("\n", " "))
    return _BLANK_LINES.sub("\n\n", "".join(parts)).strip()


def xml_root(source: Source) -> etree._Element:
    """A DOCTYPE may name a remote DTD. Nothing is fetched and no declared entity is expanded."""
    content = source.whole_bytes()
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(source.name, error.lineno, f"not well-formed XML ({error.msg})") from error
    for entity in root.iter(etree.Entity):  # "&rsquo;" and its like need no DTD
        entity.tail = html.entities.html5.get(f"{entity.name};", "") + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, etree.Comment, with_tail=False)
    return root


def html_text(page: str) -> str:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(page.encode(errors="replace"), parser)
    for error in parser.error_log.filter_from_fatals():  # the parser drops all that follows one
        raise ValueError(f"its HTML cannot be read to the end ({error.message.strip()})")
    return "" if root is None else running_text(root, _html_role)


def markdown_text(document: str) -> str:
    parser = _markdown()
    notes: dict[str, object] = {}
    tokens = parser.parse(_TOML_FRONT_MATTER.sub("", document), notes)
    # At its limit the parser drops the rest without a word.
    if any(token.nesting > 0 and token.level >= _MARKDOWN_DEPTH - 1 for token in tokens):
        raise ValueError(f"its lists or quotations nest past the limit of {_MARKDOWN_DEPTH} levels")
    return html_text(parser.renderer.render(tokens, parser.options, notes))


def without_markdown(paragraph: str) -> str:
    """Takes out what people also type in plain text: emphasis, links, bullets and headings."""
    pages = map(_casual_markdown().render, passages(paragraph, _PASSAGE_CHARACTERS))
    return " ".join(map(html_text, pages))


def _html_role(element: etree._Element) -> Role:
    is_code = element.tag == "pre" and element.find("code") is not None
    is_note_mark = element.tag == "sup" and element.find("a") is not None
    is_note = is_note_mark or element.get("class") == "footnotes"
    return Role.OMITTED if is_code or is_note else _HTML_ROLES.get(element.tag, Role.INLINE)


@cache
def _markdown() -> MarkdownIt:
    # Entities are left for `repair`, which also knows Windows' numbers, such as "&#146;".
    parser = MarkdownIt(options_update={"maxNesting": _MARKDOWN_DEPTH}).disable("entity")
    parser.enable(["table", "strikethrough"])
    return parser.use(front_matter_plugin).use(footnote_plugin).use(tasklists_plugin)


@cache
def _casual_markdown() -> MarkdownIt:
    # Outside Markdown an indent marks a quotation, and so do backticks.
    parser = MarkdownIt(options_update={"html": False, "maxNesting": _MARKDOWN_DEPTH})
    return parser.disable(["code", "backticks", "reference"])
