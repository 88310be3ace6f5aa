"""Text of any length to trees, from stored parses where there are any."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from eventlm.corpus.records import MAX_SENTENCE_CHARACTERS
from eventlm.extraction.headlines import is_headline, parse_headline
from eventlm.extraction.imperatives import as_imperative
from eventlm.extraction.parse_store import key_of, packed, unpacked
from eventlm.extraction.parser import Parse, Pipeline
from eventlm.extraction.result_store import Entries
from eventlm.extraction.tree import ParsedSentence, Reparse, Word, sentence_of, words_of
from eventlm.lexicon.wordnet import Lexicon

_SENTENCE_END = re.compile(r"""(?<=[a-z0-9]{3}[.!?])["')]? (?=["'(]?[A-Z])""")
_AS_WRITTEN = ""  # the key of a text's own parse; a reparse is keyed by its rewritten tokens


class Parser(NamedTuple):
    pipeline: Pipeline
    lexicon: Lexicon


def load_parser(folder: Path) -> Parser:
    return Parser(Pipeline(folder), Lexicon(folder))


def pieces(text: str) -> Iterator[str]:
    """Cut a long text for the parser, at a sentence's end where there is one."""
    start = 0
    while len(text) - start > MAX_SENTENCE_CHARACTERS:
        limit = start + MAX_SENTENCE_CHARACTERS
        ends = [match.end() for match in _SENTENCE_END.finditer(text, start, limit)]
        end = ends[-1] if ends else text.rfind(" ", start, limit) + 1 or limit
        yield text[start:end].rstrip()
        start = end
    yield text[start:]


def parse(
    parser: Parser, texts: Sequence[tuple[str, bool]], entries: Entries
) -> Iterator[list[ParsedSentence]]:
    """The sentences of each (text, is one sentence) pair. New parses are added to `entries`."""
    keys = [key_of(*text) for text in texts]
    stored = [unpacked(entries.get(key)) for key in keys]
    fresh = parser.pipeline.parse([t for t, own in zip(texts, stored, strict=True) if not own])
    for (text, _), key, known in zip(texts, keys, stored, strict=True):
        parses = dict(known) or {_AS_WRITTEN: next(fresh)}
        again = partial(_reparse, parser.pipeline, parses)
        sentences = _sentences(text, parses[_AS_WRITTEN], again, parser.lexicon)
        if len(parses) > len(known):
            entries[key] = packed(parses)
        yield sentences


def _sentences(text: str, parsed: Parse, again: Reparse, lexicon: Lexicon) -> list[ParsedSentence]:
    if not (words := words_of(parsed)):
        return []
    if is_headline(words) and (headline := parse_headline(words, again, lexicon)):
        return [sentence_of(text, headline, lexicon)]
    return [
        sentence_of(text, as_imperative(words[start:end], again, lexicon), lexicon)
        for start, end in pairwise([*parsed.sentences, len(words)])
    ]


def _reparse(
    pipeline: Pipeline, parses: dict[str, Parse], words: list[Word], shown: list[str], first: int
) -> list[Word]:
    if (name := " ".join(shown)) not in parses:
        parses[name] = pipeline.parse_tokens(shown)
    parsed = words_of(parses[name])[first:][: len(words)]
    kept = set(parsed)
    for new, old in zip(parsed, words, strict=True):
        new.start, new.written, new.text = old.start, old.written, old.text
        new.children = [child for child in new.children if child in kept]
        new.head = new.head if new.head in kept else None
    return parsed
