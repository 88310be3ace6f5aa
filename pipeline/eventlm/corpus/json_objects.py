"""The records of a JSON file: one a line, in an array, or indented one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from eventlm.corpus.delimited import column_key
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Malformed
from eventlm.corpus.source import Source, Unreadable

_READ_CHARACTERS = 1 << 20
# An array, or an object whose first line ends in an opening bracket or runs on into another key.
_NOT_A_RECORD_A_LINE = re.compile(r'\[|\{(?:.*[\[{])?[ \t]*[\r\n]|\{.*,[ \r]*\n\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
MAX_STATUS_WORDS = 4  # a round figure: longer than "ok" or "no results", shorter than a document
MAX_VALUES = 1_000_000  # objects and arrays in one record, each of which takes 70 bytes of memory


class JsonObject(NamedTuple):
    fields: dict[Any, Any]
    number: int
    is_line: bool  # else `number` counts records

    def malformed(self, source: Source, reason: str) -> Malformed:
        if self.is_line:
            return source.malformed(self.number, reason)
        return source.malformed(None, f"record {self.number}: {reason}")


def json_objects(source: Source, text_column: str) -> Iterator[JsonObject | Malformed]:
    is_lines = not _NOT_A_RECORD_A_LINE.match(source.opening())
    count = 0
    lines = ((n, source.parsed(n, text, _loaded)) for n, text in source.lines(skip_blank=True))
    for line, value in lines if is_lines else _streamed(source):
        if isinstance(value, Malformed):
            yield value
            continue
        wrapped = _wrapped_records(value, text_column)
        for record in wrapped or [value]:
            count += 1
            is_line = is_lines and not wrapped
            located = JsonObject(record, line if is_line else count, is_line)
            if isinstance(record, dict):
                yield located
            else:
                yield located.malformed(source, 'expected a JSON object, such as {"text": "..."}')


def _wrapped_records(value: object, text_column: str) -> list[Any] | None:
    """The records of {"articles": [...]}, as web services return them, or of a pandas table."""

    def text_of(record: object) -> Any:
        fields = record.items() if isinstance(record, dict) else ()
        return next((v for k, v in fields if column_key(k) == column_key(text_column)), None)

    def has_texts(records: Iterable[object]) -> bool:
        return any(text_of(record) is not None for record in records)

    if not isinstance(value, dict):
        return None
    own = text_of(value)
    if isinstance(own, dict) and all(isinstance(column, dict) for column in value.values()):
        return [{name: column.get(row) for name, column in value.items()} for row in own]
    # A wrapper's own text is short, such as a status or a query. With a longer text the object is
    # itself the record, and any list in it holds its comments.
    if own is not None and len(str(own).split(maxsplit=MAX_STATUS_WORDS)) > MAX_STATUS_WORDS:
        return None
    is_keyed = own is None and all(isinstance(each, dict) for each in value.values())
    if is_keyed and has_texts(value.values()):
        return list(value.values())
    lists = [each for each in value.values() if isinstance(each, list) and has_texts(each)]
    if len(lists) == 1 and max(len(str(text_of(each))) for each in lists[0]) >= len(str(own or "")):
        return lists[0]
    return None


def _loaded(line: str) -> Any:
    try:
        return json.loads(line.lstrip("\ufeff"))  # concatenated files keep their BOMs
    except (json.JSONDecodeError, RecursionError) as error:
        detail = getattr(error, "msg", "nested too deeply")
        raise ValueError(f"expected one JSON object a line ({detail})") from error


def _streamed(source: Source) -> Iterator[tuple[int, Any]]:
    """Each item of a top-level array, and each other top-level value."""
    stream, decoder = source.text(), json.JSONDecoder()
    text, start, line, count, is_in_array = "", 0, 1, 0, False

    def read_more() -> bool:
        nonlocal text, start, line
        if len(text) - start > MAX_RECORD_CHARACTERS:
            raise Unreadable(source.name, None, TOO_LONG)
        if text.count("{", start) + text.count("[", start) > MAX_VALUES:
            raise broken(f"it has over {MAX_VALUES:,} values; split it")
        more = stream.read(max(_READ_CHARACTERS, len(text) - start))
        source.check_decoded(more, line)
        text, start, line = text[start:] + more, 0, line + more.count("\n")
        return bool(more)

    def broken(detail: str) -> Unreadable:
        return Unreadable(source.name, None, f"record {count + 1}: not JSON ({detail})")

    while True:
        start = _BETWEEN_VALUES.match(text, start).end()  # type: ignore[union-attr]
        if start == len(text):
            if read_more():
                continue
            if is_in_array:
                raise broken("the file ends inside its array")
            return
        if text[start] == "[]"[is_in_array]:
            start, is_in_array = start + 1, not is_in_array
            continue
        try:
            value, start = decoder.raw_decode(text, start)
        except RecursionError as error:
            raise broken("nested too deeply") from error
        except json.JSONDecodeError as error:
            may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(text) - 10
            if may_be_cut and read_more():
                continue
            raise broken(f"{error.msg}: {error.doc[error.pos : error.pos + 30]!r}") from error
        count += 1
        yield count, value
