"""One file of a corpus, as bytes, text or lines."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Malformed
from eventlm.corpus.unpacking import CHUNK_BYTES, Expansion, ReadAhead
from eventlm.errors import UserError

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
        self.record = Malformed(file, None, f"this file {fact}")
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
        """Bytes that do not decode are kept, for `check_decoded` to find."""
        self.refuse_office_file()
        buffered = io.BufferedReader(self.content, CHUNK_BYTES)
        return io.TextIOWrapper(buffered, self._codec(), errors="surrogateescape")

    def lines(self) -> Iterator[tuple[int, str]]:
        text = self.text()
        number = 0
        try:
            while line := text.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise Unreadable(self.name, number, TOO_LONG)
                yield number, line
        except UnicodeError as error:
            raise Unreadable(self.name, number + 1, self.wrong_encoding()) from error

    def whole_text(self) -> str:
        """The text of a file that is one record."""
        try:
            text = self.text().read(MAX_RECORD_CHARACTERS + 1)
        except UnicodeError as error:
            raise Unreadable(self.name, None, self.wrong_encoding()) from error
        if len(text) > MAX_RECORD_CHARACTERS:
            raise Unreadable(self.name, None, TOO_LONG)
        self.refuse_undecoded(text, 1)
        return text

    def refuse_undecoded(self, text: str, first_line: int) -> None:
        if fault := _UNDECODED.search(text):
            line = first_line + text.count("\n", 0, fault.start())
            raise Unreadable(self.name, line, self.wrong_encoding())

    def whole_bytes(self) -> bytes:
        content = io.BufferedReader(self.content, CHUNK_BYTES).read(MAX_RECORD_CHARACTERS + 1)
        if len(content) > MAX_RECORD_CHARACTERS:
            raise Unreadable(self.name, None, TOO_LONG)
        return content

    def check_decoded(self, text: str) -> None:
        if _UNDECODED.search(text):
            raise ValueError(self.wrong_encoding())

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

    def wrong_encoding(self) -> str:
        return (
            f"this is not valid {self._codec().removesuffix('-sig')} text, or it holds a NUL. "
            "Save this one file as UTF-8. corpus.encoding (--encoding) applies to every file of a "
            "corpus, so set it to another only if they all have that one"
        )

    def _codec(self) -> str:
        """A byte-order mark overrules the setting."""
        named = codecs.lookup(self.encoding).name
        marked = (codec for mark, codec in _MARKS if self.content.head.startswith(mark))
        return next(marked, named)
