"""A project that an earlier release ran opens whole, gives the same answers, and is upgraded."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from in_process import dvc, reran
from support import ROOT, commit, metrics, released_project, run, set_params

from eventlm.files import write_text
from eventlm.project.editing import leaves
from eventlm.settings import read_yaml

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:eventlm has changed")]
MINE = """  # What the paper shows.
  show:
    cmd: python pipeline results > shown.txt  # as text
    deps: [metrics/haqae.json, metrics/baselines.json]
    outs: [shown.txt]
"""


@pytest.fixture(params=["6f71d66", "89f91d4"])
def old(request, tmp_path, monkeypatch):
    monkeypatch.chdir(project := released_project(request.param, tmp_path))
    return project


def answers(about_scripts):
    stored = json.loads(Path("answers.json").read_text())
    return {q: a for q, a in stored.items() if q.startswith("scripts") == about_scripts}


def test_its_models_give_the_same_answers(old, cli):
    for question, answer in answers(about_scripts=False).items():
        now, then = (re.split(r"(\d+\.\d+)", text) for text in (cli(*question.split("|")), answer))
        assert now[::2] == then[::2]
        figures = pytest.approx(list(map(float, then[1::2])), rel=1e-3, abs=1e-3)
        assert list(map(float, now[1::2])) == figures  # another processor may round differently


def test_its_scripts_and_results_open_and_are_left_as_they_are(old, cli):
    [(question, answer)] = answers(about_scripts=True).items()
    then, now = json.loads(answer), json.loads(cli(*question.split("|")))
    assert then.keys() <= now.keys() and then["steps"][0].keys() <= now["steps"][0].keys()
    assert now["documents"] == then["documents"] == 20
    cli("report")
    assert "news.jsonl: 60 documents" in (old / "reports/current/report.html").read_text()
    assert not dvc(old, "diff", "--targets", "data/scripts").stdout.strip()


def all_sequences():
    """Of every split, since a document's split may change."""
    splits = (pd.read_parquet(f"data/sequences/{s}.parquet") for s in ("train", "dev", "test"))
    news = pd.concat(splits).query("document.str.startswith('n')")
    return sorted(str([(e["verb"], e["object"]) for e in events]) for events in news["events"])


def test_refresh_upgrades_it_and_keeps_what_is_the_users(old, cli):
    (old / "presets" / "large.yaml").write_text("vocabulary: {size: 99}\n")
    pipeline = (old / "dvc.yaml").read_text().replace("  ingest:\n", f"{MINE}\n  ingest:\n")
    pipeline = pipeline.replace("  perturb:\n", "  perturb:\n    meta: mine\n")
    pipeline = re.sub(
        "(outs:.*?- data/sentences.parquet)", r"\1: {push: false}", pipeline, count=1, flags=re.S
    )
    (old / "dvc.yaml").write_text(pipeline)
    assert "Commit these first" in cli("refresh", fails=True)
    commit(old)
    before, sequences = metrics(old, "baselines"), all_sequences()
    params = leaves(read_yaml(old / "params.yaml"))
    cli("refresh")
    assert cli("refresh") == "Nothing was due.\n"

    text, shipped = (old / "dvc.yaml").read_text(), (ROOT / "dvc.yaml").read_text()
    stages = read_yaml(old / "dvc.yaml")["stages"]
    assert stages.keys() == {"show", *read_yaml(ROOT / "dvc.yaml")["stages"]}
    assert text.endswith(MINE) and text.count("#") == shipped.count("#") + 2
    assert stages["perturb"]["meta"] == "mine" and "\nplots:" not in text
    # An output that is new in this release may hold the same private text.
    outputs = [o for each in stages.values() for o in each.get("do", each).get("outs", ())]
    assert all(output in pipeline for output in outputs if isinstance(output, str))
    assert {"data/sentences.parquet": {"push": False}} in outputs
    now = leaves(read_yaml(old / "params.yaml"))
    keys = leaves(read_yaml(ROOT / "params.yaml"))
    assert now.keys() >= {key for key in keys if key[0] != "model" or key[1] in now["models",]}
    assert all(now[key] == value for key, value in params.items())
    assert now["segment", "referents"] == (old.name != "6f71d66")  # as each of them ran
    for file in (*ROOT.glob("presets/*"), *ROOT.glob("studies/*")):
        is_same = (old / file.relative_to(ROOT)).read_text() == file.read_text()
        assert is_same != file.match("presets/large.yaml"), file

    set_params(old, {"models": ["haqae"]})
    if old.name == "6f71d66":
        write_text(old / "data/downloads/corpus/unused.txt", "")  # as that release left it
    assert {"ingest", "scripts", "train@haqae", "show"} <= reran(old, "repro")
    assert all_sequences() == sequences and metrics(old, "baselines").keys() >= before.keys()
    assert json.loads(dvc(old, "status", "--json").stdout).keys() == {"check"}
    assert json.loads(cli("compare", "HEAD", "workspace", "--json"))["gaps"]
    assert not run(old, "git", "ls-files", "news.jsonl").stdout
