"""Each format's reader, and what `format: auto` takes a file for."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from eventlm.corpus import ldc, office, openie, pdf, plain, tabular, tei, workbooks
from eventlm.corpus.delimited import column_key
from eventlm.corpus.records import Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable
from eventlm.errors import warn

READERS: dict[str, Callable[[Source, ReaderSettings], Iterator[Record]]] = {
    "text": plain.read_text,
    "sentences": plain.read_sentences,
    "sequences": plain.read_sequences,
    "markdown": plain.read_markdown,
    "html": plain.read_html,
    "tei": tei.read_tei,
    "json": tabular.read_json,
    "jsonl": tabular.read_json,
    "csv": tabular.read_delimited,
    "tsv": tabular.read_delimited,
    "parquet": tabular.read_parquet,
    "xlsx": workbooks.read_xlsx,
    "docx": office.read_docx,
    "epub": office.read_epub,
    "pdf": pdf.read_pdf,
    "nitf": ldc.read_nitf,
    "gigaword": ldc.read_gigaword,
    "ollie": openie.read_ollie,
    "openie": partial(openie.read_triples, openie.parse_openie),
    "reverb": partial(openie.read_triples, openie.parse_reverb),
    "stanford": partial(openie.read_triples, openie.parse_stanford),
    "stonybrook_tuples": partial(openie.read_triples, openie.parse_stonybrook_tuple),
    "stonybrook_documents": partial(openie.read_triples, openie.parse_stonybrook_document),
}
PROSE_FORMATS = ("text", "markdown", "html", "docx", "pdf", "epub")  # a file is one text
TABLE_FORMATS = ("json", "jsonl", "csv", "tsv", "parquet", "xlsx")
FORMAT_OF_SUFFIX = {
    **{f".{name}": name for name in (*PROSE_FORMATS, *TABLE_FORMATS, "tei")},
    **dict.fromkeys((".htm", ".xhtml"), "html"),
    ".txt": "text",
    ".md": "markdown",
    ".ndjson": "json",
    ".xlsm": "xlsx",
    ".xml": "nitf",
    ".sgml": "gigaword",
}
MAX_HEADER_WORDS = 8  # a longer cell is a clause of prose; a round figure
_TEI_ROOT = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus)\b")
_GIGAWORD_OPENING = re.compile(r"<DOC\s+id\s*=")


def format_of(source: Source, settings: ReaderSettings) -> str:
    wanted, named = settings.format, FORMAT_OF_SUFFIX.get(source.suffix)
    if wanted == "text" and named in PROSE_FORMATS:
        return named
    if wanted != "auto":
        return wanted
    if source.suffix == ".xml" and _TEI_ROOT.search(source.opening()):
        return "tei"
    if named == "text" and _opens_as_a_table(source, settings):
        return "csv"
    if named:
        return named
    if _GIGAWORD_OPENING.match(source.opening()):  # the LDC's names have no suffix
        return "gigaword"
    source.refuse_office_file()
    raise Unsuitable(
        source.name,
        "has a name that does not tell its format. Move it away, or set corpus.format (--format) "
        f"to one of: {', '.join(READERS)}",
    )


def _opens_as_a_table(source: Source, settings: ReaderSettings) -> bool:
    """Whether one of its first lines is a header that names the text column, as in Excel's .txt."""
    column = settings.text_columns[0]
    for line in source.opening().splitlines()[:3]:
        cells = [column_key(cell).strip('"') for cell in re.split(r"[\t;|,]", line)]
        if column_key(column) in cells and (cells[1:] or column != "text"):
            may_be_prose = column == "text" and ", " in line  # "by phone, text, or mail"
            most = 1 if may_be_prose else MAX_HEADER_WORDS
            return all(len(cell.split()) <= most for cell in cells)
    if source.name == settings.path and (column != "text" or settings.id_column):
        warn(
            f'{source.name} is read as one text, since no header names the column "{column}". '
            "If it is a table, set corpus.format (--format) to csv or tsv."
        )
    return False
