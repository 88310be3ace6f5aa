"""Undoing what happened to a text on its way: wrong decodings, terminal codes, HTML."""

import re

import ftfy
from ftfy.fixes import unescape_html

from eventlm.corpus.gutenberg import without_licence
from eventlm.corpus.markup import html_text
from eventlm.corpus.normalise import paragraphs

# Quotation marks and the like are left to `normalise`, and entities until the tags are gone.
_CHARACTERS_ONLY = ftfy.TextFixerConfig(
    unescape_html=False,
    fix_latin_ligatures=False,
    fix_character_width=False,
    uncurl_quotes=False,
    fix_line_breaks=False,
    normalization=None,
    explain=False,
)
# ftfy is slow, and has nothing to do on printable ASCII with typographic punctuation.
_UNUSUAL = re.compile(r"[^ -~\t-\r\u2010-\u2027]")
# The codes that ftfy leaves: private modes, links and titles, and character sets.
_RARER_TERMINAL_CODE = re.compile(r"\x1b(?:\[\?[\d;]*[a-z]|\][^\a\x1b\n]*(?:\a|\x1b\\)|\([B0])")
# Only HTML's own tags: news writes a ticker as <UAL.N>, and mail an address as <lee@example.com>.
_HTML_TAG = re.compile(
    r"</(?:a|article|b|blockquote|body|code|div|em|font|h[1-6]|html|i|li|mark|p|pre|script|section"
    r"|span|strong|style|sub|sup|td|u)>|<(?:br|hr|li|p) ?/?>|<(?:a|br|div|img|p|span) [\w-]+=",
    re.IGNORECASE,
)
_MAX_ESCAPINGS = 4  # feeds escape HTML whose entities were escaped already: "&amp;amp;#39;"


def repaired(text: str) -> str:
    """Sound text comes back as it is."""
    text = repaired_characters(text)
    for _ in range(_MAX_ESCAPINGS):
        plainer = html_text(text) if _HTML_TAG.search(text) else unescape_html(text)
        if plainer == text:
            break
        text = repaired_characters(plainer)
    return without_licence(text)


def repaired_sentence(text: str) -> str:
    return " ".join(paragraphs(repaired(text)))


def repaired_characters(text: str) -> str:
    if not _UNUSUAL.search(text):
        return text
    lines = _RARER_TERMINAL_CODE.sub("", text).split("\n")
    return "\n".join(
        ftfy.fix_text(line, _CHARACTERS_ONLY) if _UNUSUAL.search(line) else line for line in lines
    )
