"""Text of any length to trees, from stored parses where there are any."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from eventlm.corpus.records import MAX_SENTENCE_CHARACTERS
from eventlm.extraction.edits import Edit, edited, in_order, restored
from eventlm.extraction.fragments import completed
from eventlm.extraction.parse_store import key_of, packed, unpacked
from eventlm.extraction.parser import Parse, Pipeline
from eventlm.extraction.placeholders import entry_ends, placeholder_edits
from eventlm.extraction.result_store import Entries
from eventlm.extraction.tree import ParsedSentence, Word, sentence_of
from eventlm.extraction.truecasing import truecased
from eventlm.lexicon.wordnet import Lexicon

_SENTENCE_END = re.compile(r"""(?<=[a-z0-9]{4}[.!?])["')]? (?=["'(]?[a-z])""", re.IGNORECASE)


class Parser(NamedTuple):
    pipeline: Pipeline
    lexicon: Lexicon


def load_parser(folder: Path) -> Parser:
    return Parser(Pipeline(folder), Lexicon(folder))


def pieces(text: str) -> Iterator[str]:
    """Cut a text for the parser: after each entry of a form or a log, and where it is too long."""
    for start, end in pairwise([0, *entry_ends(text), len(text)]):
        if piece := text[start:end].strip():
            yield from _short_pieces(piece)


def _short_pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_SENTENCE_CHARACTERS:
        limit = start + MAX_SENTENCE_CHARACTERS
        ends = [match.end() for match in _SENTENCE_END.finditer(text, start, limit)]
        end = ends[-1] if ends else text.rfind(" ", start, limit) + 1 or limit
        yield text[start:end].rstrip()
        start = end
    yield text[start:]


class _Text(NamedTuple):
    written: str
    cased: str  # of the same length, in ordinary letter case
    edits: list[Edit]
    shown: str  # to the parser
    parses: dict[str, Parse]  # its own under `name`, and its reworded sentences' under their text

    @property
    def name(self) -> str:
        """Most texts are shown as they were written, and then need not be stored twice."""
        return "" if self.shown == self.written else f"={self.shown}"


def parse(
    parser: Parser, texts: Sequence[tuple[str, bool]], entries: Entries
) -> Iterator[list[ParsedSentence]]:
    """The sentences of each (text, is one sentence) pair. New parses are added to `entries`."""
    keys = [key_of(*text) for text in texts]
    read, unparsed = [], []
    for (written, is_one_sentence), key in zip(texts, keys, strict=True):
        cased = truecased(written, parser.lexicon)
        edits = placeholder_edits(cased)
        stored = unpacked(entries.get(key))
        read.append(text := _Text(written, cased, edits, edited(cased, edits), stored))
        if text.name not in stored:
            unparsed.append((text.shown, is_one_sentence))
    fresh = parser.pipeline.parse(unparsed)
    for text, key in zip(read, keys, strict=True):
        known = len(text.parses)
        if text.name not in text.parses:
            text.parses[text.name] = next(fresh)
        sentences = list(_sentences(parser, text))
        if len(text.parses) > known:
            entries[key] = packed(text.parses)
        text.parses.clear()  # so that a shard's parses are not all in memory at once
        yield sentences


def _sentences(parser: Parser, text: _Text) -> Iterator[ParsedSentence]:
    parsed = text.parses[text.name]
    words = restored(parsed, text.cased, text.edits)
    for first, last in pairwise([*parsed.sentences, len(words)]):
        if own := words[first:last]:
            again = partial(_reparse, parser.pipeline, text, own[0].start, own[-1].end)
            yield sentence_of(text.written, completed(own, again, parser.lexicon), parser.lexicon)


def _reparse(pipeline: Pipeline, text: _Text, start: int, end: int, more: list[Edit]) -> list[Word]:
    """One sentence, with the edits that it was first parsed with, and more."""
    first = [edit for edit in text.edits if start <= edit.start < end]
    edits = in_order(text.cased, [*first, *more])
    if (shown := edited(text.cased, edits, start, end)) not in text.parses:
        [text.parses[shown]] = pipeline.parse([(shown, True)])
    return [word for word in restored(text.parses[shown], text.cased, edits, start) if word.written]
