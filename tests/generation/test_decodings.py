"""Which decoding a call gets, and that none of its options is ignored."""

import csv
from types import SimpleNamespace

import pytest
from support import RELEASED

import eventlm
from eventlm.commands import query

SEED, STEP = "police arrested man", eventlm.Event("denied", "man", "charges")
FOLDER = RELEASED / "models" / "rnnlm"
SCRIPTS = SimpleNamespace(
    schema=lambda seed, *_: [STEP] if str(seed[0]) == SEED else [],
)


@pytest.mark.parametrize("options", [{}, {"decoding": "attested"}])
def test_scripts_make_the_decoding_attested(options):
    assert eventlm.load(FOLDER).generate(SEED, scripts=SCRIPTS, **options) == [STEP]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scripts": SCRIPTS, "sample": True}, "does not sample"),
        ({"decoding": "attested"}, "needs a project's scripts"),
        ({"scripts": SCRIPTS, "decoding": "papers"}, "uses no scripts"),
    ],
)
def test_options_that_cannot_both_be_honoured_are_refused(options, message):
    with pytest.raises(eventlm.UserError, match=message):
        eventlm.load(FOLDER).generate(SEED, **options)


@pytest.mark.parametrize(("is_projects", "options"), [(True, []), (False, ["--decoding=attested"])])
def test_a_rating_sheet_has_the_decoding_of_generate(
    cli, tmp_path, monkeypatch, is_projects, options
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(query, "_is_projects", lambda model: is_projects)
    monkeypatch.setattr(query, "_corpus_behind", lambda model: SCRIPTS)
    branches = "judges released man, crews reached fire"
    (tmp_path / "pairs.txt").write_text(f"{SEED}, {branches}\nvoters backed plan, {branches}\n")
    cli("ratings", "export", FOLDER, "--out", "ratings", "--pairs", "pairs.txt", *options)
    with (tmp_path / "ratings" / "sheet.csv").open(encoding="utf-8-sig") as sheet:
        shown = {part for row in csv.DictReader(sheet) for part in row["events"].split(" / ")}
    assert shown == {str(STEP), "nothing fits"}
