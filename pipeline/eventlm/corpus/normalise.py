"""One spelling for text that people save in many ways."""

import hashlib
import re
import unicodedata

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u00b4", "'"),
        **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff", None),  # invisible
    }
)
# "didnt" and "didn`t" would otherwise lose their negation.
_AUXILIARIES = "do does did is are was were has have had could would should".split()
_AFTER_AUXILIARY = "|".join(rf"(?<=\b{word}n)" for word in _AUXILIARIES)
# Looking back from the "n" is several times faster than trying each auxiliary at each word.
_MISTYPED_NOT = re.compile(
    rf"([nN])(?=`?[tT]\b)(?i:{_AFTER_AUXILIARY}|(?<=\b(?:wo|ca)n)(?=`))`?([tT])"
)
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\u2029|\n[^\S\n]*\u2022")
_RULED_LINE = re.compile(r"\n[ \t]*+[-=*_~#+\u2500-\u257f][-=*_~#+\u2500-\u257f \t]{2,}+(?=\n)")
_PAST_VERB = re.compile(r"\s*+[a-z]{2,30}ed ", re.IGNORECASE)
_MARKDOWN_INLINE = re.compile(r"[*_](?<![\w*].)[*_]{0,2}[^\s*_]|\]\(")
_MARKDOWN_BLOCK = re.compile(r"\s*+(?:(?:[-*+]|#{1,6}|1\.) |```)")
_MARKDOWN_LIST = re.compile(r"[:.] *+\n *+(?:[-*+]|1\.) ")
# The tokeniser takes `door,--and` for one word, and likewise a long dash beside punctuation.
_TIGHT_DASH = re.compile(r"--+|\u2014(?:(?<=[^\w ].)|(?=[^\w ]))")
# spaCy's tokeniser takes quadratic time, or worse, in the length of an unbroken run.
MAX_WORD_CHARACTERS = 200
_SYMBOL_RUN = re.compile(r"([^\w ])[^\w ]{19,}")


def clean(text: str) -> str:
    """Straight quotes, composed accents and single spaces, on one line."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    text = _MISTYPED_NOT.sub(r"\1'\2", text.replace("``", '"').replace("''", '"'))
    return " ".join(text.split())


def paragraphs(text: str) -> list[str]:
    """What the parser is given: prose without its typography.

    Blank lines, ruled lines and bullets end paragraphs. A single line break is only hard wrapping.
    """
    blocks = _PARAGRAPH_BREAK.split(_RULED_LINE.sub("\n", f"\n{text}\n"))
    lines = (_spaced(clean(part)) for block in blocks for part in _unmarked(block))
    return [line for line in lines if line]


def text_hash(text: str) -> int:
    """64 bits that ignore letter case and white space, so that duplicates share them."""
    squeezed = "".join(clean(text).lower().split())
    return int.from_bytes(hashlib.blake2b(squeezed.encode(), digest_size=8).digest())


def _unmarked(block: str) -> list[str]:
    if (
        _MARKDOWN_INLINE.search(block)
        or _MARKDOWN_BLOCK.match(block)
        or _MARKDOWN_LIST.search(block)
    ):
        from eventlm.corpus.markup import without_markdown

        return without_markdown(block).split("\n\n")
    # A log has an entry on each line, with no full stops: "CHECKED OIL", "REPLACED BELT".
    lines = block.strip().split("\n")
    is_log = 2 * sum(bool(_PAST_VERB.match(line)) for line in lines) > max(len(lines), 2)
    return lines if is_log else [block]


def _spaced(line: str) -> str:
    """`door--and` is two words and a dash, and a row of symbols says no more than its first."""
    line = _TIGHT_DASH.sub(r" \g<0> ", _SYMBOL_RUN.sub(r"\1 ", line))
    words = line.split()
    if max(map(len, words), default=0) > MAX_WORD_CHARACTERS:
        words = [
            word[start : start + MAX_WORD_CHARACTERS]
            for word in words
            for start in range(0, len(word), MAX_WORD_CHARACTERS)
        ]
    return " ".join(words)
