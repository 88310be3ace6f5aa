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
_MISTYPED_NOT = re.compile(
    r"\b((?:do|does|did|is|are|was|were|has|have|had|could|would|should|(?:wo|ca)(?=n`))n)`?(t)\b",
    re.IGNORECASE,
)
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\u2029")


def clean(text: str) -> str:
    """Straight quotes, composed accents and single spaces, on one line."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    text = _MISTYPED_NOT.sub(r"\1'\2", text.replace("``", '"').replace("''", '"'))
    return " ".join(text.split())


def paragraphs(text: str) -> list[str]:
    """Blank lines end paragraphs. A single line break is only hard wrapping."""
    return [line for line in map(clean, _PARAGRAPH_BREAK.split(text)) if line]


def text_hash(text: str) -> int:
    """64 bits that ignore letter case and white space, so that duplicates share them."""
    squeezed = "".join(clean(text).lower().split())
    return int.from_bytes(hashlib.blake2b(squeezed.encode(), digest_size=8).digest())
