"""The records of a JSON file: one a line, in an array, or indented one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import ijson

from eventlm.corpus.delimited import column_key
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, TOO_LONG, Malformed
from eventlm.corpus.source import Source, Unreadable

MAX_DEPTH = 100
MAX_VALUES = 2_000_000  # in one record, with its keys and brackets
_READ_CHARACTERS = 1 << 20  # the parser scans an unfinished string again with every read
# An array, or an object whose first line ends in an opening bracket or runs on into another key.
_NOT_A_RECORD_A_LINE = re.compile(r'\[|\{(?:.*[\[{])?[ \t]*[\r\n]|\{.*,[ \r]*\n\s*"')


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
    for found in _lines(source) if is_lines else _streamed(source):
        if isinstance(found, Malformed):
            yield found
            continue
        line, value = found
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
    """The records of {"articles": [...]}, as web services return them."""

    def has_text(record: object) -> bool:
        return isinstance(record, dict) and (
            text_column in record or column_key(text_column) in map(column_key, record)
        )

    if not isinstance(value, dict) or has_text(value):
        return None
    lists = [v for v in value.values() if isinstance(v, list) and any(map(has_text, v))]
    return lists[0] if len(lists) == 1 else None


def _lines(source: Source) -> Iterator[tuple[int, Any] | Malformed]:
    for number, line in source.lines():
        if line.isspace():
            continue
        try:
            source.check_decoded(line)
            yield number, json.loads(line.lstrip("\ufeff"))  # concatenated files keep their BOMs
        except (json.JSONDecodeError, RecursionError) as error:
            detail = getattr(error, "msg", "nested too deeply")
            yield source.malformed(number, f"expected one JSON object a line ({detail})")
        except ValueError as error:
            yield source.malformed(number, error)


class _Feed:
    """UTF-8 for the parser, refused once a single record has taken too much of it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text()
        self._line = 1
        self.since_record = 0

    def read(self, size: int) -> bytes:
        if self.since_record > MAX_RECORD_CHARACTERS:
            raise Unreadable(self._source.name, None, TOO_LONG)
        text = self._text.read(size)
        self.since_record += len(text)
        try:
            encoded = text.encode()
        except UnicodeEncodeError as error:
            line = self._line + text.count("\n", 0, error.start)
            raise Unreadable(self._source.name, line, self._source.wrong_encoding()) from error
        self._line += text.count("\n")
        return encoded


def _streamed(source: Source) -> Iterator[tuple[int, Any]]:
    """Each item of a top-level array, and each other top-level value."""
    feed, builder = _Feed(source), ijson.ObjectBuilder()
    count = depth = values = 0
    is_in_array = False
    try:
        for event, value in ijson.basic_parse(feed, _READ_CHARACTERS, multiple_values=True):
            if not depth and event == ("end_array" if is_in_array else "start_array"):
                is_in_array = not is_in_array
                continue
            builder.event(event, value)
            depth += event.startswith("start_") - event.startswith("end_")
            values += 1
            if depth > MAX_DEPTH or values > MAX_VALUES:
                limits = f"is nested over {MAX_DEPTH} deep or has over {MAX_VALUES:,} values"
                raise Unreadable(source.name, None, f"record {count + 1} {limits}; split it")
            if not depth:
                count += 1
                yield count, builder.value
                builder, values, feed.since_record = ijson.ObjectBuilder(), 0, 0
    except (ijson.JSONError, UnicodeError) as error:
        detail = " ".join(str(error).replace("(right here) ------^", "").split())
        raise Unreadable(source.name, None, f"record {count + 1}: not JSON ({detail})") from error
