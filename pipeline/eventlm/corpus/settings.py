"""How to read a corpus."""

import io
from typing import Annotated, Literal

from pydantic import Field, field_validator

from eventlm.settings import Name, Settings, Share, Text

Format = Literal[
    "auto",
    "text",
    "sentences",
    "markdown",
    "html",
    "tei",
    "json",
    "jsonl",
    "csv",
    "tsv",
    "parquet",
    "xlsx",
    "docx",
    "pdf",
    "epub",
    "nitf",
    "gigaword",
    "ollie",
    "openie",
    "reverb",
    "stanford",
    "stonybrook_tuples",
    "stonybrook_documents",
    "sequences",
]


class ReaderSettings(Settings):
    path: Text
    more: dict[Name, Text] = Field(default_factory=dict)
    """`{name: path}` for further inputs. `-S +corpus.more.blogs=PATH` adds one."""
    format: Format = "auto"
    """`auto` goes by each file's suffix."""
    text_column: Text | Annotated[list[Text], Field(min_length=1)] = "text"
    """The column of a table that holds the text, or a list of them."""
    id_column: Text | None = None
    """The column that names each document."""
    encoding: Text = "utf-8"
    """Of files that do not declare their own."""
    min_confidence: Share = 0.0
    """Imported triples with a lower confidence are dropped."""
    on_error: Literal["stop", "skip"] = "stop"
    """`stop` at a malformed record, or `skip` it and list it in `data/skipped.txt`."""
    max_document_characters: Annotated[int, Field(ge=1000)] | None = 30_000
    """A longer document is cut into parts at paragraph ends; null for never."""

    @property
    def text_columns(self) -> list[str]:
        return [self.text_column] if isinstance(self.text_column, str) else self.text_column

    @field_validator("encoding")
    @classmethod
    def _is_a_text_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError:
            raise ValueError("not an encoding that Python knows, such as utf-8 or cp1252") from None
        return name
