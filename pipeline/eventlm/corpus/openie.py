"""The output of OpenIE tools: Ollie, OpenIE 4 and 5, ReVerb, Stanford, and Stony Brook's forms."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from eventlm.corpus.normalise import clean
from eventlm.corpus.records import (
    MAX_RECORD_CHARACTERS,
    TOO_LONG,
    Document,
    Record,
    Sentence,
    Triple,
)
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.sources import Source, Unreadable

_OLLIE_TRIPLE = re.compile(r"(\d[.,]\d+(?:E-\d+)?): \((.*)")
_OLLIE_CONTEXT = re.compile(r"\)\s?\[(?:enabler|attrib)=")
_OLLIE_ENABLER = re.compile(r"\[enabler=(.*?)(?:;attrib=|\]$)")
_ARGUMENT_BOUNDARY = re.compile(r"(?<=\)); (?=(?:Simple|Temporal|Spatial)Argument\()")


class Row(NamedTuple):
    """What one line says about one sentence."""

    document: str | None  # None: the file is the document
    sentence_number: int | None  # None: sentences are counted as they change
    sentence: str
    triples: list[Triple]


LineParser = Callable[[str], list[Row]]


def read_ollie(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    sentence = ""

    def parse(line: str) -> list[Row]:
        """The default layout gives a sentence, then its triples; `tabbed` a triple a line."""
        nonlocal sentence
        if line.count("\t") >= 2:
            return parse_ollie_tabbed(line)
        if line.strip() == "No extractions found.":
            return []
        if not (match := _OLLIE_TRIPLE.match(line.strip())):
            sentence = line
            return [Row(None, None, sentence, [])]
        phrases = _OLLIE_CONTEXT.split(match[2])[0].removesuffix(")").split("; ", 2)
        if len(phrases) != 3 or not sentence:
            raise ValueError('expected a sentence, then lines like "0.83: (a; relation; b)"')
        subject, relation, obj = phrases
        enabler = _OLLIE_ENABLER.search(match[2])
        triple = Triple(
            subject, relation, obj, _confidence(match[1]), enabler[1] if enabler else None
        )
        return [Row(None, None, sentence, [triple])]

    return _documents(source, parse)


def parse_ollie_tabbed(line: str) -> list[Row]:
    confidence, subject, relation, obj, enabler, _, sentence, *_ = _cells(line, 7, 9)
    if confidence.lower() == "confidence":
        return []
    condition = enabler[5:-1] if enabler.startswith("Some(") else None
    triple = Triple(subject, relation, obj, _confidence(confidence), condition)
    return [Row(None, None, sentence, [triple])]


def parse_openie(line: str) -> list[Row]:
    """An n-ary extraction gives a triple for each later argument."""
    confidence, _, first, relation, later, sentence = _cells(line, 6, 6)
    objects = [_phrase(part) for part in _ARGUMENT_BOUNDARY.split(later)] if later else [""]
    subject, relation, score = _phrase(first), _phrase(relation), _confidence(confidence)
    return [Row(None, None, sentence, [Triple(subject, relation, obj, score) for obj in objects])]


def parse_reverb(line: str) -> list[Row]:
    return [_reverb_row(_cells(line, 13, 18), first_sentence=1)]


def parse_stanford(line: str) -> list[Row]:
    return [_reverb_row(_cells(line, 13, 17), first_sentence=0)]


def parse_stonybrook_tuple(line: str) -> list[Row]:
    fields = line.split("|", 5)  # nothing is escaped, so the sentence keeps its own bars
    if len(fields) != 6:
        raise ValueError("expected docid|sentid|arg1|rel|arg2|sentence")
    document, number, subject, relation, obj, sentence = fields
    return [
        Row(document.strip(), _sentence_number(number), sentence, [Triple(subject, relation, obj)])
    ]


def parse_stonybrook_document(line: str) -> list[Row]:
    rows = []
    for part in line.strip().removesuffix("|SENT").removesuffix("|SENT|").split("|SENT|"):
        opening, *tuples = part.removesuffix("|").split("|TUP|")
        head, phrases = opening.split("|", 2), [found.split("|") for found in tuples]
        if len(head) != 3 or any(len(found) != 3 for found in phrases):
            raise ValueError("expected docid|sentid|sentence|TUP|s|rel|o|TUP|...|SENT|docid|...")
        triples = [Triple(subject, relation, obj) for subject, relation, obj in phrases]
        rows.append(Row(head[0], _sentence_number(head[1]), head[2], triples))
    return rows


def reader_of(parse: LineParser) -> Callable[[Source, ReaderSettings], Iterator[Record]]:
    return lambda source, settings: _documents(source, parse)


def _documents(source: Source, parse: LineParser) -> Iterator[Record]:
    """Gather consecutive rows into documents."""
    name, size = source.label, 0
    sentences: dict[int, tuple[str, list[Triple]]] = {}

    def document() -> Document:
        ordered = sorted(sentences.items())
        return Document(
            name, sentences=tuple(Sentence(n, text, tuple(found)) for n, (text, found) in ordered)
        )

    for line_number, line in source.lines():
        if line.isspace():
            continue
        try:
            source.check_decoded(line)
            rows = parse(line.rstrip("\n"))
        except ValueError as error:
            yield source.malformed(line_number, error)
            continue
        for row in rows:
            if (row.document or source.label) != name:
                if sentences:
                    yield document()
                name, size, sentences = row.document or source.label, 0, {}
            text, number = clean(row.sentence), row.sentence_number
            if number is None:
                last = next(reversed(sentences), -1)
                number = last if last >= 0 and sentences[last][0] == text else last + 1
            triples = [Triple(clean(t[0]), clean(t[1]), clean(t[2]), *t[3:]) for t in row.triples]
            sentences.setdefault(number, (text, []))[1].extend(triples)
        if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
            raise Unreadable(source.name, line_number, TOO_LONG)
    if sentences:
        yield document()


def _reverb_row(cells: list[str], first_sentence: int) -> Row:
    document, number, subject, relation, obj = cells[:5]
    return Row(
        None if document == "no_doc_id" else document,
        _sentence_number(number, first_sentence),
        cells[12],
        [Triple(subject, relation, obj, _confidence(cells[11]))],
    )


def _cells(line: str, needed: int, usual: int) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < needed or any(cells[usual:]):
        raise ValueError(f"expected {usual} tab-separated columns, found {len(cells)}")
    return cells[:usual]


def _phrase(cell: str) -> str:
    """`SimpleArgument(the bond,List([55, 63)))` -> `the bond`."""
    kind, _, rest = cell.partition("(")
    text, found, _ = rest.rpartition(",List(")
    if not found or not kind.endswith(("Argument", "Relation")):
        raise ValueError(f'expected Argument(text,List(..)) or Relation(..), found "{cell[:60]}"')
    return re.sub(r"\[(\w+)\]", r"\1", text)  # implied words: "[is] Justice [of]"


def _confidence(cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))  # Java prints in the user's locale
    except ValueError:
        value = -1.0
    if not 0 <= value <= 1:
        raise ValueError(f'the confidence "{cell[:60]}" is not a number from 0 to 1')
    return value


def _sentence_number(cell: str, first: int = 0) -> int:
    if not (cell.strip().isdecimal() and first <= int(cell) < 2**31):
        raise ValueError(f'the sentence number "{cell[:60]}" is not a whole number from {first}')
    return int(cell) - first
