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

from eventlm.corpus.news_exports import export_mark
from eventlm.corpus.office import whole_file
from eventlm.corpus.records import Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable
from eventlm.corpus.unpacking import CHUNK_BYTES, check_expansion
from eventlm.errors import warn

MARGIN_LINES = 2  # at a page's head, and at its foot
FULL_LINE = 0.75  # of the usual length. A shorter line may end its paragraph.
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d+|[ivx]+)(?: ?(?:of|/) ?\d+)?[^\w.]*", re.IGNORECASE)
# Where a running head may have its page's number: first, last, or after "page".
_FOLIO = re.compile(r"^\d{1,5}\b|\b\d{1,5}(?=(?: of \d+)?[^\w.]*$)|(?<=[Pp]age )\d{1,5}")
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
                source.check_size(size := size + len(text))
                # PDFium joins a line that ends in a hyphen to the next, with a mark in its place.
                lines = re.sub("[\x02\ufffe]", "-\n", text).splitlines()
                pages.append([line.strip() for line in lines if line.strip()])
    if not any(pages):
        raise Unsuitable(source.name, "has no text, so it may be a scan. Run OCR on it first")
    if blank := pages.count([]):
        warn(
            f"In {source.name}, {blank:,} of {len(pages):,} pages have no text. If they are scans, "
            "run OCR on it first."
        )
    yield Document(source.label, _paragraphs(_without_margins(pages)))


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A running head or foot repeats at the edges of pages, apart from its page number."""

    def forms(number: int) -> Iterator[tuple[int, str]]:
        places = range(len(page := pages[number]))
        for place in {*places[:MARGIN_LINES], *places[-MARGIN_LINES:]}:
            yield place, (line := page[place])
            for folio in _FOLIO.finditer(line):
                offset = int(folio[0]) - number  # the same on each page, if it numbers them
                yield place, f"{line[: folio.start()]}\0{offset}{line[folio.end() :]}"

    seen = Counter(form for n in range(len(pages)) for form in {form for _, form in forms(n)})
    least = 2 if len(pages) <= 6 else 3  # not most, as left and right pages may differ
    # Each article of an export starts a page, with lines that repeat and must be kept.
    is_export = export_mark("\n".join(line for page in pages for line in page))
    lines: list[str] = []
    for number, page in enumerate(pages):
        left_out = {
            place
            for place, form in forms(number)
            if _PAGE_NUMBER.fullmatch(page[place]) or (seen[form] >= least and not is_export)
        }
        # Nexis Uni repeats an article's headline under "Page 2 of 3".
        if is_export and page[1:] and re.fullmatch(r"Page (?!1 )\d+ of \d+", page[0]):
            left_out |= {1} if seen[page[1]] > 1 and lines[-1:] != ["End of Document"] else set()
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
