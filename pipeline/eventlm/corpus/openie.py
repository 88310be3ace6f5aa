"""The output of OpenIE tools: Ollie, OpenIE 4 and 5, ReVerb, Stanford, and Stony Brook's forms."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from eventlm.corpus.marks import without_marks
from eventlm.corpus.records import (
    MAX_RECORD_CHARACTERS,
    TOO_LONG,
    Document,
    Record,
    Sentence,
    Triple,
)
from eventlm.corpus.repair import repaired_sentence
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable, Unsuitable

# A whole number is a confidence only before three phrases: a sentence may start "1: (a) ...".
_OLLIE_TRIPLE = re.compile(r"((?:\d?[.,]\d+|\d(?=E-|: \(.*; .*; ))(?:E-\d+)?): \((.*)")
_OPENIE_DEFAULT_TRIPLE = re.compile(r"[01][.,]\d\d (?:Context)?\(.*; ")
_NEEDS_COLUMNS = (
    "OpenIE 4 and 5 are read only in columns: run them with their own option --format column, "
    "and set corpus.format to openie"
)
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
        if _OPENIE_DEFAULT_TRIPLE.match(line):
            raise Unsuitable(source.name, f"is not Ollie's output. {_NEEDS_COLUMNS}")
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
    if "\t" not in line:
        raise ValueError(f"expected 6 tab-separated columns. {_NEEDS_COLUMNS}")
    confidence, _, first, relation, later, sentence = _cells(line, 6, 6)
    objects = [_phrase(part) for part in _ARGUMENT_BOUNDARY.split(later)] if later else [""]
    subject, relation, score = _phrase(first), _phrase(relation), _confidence(confidence)
    return [Row(None, None, sentence, [Triple(subject, relation, obj, score) for obj in objects])]


def parse_reverb(line: str) -> list[Row]:
    return [_reverb_row(_cells(line, 13, 18), first_sentence=1)]


def parse_stanford(line: str) -> list[Row]:
    row = _reverb_row(_cells(line, 13, 17), first_sentence=0)
    # It numbers each line of standard input from 0 again.
    return [row._replace(sentence_number=None) if row.document == "stdin" else row]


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


class _Gathering:
    """The sentences of one document, from its rows."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.size = 0
        self.sentences: dict[int, tuple[str, list[Triple]]] = {}
        self._last = -1
        self._has_restarted = False

    def add(self, row: Row) -> None:
        number, text = row.sentence_number, row.sentence
        if number in self.sentences and text and self.sentences[number][0] not in (text, ""):
            self._has_restarted = True  # one number for two sentences: only the order is left
        if number is None or self._has_restarted:
            is_same = self._last >= 0 and self.sentences[self._last][0] == text
            number = self._last if is_same else self._last + 1
        self._last = max(self._last, number)
        self.sentences.setdefault(number, (text, []))[1].extend(row.triples)

    def document(self) -> Document:
        ordered = sorted(self.sentences.items())
        return Document(
            self.name,
            sentences=tuple(Sentence(n, text, tuple(found)) for n, (text, found) in ordered),
        )


def _documents(source: Source, parse: LineParser) -> Iterator[Record]:
    """Gather consecutive rows into documents."""
    gathering = _Gathering(source.label)
    for line_number, line in source.lines():
        if line.isspace():
            continue
        try:
            source.check_decoded(line)
            rows = [_repaired(row) for row in parse(line.rstrip("\n"))]
        except ValueError as error:
            yield source.malformed(line_number, error)
            continue
        for row in rows:
            if (name := row.document or source.label) != gathering.name:
                if gathering.sentences:
                    yield gathering.document()
                gathering = _Gathering(name)
            gathering.add(row)
        gathering.size += len(line)
        if gathering.size > MAX_RECORD_CHARACTERS:
            raise Unreadable(source.name, line_number, TOO_LONG)
    if gathering.sentences:
        yield gathering.document()


def _repaired(row: Row) -> Row:
    def fix(phrase: str) -> str:
        return without_marks(repaired_sentence(phrase))

    triples = [Triple(fix(t[0]), fix(t[1]), fix(t[2]), *t[3:]) for t in row.triples]
    return row._replace(sentence=repaired_sentence(row.sentence), triples=triples)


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
