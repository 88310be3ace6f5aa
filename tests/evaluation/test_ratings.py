import csv
import json

import pytest

from eventlm.evaluation.ratings import export_study
from eventlm.evaluation.schemas import overlap, seed_pairs
from eventlm.events import Event

SCHEMA = [Event("burned", "=1+1", "acres"), Event("fled", "people", "homes")]


@pytest.fixture
def study(tmp_path):
    schemas = {name: [[SCHEMA, SCHEMA]] * 3 for name in ("model-one", "model-two")}
    export_study(seed_pairs()[:3], schemas, tmp_path, seed=0)
    return tmp_path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def fill(source, target, rate, delimiter=","):
    rows = [{**row, "rating": rate(row)} for row in rows_of(source)]
    with target.open("w", newline="") as sheet:
        writer = csv.DictWriter(sheet, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return target


def test_the_sheet_is_blind_shuffled_unrated_and_holds_no_formula(study):
    rows, key = rows_of(study / "sheet.csv"), json.loads((study / "key.json").read_text())
    models = [key[row["item"]]["model"] for row in rows]
    assert "model-" not in str(rows) and models != sorted(models)
    assert {row["criterion"] for row in rows} == {"Sense", "Rel", "Coh", "BranchQ", "BranchU"}
    assert {row["rating"] for row in rows} == {""}
    assert "'=1+1 burned acres" in [row["events"] for row in rows]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_totals_agreement_and_a_third_rater(cli, study):
    sheet, key = study / "sheet.csv", study / "key.json"
    first = fill(sheet, study / "a.csv", lambda row: 1)
    second = fill(sheet, study / "b.csv", lambda row: 1 + (row["criterion"] == "BranchU"), ";")
    lines = [" ".join(x.split()) for x in cli("ratings", "total", key, first, second).splitlines()]
    assert "model-one 100.0 100.0 1.0 1.0 1.5" in lines and "BranchU 0.0 0.0" in lines
    assert len(rows_of(study / "disagreements.csv")) == 6

    third = fill(study / "disagreements.csv", study / "c.csv", lambda row: 2)
    output = cli("ratings", "total", key, first, second, "--settled", third)
    assert "model-two 100.0 100.0 1.0 1.0 2.0" in " ".join(output.split())


@pytest.mark.parametrize(("rating", "message"), [("3", 'line 2: the rating "3"'), ("", "lacks")])
def test_a_wrong_or_missing_rating_is_named(cli, study, rating, message):
    sheet = fill(study / "sheet.csv", study / "a.csv", lambda row: rating)
    assert message in cli("ratings", "total", study / "key.json", sheet, sheet, fails=True)


def test_the_seed_pairs_and_their_overlap():
    assert len(seed_pairs()) >= 20
    assert overlap(SCHEMA, [SCHEMA[1], Event("a", "b", "c")]) == 50
