"""One file of a corpus, as bytes, text or lines."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TypeVar

from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Malformed
from eventlm.corpus.unpacking import CHUNK_BYTES, Expansion, ReadAhead
from eventlm.errors import UserError

Item = TypeVar("Item")
_UNDECODED = re.compile("[\0\ud800-\udfff]")
# Zip (today's office files), OLE (the older ones), PDF and RTF.
_OFFICE_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0\xa1\xb1", b"%PDF-", b"{\\rtf")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
# These codecs consume the mark. UTF-32's starts as UTF-16's does.
_MARKS: list[tuple[bytes | tuple[bytes, ...], str]] = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
]


class Unreadable(UserError):
    """The rest of one file cannot be read."""

    def __init__(self, file: str, line: int | None, reason: str) -> None:
        self.record = Malformed(file, line, reason)
        super().__init__(f"{self.record}.")


class Unsuitable(UserError):
    """An intact file that does not match the settings. `fact` follows its name in the message."""

    def __init__(self, file: str, fact: str) -> None:
        self.fact, self.record = fact, Malformed(file, None, f"this file {fact}")
        super().__init__(f"{file} {fact}.")


@dataclass
class Source:
    name: str  # as shown in messages
    label: str  # the start of its documents' ids: the same wherever the corpus lies
    suffix: str  # what is left once decompressed
    stream: IO[bytes]  # for a reader that must seek; the others take `content`
    encoding: str
    expansion: Expansion | None = None

    @cached_property
    def content(self) -> ReadAhead:
        return ReadAhead(self.stream, self.expansion)

    def opening(self) -> str:
        """The first characters that are not white space. Nothing is consumed."""
        return self.content.head.decode(self._codec(), "replace").lstrip("\ufeff \t\r\n")

    def text(self) -> IO[str]:
        """Bytes that do not decode are kept, for `parsed` or `check_decoded` to find."""
        self.refuse_office_file()
        buffered = io.BufferedReader(self.content, CHUNK_BYTES)
        return io.TextIOWrapper(buffered, self._codec(), errors="surrogateescape")

    def lines(self, skip_blank: bool = False) -> Iterator[tuple[int, str]]:
        text, number = self.text(), 0
        try:
            while line := text.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                self.check_size(len(line), number)
                if not (skip_blank and line.isspace()):
                    yield number, line
        except UnicodeError as error:
            raise Unreadable(self.name, number + 1, self._wrong_encoding()) from error

    def whole_text(self) -> str:
        """The text of a file that is one record."""
        try:
            text = self.text().read(MAX_RECORD_CHARACTERS + 1)
        except UnicodeError as error:
            raise Unreadable(self.name, None, self._wrong_encoding()) from error
        self.check_size(len(text))
        self.check_decoded(text, 1)
        return text

    def whole_bytes(self) -> bytes:
        content = io.BufferedReader(self.content, CHUNK_BYTES).read(MAX_RECORD_CHARACTERS + 1)
        self.check_size(len(content))
        return content

    def parsed(self, line: int, text: str, parse: Callable[[str], Item]) -> Item | Malformed:
        """One record, which is malformed if it does not decode or `parse` raises a ValueError."""
        if _UNDECODED.search(text):
            return self.malformed(line, self._wrong_encoding())
        try:
            return parse(text)
        except ValueError as error:
            return self.malformed(line, error)

    def check_size(self, characters: int, line: int | None = None) -> None:
        if characters > MAX_RECORD_CHARACTERS:
            raise Unreadable(self.name, line, TOO_LONG)

    def check_decoded(self, text: str, first_line: int) -> None:
        if fault := _UNDECODED.search(text):
            line = first_line + text.count("\n", 0, fault.start())
            raise Unreadable(self.name, line, self._wrong_encoding())

    def malformed(self, line: int | None, reason: object) -> Malformed:
        return Malformed(self.name, line, str(reason))

    def refuse_office_file(self) -> None:
        if not self.content.head.startswith(_OFFICE_SIGNATURES):
            return
        if self.suffix in (*_WORKBOOK_SUFFIXES, ".csv", ".tsv"):
            raise Unsuitable(self.name, "is a workbook. Save it as .xlsx, or as CSV (UTF-8)")
        raise Unsuitable(
            self.name, "is a PDF or an office file. Save it as .docx or .pdf, under such a name"
        )

    def _wrong_encoding(self) -> str:
        return (
            f"this is not valid {self._codec().removesuffix('-sig')} text, or it holds a NUL. "
            "Save this one file as UTF-8. corpus.encoding (--encoding) applies to every file of a "
            "corpus, so set it to another only if they all have that one"
        )

    def _codec(self) -> str:
        """A byte-order mark overrules the setting."""
        marked = (codec for mark, codec in _MARKS if self.content.head.startswith(mark))
        return next(marked, codecs.lookup(self.encoding).name)
