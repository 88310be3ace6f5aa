"""PDF files: their running text, without running heads and page numbers."""

import mmap
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from statistics import quantiles
from typing import IO

from eventlm.corpus.office import bounded, whole_file
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable, Unsuitable
from eventlm.corpus.unpacking import CHUNK_BYTES, check_expansion

MARGIN_LINES = 2  # at a page's head, and at its foot
FULL_LINE = 0.75  # of the usual length. A shorter line may end its paragraph.
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d+|[ivx]+)(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_STREAM = re.compile(rb"(?<!end)stream\r?\n")


def read_pdf(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    import pypdfium2 as pdfium

    pages, size = [], 0
    with whole_file(source) as file:
        _check_streams(file)
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise Unsuitable(source.name, "is encrypted. Save it with no password") from error
            raise
        with closing(document):
            for page in document:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                if (size := size + len(text)) > MAX_RECORD_CHARACTERS:
                    raise Unreadable(source.name, None, TOO_LONG)
                # PDFium joins a line that ends in a hyphen to the next, with a mark in its place.
                lines = re.sub("[\x02\ufffe]", "-\n", text).splitlines()
                pages.append([line.strip() for line in lines if line.strip()])
    if not any(pages):
        raise Unsuitable(source.name, "has no text, so it may be a scan. Run OCR on it first")
    yield bounded(source, _paragraphs(_without_margins(pages)))


def _without_margins(pages: list[list[str]]) -> list[str]:
    def margins(page: list[str]) -> dict[int, str]:
        places = {*range(len(page))[:MARGIN_LINES], *range(len(page))[-MARGIN_LINES:]}
        return {place: re.sub(r"[\d\s]+", "", page[place]) for place in places}

    seen = Counter(line for page in pages for line in set(margins(page).values()))
    # A repeated margin line is a header or footer. Two or three suffice: facing pages may differ.
    running = {line for line, count in seen.items() if count >= (2 if len(pages) <= 6 else 3)}
    lines = []
    for page in pages:
        left_out = {
            n
            for n, line in margins(page).items()
            if line in running or _PAGE_NUMBER.fullmatch(page[n])
        }
        lines += [line for place, line in enumerate(page) if place not in left_out]
    return lines


def _paragraphs(lines: list[str]) -> str:
    """A PDF has only lines. A paragraph ends at a short one, if a sentence could start next."""
    usual = quantiles([*map(len, lines), 0, 0], n=10)[-1]
    return "".join(
        line + ("\n\n" if len(line) < FULL_LINE * usual and not _runs_on(line, after) else "\n")
        for line, after in pairwise([*lines, ""])
    )


def _runs_on(line: str, after: str) -> bool:
    return line.endswith(("-", ",")) or after[:1].islower()


def _check_streams(file: IO[bytes]) -> None:
    """PDFium unpacks a stream whole, however large, so a bomb must be found before it does."""
    if not (packed := file.seek(0, 2)):
        return
    unpacked = 0
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        for start in [match.end() for match in _STREAM.finditer(content)]:
            inflater = zlib.decompressobj()
            with suppress(zlib.error):  # it is packed in another way
                while not inflater.eof and start < packed:
                    unpacked += len(inflater.decompress(content[start : start + CHUNK_BYTES // 16]))
                    start += CHUNK_BYTES // 16
                    check_expansion(unpacked, packed)
    file.seek(0)
