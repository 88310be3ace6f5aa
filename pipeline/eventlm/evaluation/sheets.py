"""The rating sheet and its key, as files."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from eventlm.corpus.delimited import column_key, read_table
from eventlm.corpus.records import Malformed
from eventlm.corpus.sources import sources
from eventlm.errors import UserError
from eventlm.files import atomic
from eventlm.spreadsheets import as_text


class Criterion(NamedTuple):
    highest: int
    question: str


CRITERIA = {
    "Sense": Criterion(1, "Is this event understandable? 0 no, 1 yes"),
    "Rel": Criterion(1, "Is this event relevant to the seed's topic? 0 no, 1 yes"),
    "Coh": Criterion(2, "Does this event fit the seed's second event? 0 no, 1 somewhat, 2 yes"),
    "BranchQ": Criterion(2, "Are these events specific to the branch? 0 none, 1 some, 2 most"),
    "BranchU": Criterion(2, "Do the two branches' events differ? 0 similar, 1 partly, 2 distinct"),
}


class Question(BaseModel):
    model: str
    criterion: str
    seed: str
    events: str


def write_sheet(path: Path, questions: Mapping[str, Question]) -> None:
    # The BOM is how Excel knows that the file is UTF-8.
    with atomic(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        sheet = csv.writer(stream, quoting=csv.QUOTE_ALL)
        sheet.writerow(["item", "criterion", "seed", "events", "question", "rating"])
        for item, asked in questions.items():
            prompt = CRITERIA[asked.criterion].question
            cells = item, asked.criterion, asked.seed, asked.events, prompt, ""
            sheet.writerow(map(as_text, cells))


def read_key(path: Path) -> dict[str, Question]:
    try:
        return TypeAdapter(dict[str, Question]).validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path} is not a key written by `eventlm ratings export`.") from error


def read_sheet(path: Path, key: Mapping[str, Question], needed: Collection[str]) -> dict[str, int]:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Check the path.")
    ratings: dict[str, int] = {}
    for line, item, cell in _sheet_rows(path):
        where = f"{path}, line {line}"
        if item not in key:
            raise UserError(f'{where}: "{item}" is not an item of this study. Is the key its own?')
        if item in ratings:
            raise UserError(f"{where}: {item} is rated twice.")
        if not cell:
            continue
        scale = range(CRITERIA[key[item].criterion].highest + 1)
        if not (match := re.fullmatch(r"(\d)([.,]0*)?", cell)) or int(match[1]) not in scale:
            raise UserError(f'{where}: the rating "{cell}" is not one of {list(scale)}.')
        ratings[item] = int(match[1])
    if missing := [item for item in needed if item not in ratings]:
        raise UserError(f"{path} lacks {len(missing)} ratings, the first for {missing[0]}.")
    return ratings


def _sheet_rows(path: Path) -> Iterator[tuple[int, str, str]]:
    for source in sources(path, "utf-8"):
        if isinstance(source, Malformed):
            raise UserError(f"{source}.")
        header, rows = read_table(source, "rating", ",")
        names = [column_key(name) for name in header]
        if not {"item", "rating"} <= set(names):
            raise UserError(f'{path} needs the columns "item" and "rating". Save it as CSV.')
        for row in rows:
            if isinstance(row, Malformed):
                raise UserError(f"{row}.")
            cells = dict(zip(names, row[1], strict=False))
            yield row[0], cells.get("item", "").strip().lower(), cells.get("rating", "").strip()
