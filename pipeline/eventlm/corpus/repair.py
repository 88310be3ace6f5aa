"""Repairing text: mojibake, terminal codes, HTML, broken words and Project Gutenberg's licence."""

import re

import ftfy
from ftfy.fixes import unescape_html

from eventlm.corpus.markup import html_text
from eventlm.corpus.normalise import paragraphs
from eventlm.lexicon.inflections import is_word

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
_BREAK = re.compile(r"[-\xad\u2010][ \t]*\r?\n")
_BROKEN_WORD = re.compile(r"\b(?<!\s-)([^\W\d_]++)([-\xad\u2010])[ \t]*\r?\n[ \t]*([^\W\d_]+)")
_MAX_ESCAPINGS = 4  # feeds escape HTML whose entities were escaped already: "&amp;amp;#39;"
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


def repaired(text: str) -> str:
    """Undamaged text comes back unchanged."""
    text = repaired_characters(text)
    for _ in range(_MAX_ESCAPINGS):
        plainer = html_text(text) if _HTML_TAG.search(text) else unescape_html(text)
        if plainer == text:
            break
        text = repaired_characters(plainer)
    return _unbroken(without_licence(text))


def _unbroken(text: str) -> str:
    """Across two lines, "ar-rested" is one word and "long-serving" keeps its hyphen."""
    if not _BREAK.search(text):
        return text
    own = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", text.lower()))

    def joined(broken: re.Match[str]) -> str:
        first, hyphen, second = broken.groups()
        whole = f"{first}{second}".lower()
        if second in ("and", "or", "to") and not is_word(whole):  # "pre- and post-war"
            return broken[0]
        is_compound = second[0].isupper() != first.isupper() or f"{first}-{second}".lower() in own
        is_compound |= not (whole in own or is_word(whole)) and all(
            len(w) > 2 and is_word(w.lower()) for w in (first, second)
        )
        return first + "-" * (hyphen != "\xad" and is_compound) + second

    return _BROKEN_WORD.sub(joined, text)


def repaired_sentence(text: str) -> str:
    return " ".join(paragraphs(repaired(text)))


def repaired_characters(text: str) -> str:
    if not _UNUSUAL.search(text):
        return text
    lines = _RARER_TERMINAL_CODE.sub("", text).split("\n")
    return "\n".join(
        ftfy.fix_text(line, _CHARACTERS_ONLY) if _UNUSUAL.search(line) else line for line in lines
    )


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
