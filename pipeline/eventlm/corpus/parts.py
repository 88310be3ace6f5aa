"""Cutting a long document into parts."""

from collections.abc import Iterator
from dataclasses import replace

from eventlm.corpus.records import Document, Sentence

_BEST_CUTS = ("\n\n", ".\n", ". ", "\n", " ")


def parts(document: Document, limit: int | None) -> list[Document]:
    if limit is None or document.characters <= limit:
        return [document]
    if document.sentences:
        cut = [replace(document, sentences=run) for run in _runs(document.sentences, limit)]
    else:
        cut = [replace(document, text=text) for text in passages(document.text, limit)]
    return [replace(part, id=f"{document.id}#{n}") for n, part in enumerate(cut, start=1)]


def passages(text: str, limit: int) -> Iterator[str]:
    """Cut at a paragraph's end if one is near the limit, else a sentence's, else a word's."""
    start = 0
    while len(text) - start > limit:
        places = ((text.rfind(cut, start + limit // 2, start + limit), cut) for cut in _BEST_CUTS)
        end = next((place + len(cut) for place, cut in places if place >= 0), start + limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _runs(sentences: tuple[Sentence, ...], limit: int) -> Iterator[tuple[Sentence, ...]]:
    start = size = 0
    for index, sentence in enumerate(sentences):
        if size and size + len(sentence.text) > limit:
            yield sentences[start:index]
            start, size = index, 0
        size += len(sentence.text)
    yield sentences[start:]
