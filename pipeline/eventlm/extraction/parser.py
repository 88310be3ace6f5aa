"""Loading a spaCy pipeline, and parsing text of any length with it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from threadpoolctl import ThreadpoolController

from eventlm.corpus.records import MAX_SENTENCE_CHARACTERS
from eventlm.errors import UserError
from eventlm.extraction.headlines import is_headline, parse_headline
from eventlm.extraction.tree import ParsedSentence, sentence_of, words_of
from eventlm.lexicon.wordnet import Lexicon

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

UNUSED_COMPONENTS = ["ner", "lemmatizer", "attribute_ruler", "senter"]
BATCH_CHARACTERS = 10_000
_SENTENCE_END = re.compile(r"""(?<=[a-z0-9]{3}[.!?])["')]? (?=["'(]?[A-Z])""")


class Parser(NamedTuple):
    nlp: Language
    lexicon: Lexicon


def load_parser(folder: Path) -> Parser:
    import spacy
    from thinc.api import Model, NumpyOps

    try:
        nlp = spacy.load(folder, exclude=UNUSED_COMPONENTS)
    except (OSError, ValueError) as error:
        raise UserError(f"The spaCy pipeline in {folder} does not load: {error}") from error
    if not {"nsubj", "dobj", "pobj"} <= set(nlp.pipe_labels.get("parser", ())):
        raise UserError(
            f"The spaCy pipeline in {folder} has no parser with the labels of the English "
            "pipelines (nsubj, dobj, pobj). Name another, such as en_core_web_sm."
        )
    # Half of parsing is matrix products, and NumPy's BLAS does them faster than spaCy's default.
    blas = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(network := getattr(component, "model", None), Model):
            for layer in network.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = blas
    return Parser(nlp, Lexicon(folder))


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


def parse(parser: Parser, texts: Iterable[tuple[str, bool]]) -> Iterator[list[ParsedSentence]]:
    """The sentences of each (text, is one sentence) pair."""
    nlp = parser.nlp
    threads = ThreadpoolController()
    for batch in _batches(texts):
        docs = [nlp.make_doc(text) for text, _ in batch]
        for doc, (_, is_one_sentence) in zip(docs, batch, strict=True):
            if is_one_sentence:
                for token in doc:
                    token.is_sent_start = token.i == 0
        with threads.limit(limits=1):  # cores are shared out as workers, not as threads
            docs = list(nlp.pipe(docs, batch_size=len(docs)))
        for (text, _), doc in zip(batch, docs, strict=True):
            yield _sentences(text, doc, parser)


def _sentences(text: str, doc: Doc, parser: Parser) -> list[ParsedSentence]:
    if not (words := words_of(doc)):
        return []
    if is_headline(words) and (headline := parse_headline(words, *parser)):
        return [sentence_of(text, headline, parser.lexicon)]
    starts = [0, *(i for i in (doc.to_array("SENT_START") == 1).nonzero()[0].tolist() if i)]
    return [
        sentence_of(text, words[start:end], parser.lexicon)
        for start, end in pairwise([*starts, len(words)])
    ]


def _batches(texts: Iterable[tuple[str, bool]]) -> Iterator[list[tuple[str, bool]]]:
    """Batches of bounded size, so that memory does not depend on how long documents are."""
    batch: list[tuple[str, bool]] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text[0])) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
