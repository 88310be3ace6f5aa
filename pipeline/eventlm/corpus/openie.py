"""The output of OpenIE tools: Ollie, OpenIE 4 and 5, ReVerb, Stanford, and Stony Brook's forms."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from eventlm.corpus.marks import without_marks
from eventlm.corpus.records import Document, Malformed, Record, Sentence, Triple
from eventlm.corpus.repair import repaired_sentence
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unsuitable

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

    return read_triples(parse, source, settings)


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


def parse_reverb(line: str, columns: int = 18, first_sentence: int = 1) -> list[Row]:
    cells = _cells(line, 13, columns)
    document, number, subject, relation, obj = cells[:5]
    name = None if document == "no_doc_id" else document
    triple = Triple(subject, relation, obj, _confidence(cells[11]))
    return [Row(name, _sentence_number(number, first_sentence), cells[12], [triple])]


def parse_stanford(line: str) -> list[Row]:
    [row] = parse_reverb(line, columns=17, first_sentence=0)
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


def read_triples(parse: LineParser, source: Source, settings: ReaderSettings) -> Iterator[Record]:
    """Consecutive rows that name the same document are one."""
    name, rows, size = source.label, list[Row](), 0
    for number, line in source.lines(skip_blank=True):
        if isinstance(found := source.parsed(number, line.rstrip("\n"), parse), Malformed):
            yield found
            continue
        for row in found:
            if rows and (row.document or source.label) != name:
                yield _document(name, rows)
                rows, size = [], 0
            name = row.document or source.label
            rows.append(_repaired(row))
        source.check_size(size := size + len(line), number)
    if rows:
        yield _document(name, rows)


def _document(name: str, rows: list[Row]) -> Document:
    sentences: dict[int, tuple[str, list[Triple]]] = {}
    last, has_restarted = -1, False
    for _, number, text, triples in rows:
        if number in sentences and text and sentences[number][0] not in (text, ""):
            has_restarted = True  # one number for two sentences, so count them from here on
        if number is None or has_restarted:
            number = last if last >= 0 and sentences[last][0] == text else last + 1
        last = max(last, number)
        sentences.setdefault(number, (text, []))[1].extend(triples)
    ordered = (Sentence(n, text, tuple(found)) for n, (text, found) in sorted(sentences.items()))
    return Document(name, sentences=tuple(ordered))


def _repaired(row: Row) -> Row:
    def fix(phrase: str) -> str:
        return without_marks(repaired_sentence(phrase))

    triples = [Triple(fix(t[0]), fix(t[1]), fix(t[2]), *t[3:]) for t in row.triples]
    return row._replace(sentence=repaired_sentence(row.sentence), triples=triples)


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
