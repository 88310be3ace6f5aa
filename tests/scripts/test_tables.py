"""A row for each document, the paths through a script, and what goes with a step."""

import json

import pandas as pd
import pytest
from openpyxl import load_workbook

import eventlm
from eventlm.project.params import Params
from eventlm.scripts.show import tables
from eventlm.stages import embed, ingest
from eventlm.stages import scripts as stage

SEED = "pilot landed plane"
READERS = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}


@pytest.mark.parametrize(
    ("suffix", "where"), [("csv", []), ("parquet", ["--where", "town=Ashford"]), ("xlsx", [])]
)
def test_the_table_has_the_printed_counts(scripts, cli, tmp_path, monkeypatch, suffix, where):
    monkeypatch.setattr(tables, "BATCH_ROWS", 70)
    file = tmp_path / f"a.{suffix}"
    script = json.loads(cli("scripts", SEED, "--json", "--table", file, *where))
    table = READERS[suffix](file)
    assert len(table) == table.document.nunique() == scripts.size(script.get("where"))
    assert (table.script == script["id"]).sum() == script["situation_documents"] > 0
    for column in (*script["steps"], *script["roles"]):
        assert table[column["name"]].count() == column["documents"]
    assert set(table.step) == {"'=1+1" if suffix == "csv" else "=1+1"}
    if suffix == "xlsx":
        assert {c.data_type for row in load_workbook(file).active for c in row} == {"s", "n"}


def test_a_row_has_its_documents_own_path_sentences_and_fillers(scripts):
    row = scripts.table(SEED).set_index("document").loc["flight1"]
    assert row.path == "boarded plane > landed plane > promoted pilot"  # told backwards
    assert row["boarded plane"] == "The pilot had boarded the plane."
    assert row.airline == "The airline" and pd.isna(row["demoted pilot"])


@pytest.mark.parametrize("where", [[], ["--where", "year=2000..2004"]])
def test_with_no_seed_each_row_has_its_kind(scripts, cli, tmp_path, where):
    kinds = json.loads(cli("scripts", "--json", "--table", tmp_path / "a.parquet", *where))
    table = pd.read_parquet(tmp_path / "a.parquet")
    assert list(table) == ["document", "script", "title", "path", "year", "step", "town"]
    sizes = {(kind["id"], kind["title"]): kind["situation_documents"] for kind in kinds}
    assert table.value_counts(["script", "title"]).to_dict() == sizes != {}


def test_a_seed_that_no_document_tells_has_empty_rows(scripts, cli, tmp_path):
    files = "--table", tmp_path / "a.xlsx", "--evidence", tmp_path / "b.xlsx"
    cli("scripts", "bakers kneaded dough", "--variants", *files)
    table = pd.read_excel(files[1])
    assert (len(table), table.script.count()) == (scripts.size(), 0)
    assert pd.read_excel(files[3]).empty


def test_the_evidence_has_each_participants_role_and_resolved_name(scripts):
    evidence = scripts.evidence(scripts.around("police arrested man"))
    fined = evidence[evidence.predicate == "fined"].iloc[0]
    assert (fined.patient, fined.patient_role, fined.patient_name) == ("He", "man", "a man")


def test_the_variants_are_the_tables_paths(scripts):
    script = scripts.around("farmer delivered engine", variants=True)
    names, variants = [step["name"] for step in script["steps"]], script["variants"]
    paths = {" > ".join(names[n] for n in p["steps"]): p["documents"] for p in variants["paths"]}
    assert paths == scripts.table(script).path.value_counts().to_dict()
    assert (variants["distinct"], list(paths.values()), variants["departures"]) == (2, [12, 12], [])


def test_what_departs_and_what_goes_with_a_step(built):
    told = "The roofer climbed ladder {}. The roofer fell. "
    outcomes = "The crew called an ambulance. The roofer died.", "The roofer finished the shift."
    texts = [told.format(n) + outcomes[n % 2] for n in range(48)]
    texts += [
        "The roofer climbed the ladder after the roofer fell.",
        "The roofer climbed a ladder.",
    ]
    scripts = built({"id": f"r{n}", "text": text} for n, text in enumerate(texts))
    script = scripts.around("roofer climbed ladder", variants=True, by="step:Died")
    lemmas = [step["lemma"] for step in script["steps"]]
    departures = {d["document"]: d for d in script["variants"]["departures"]}
    climb, fall = lemmas.index("climb"), lemmas.index("fall")
    assert departures.keys() == {"r48", "r49"}
    assert (departures["r48"]["reversed"], departures["r49"]["missing"]) == (
        [[fall, climb]],
        [fall],
    )

    groups = [(group["value"], group["documents"]) for group in script["by"]["groups"]]
    assert groups == [("with died", 24), ("without died", 26)]
    marks = dict(zip(lemmas, (cells[0]["differs"] for cells in script["by"]["steps"]), strict=True))
    assert marks == {"climb": None, "fall": None, "die": None, "call": "higher", "finish": "lower"}
    with pytest.raises(eventlm.UserError, match=r'no step "dead". Its steps are: .*died'):
        scripts.around("roofer climbed ladder", by="step:dead")


def test_ready_made_events_have_their_phrase_for_a_sentence(tmp_path, parser, cli, monkeypatch):
    line = "delivered farmer engine{0} _NULL_ <TUP> repaired mechanic engine _NULL_ <TUP> "
    line += "shipped dealer port to\n"
    (tmp_path / "events.txt").write_text("".join(map(line.format, range(12))))
    monkeypatch.chdir(tmp_path)
    values = {"corpus": {"path": "events.txt", "format": "sequences"}, "runtime": {"workers": 1}}
    (tmp_path / "params.yaml").write_text(json.dumps(values))
    for each in (ingest, embed, stage):
        each.run(Params.model_validate(values | {"parser": {"path": str(parser)}}))
    files = "--table", "a.csv", "--evidence", "b.csv", "--save", "c.yaml"
    assert "dealer shipped to port (100%, 12" in cli("scripts", "mechanic repaired engine", *files)
    assert list(pd.read_csv("a.csv")["shipped to port"]) == ["dealer shipped to port"] * 12
    assert pd.read_csv("b.csv").text.isna().all()
    scripts = eventlm.open_scripts()
    saved = {step["name"]: step["documents"] for step in scripts.around("c.yaml")["steps"]}
    assert list(saved.values()) == [12] * 3
    seed = [eventlm.Event("repaired", "mechanic", "engine")]
    assert scripts.schema(seed, 3, lambda *_: [0]) == [
        eventlm.Event("shipped", "dealer", "port", "to")
    ]
