"""A project that commit 6f71d66 made opens whole, gives the same answers, and is upgraded."""

import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from in_process import reran
from support import ROOT, commit, metrics, run, set_params, write_news

from eventlm.settings import read_yaml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("6f71d66")]
SEED = "police arrested man"
QUESTIONS = [
    ("score", "models/haqae", SEED, "judges charged man", "--json"),
    ("predict", "models/haqae", SEED, "--top", 3),
    ("generate", "models/haqae", SEED, "--decoding", "papers"),
    ("inc", "models/haqae", "data/evaluation/dev.txt"),
    ("scripts", SEED, "--json"),
]
MINE = """stages:
  show:
    cmd: python pipeline results > shown.txt
    deps: [metrics/haqae.json, metrics/baselines.json]
    outs: [shown.txt]
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The project after a run and a commit, and what that release answered in it."""
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", "6f71d66"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    (folder / "old.tar").write_bytes(archive.stdout)
    shutil.unpack_archive(folder / "old.tar", folder / "old", filter="data")
    project, code = folder / "p", {"PYTHONPATH": str(folder / "old" / "pipeline")}
    command = sys.executable, "-c", "from eventlm.cli import main; main()"
    run(folder, *command, "init", "p", **code)
    tiny = (project / "presets" / "tiny.yaml").read_text()
    (project / "params.yaml").write_text(tiny.replace("  referents: false\n", ""))
    write_news(project / "news.jsonl", 60)
    quick = {"models": ["haqae"], "evaluate.beam": None, "runtime.workers": 1}
    set_params(project, quick | {"corpus.path": "news.jsonl"})
    pipeline = (project / "dvc.yaml").read_text().replace("stages:\n", MINE)
    (project / "dvc.yaml").write_text(pipeline)
    run(project, "dvc", "repro", **code)
    commit(project)
    asking = "import sys, json; from eventlm.cli import app\nfor a in json.loads(sys.argv[1]):"
    asking += " app(list(map(str, a)), standalone_mode=False); print(end='\\0')"
    answers = run(project, sys.executable, "-c", asking, json.dumps(QUESTIONS), **code).stdout
    return project, answers.split("\0")


@pytest.fixture
def old(released, tmp_path, monkeypatch):
    monkeypatch.chdir(project := shutil.copytree(released[0], tmp_path / "p", symlinks=True))
    return project


@pytest.mark.filterwarnings("ignore:eventlm has changed")
def test_its_models_give_the_same_answers_and_its_scripts_are_rebuilt(released, old, cli):
    assert [cli(*question) for question in QUESTIONS[:-1]] == released[1][:-2]
    # Its scripts are rebuilt from its tables, by today's method, and its own folder is left alone.
    then, now = json.loads(released[1][-2]), json.loads(cli(*QUESTIONS[-1]))
    assert then.keys() < now.keys() and then["steps"][0].keys() < now["steps"][0].keys()
    mentions = pd.read_parquet("data/mentions.parquet")
    stating = mentions.query("subject == 'police' and verb == 'arrested' and object == 'man'")
    assert now["documents"] == stating["document"].nunique() > 0
    assert not run(old, "dvc", "diff", "--targets", "data/scripts").stdout.strip()
    cli("report")
    assert "news.jsonl: 60 documents" in (old / "reports/current/report.html").read_text()


def all_sequences():
    """Of every split, since a near copy now goes to its original's."""
    splits = (pd.read_parquet(f"data/sequences/{s}.parquet") for s in ("train", "dev", "test"))
    return sorted(map(str, pd.concat(splits).to_dict("records")))


def test_refresh_upgrades_it_and_keeps_what_is_the_users(old, cli):
    (old / "presets" / "large.yaml").write_text("vocabulary: {size: 99}\n")
    pipeline = (old / "dvc.yaml").read_text()
    (old / "dvc.yaml").write_text(
        pipeline.replace("  scripts:\n", "  scripts:\n    frozen: true\n")
    )
    assert "Commit these first" in cli("refresh", fails=True)
    commit(old)
    before, sequences = metrics(old, "baselines"), all_sequences()
    cli("refresh")
    stages = read_yaml(old / "dvc.yaml")["stages"]
    assert stages.keys() == {"show", *read_yaml(ROOT / "dvc.yaml")["stages"]}
    assert (
        stages["scripts"]["frozen"] and not read_yaml(old / "params.yaml")["segment"]["referents"]
    )
    assert (old / "presets/tiny.yaml").read_text() == (ROOT / "presets/tiny.yaml").read_text()
    assert read_yaml(old / "presets" / "large.yaml") == {"vocabulary": {"size": 99}}

    (old / "shown.txt").unlink()
    assert {"ingest", "train@haqae", "show"} <= reran(old, "repro")
    assert all_sequences() == sequences
    assert metrics(old, "baselines").keys() == before.keys() and reran(old, "repro") == set()
    assert json.loads(cli("compare", "HEAD", "workspace", "--json"))["gaps"]
