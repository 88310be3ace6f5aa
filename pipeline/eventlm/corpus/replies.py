"""What mail programs add to a reply: a header, and marks before the quoted lines."""

import re
from collections.abc import Iterator
from itertools import groupby

_MARKS = re.compile(r"[ \t]*+(?:>(?![\d=])[ \t]*+)*+")  # but ">5 mg" is a quantity
_HEADER = re.compile(
    # "On Mon, 3 May, Ann wrote:". News has "On May 3, Lee wrote:", so more evidence is needed.
    r"(?:^|(?<=[.!?] ))[> \t]*+(?:-+ )?(?:On (?=(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b|\d+[-/.]\d"
    r"|.{0,150}(?:\d:\d\d(?! [ap]\.m)|\w@\w))(?:.{0,200}\n)??.{0,200}?\bwrote:(?: -+)?"
    r"|(?:On .{0,200}?|[^\n.!?]{0,80}?)\b(?:wrote|writes):(?=\s*+>))"
    # Outlook's, and that of a forwarded message.
    r"|^[> \t]*+(?:-+ ?(?:Original|Forwarded) message ?-+|Begin forwarded message:"
    r"|From: .*+(?=\n[> \t]*Sent: ))\s*?(?:\n[> \t]*+(?:From|Sent|Date|To|Cc|Subject):.*+)*+$",
    re.MULTILINE | re.IGNORECASE,
)
_MAY_BE_A_REPLY = re.compile(r">|wrote:|sent: |message ?[-:]")


def quoted_blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each run of lines at one depth of quotation, without its marks, and whether it is quoted."""
    if not _MAY_BE_A_REPLY.search(text.lower()):
        yield text, False
        return
    lines = _HEADER.sub("\n\n", text).split("\n")
    marked = ((_MARKS.match(line)[0], line) for line in lines)  # type: ignore[index]
    for depth, own in groupby(marked, key=lambda pair: pair[0].count(">")):
        yield "\n".join(line[len(marks) * bool(depth) :] for marks, line in own), depth > 0
