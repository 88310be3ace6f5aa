"""A project as a user runs it: from a wheel, in processes of its own, and after an upgrade."""

import json
import os
import shutil
import sys
from contextlib import chdir

import pandas as pd
import pytest
from in_process import dvc
from support import (
    ROOT,
    SMALL_MODELS,
    commit,
    documented_plugins,
    metrics,
    run,
    set_params,
    stage,
)

pytestmark = pytest.mark.slow
PLUGINS = {
    "perturb.kind": "swap",
    "models": "[lstm]",
    "model.lstm.layers": 2,
    "evaluate.extra_tasks": "[backwards]",
}
STUDY = """
set: {evaluate.beam: null}
grids: [{model: [lstm], perturb.kind: [swap], train.originals_only: [false, true]}]
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The package as pip unpacks its wheel, ahead of this checkout on Python's path."""
    run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "/site/" in run(tmp_path, sys.executable, "-c", "import eventlm; print(eventlm)").stdout
    return tmp_path / "site" / "eventlm"


def test_plugins_and_an_upgrade_in_a_subfolder_of_a_repository(site, tmp_path, reproduced, cli):
    """The study's cells run the wheel's stages in processes, so other runs here need none."""
    run(tmp_path, "git", "init", "lab")
    (tmp_path / "lab" / "notes.txt").write_text("Staged, and not for eventlm to commit.")
    run(tmp_path / "lab", "git", "add", "notes.txt")
    run(tmp_path, "eventlm", "init", "lab/work/p")
    project = tmp_path / "lab" / "work" / "p"
    assert run(project, "git", "status", "--short").stdout == "A  ../../notes.txt\n"
    files = set(run(project, "git", "ls-files").stdout.split())
    assert files < set(run(reproduced, "git", "ls-files").stdout.split())
    assert {name for name in files if name.startswith("pipeline")} == {
        f"pipeline/{name}" for name in ("__main__.py", "code.json", "plugins.py")
    }
    assert {"data/README.md", "models/README.md"} <= files and not (project / ".git").exists()

    for name in ("params.yaml", "news.jsonl"):
        shutil.copy(reproduced / name, project)
    shutil.copytree(reproduced / ".dvc" / "cache", project / ".dvc" / "cache")  # saves the work
    (project / "pipeline" / "plugins.py").write_text(documented_plugins())
    (project / "studies" / "mine.yaml").write_text(STUDY)
    small = SMALL_MODELS["rnnlm"] | {"hidden_size": 8}
    set_params(project, {"models": ["rnnlm"], "model.lstm": small})
    assert "perturbation" in run(project, "eventlm", "refresh").stdout
    dvc(project, "repro")
    commit(project)

    dvc(project, "exp", "run", "--name", "mine", *(f"-S{k}={v}" for k, v in PLUGINS.items()))
    assert metrics(project, "perturb")["copies"]["autoencoder"] > 0
    assert json.loads((project / "models/lstm/config.json").read_text())["settings"]["layers"] == 2
    assert "backwards" in metrics(project, "lstm")["dev"]
    assert str(tmp_path) not in (project / "dvc.lock").read_text()
    generate = "police arrested man", "--decoding", "readable"
    with chdir(project):
        assert len(cli("generate", "models/lstm", *generate).splitlines()) == 3
        assert "rnnlm -> lstm" in cli("compare", "HEAD", "mine")
    elsewhere = run(tmp_path, "eventlm", "generate", project / "models/lstm", *generate, fails=True)
    assert '"lstm"' in elsewhere.stderr and "pipeline/plugins.py" in elsewhere.stderr
    run(project, "eventlm", "report")
    page = (project / "reports/current/report.html").read_text()
    assert "lstm, swap" in page and "True order against its reverse" in page
    run(project, "eventlm", "study", "mine")
    compared = pd.read_csv(project / "reports/mine/comparisons.csv")
    assert "lstm, swap control" in set(compared["against"][compared["system"] == "lstm, swap"])
    assert "news.jsonl" not in run(project, "git", "rev-list", "--all", "--objects").stdout

    with (site / "evaluation" / "predictions.py").open("a") as upgraded:
        upgraded.write("LATER = True\n")
    assert "eventlm refresh" in stage(project, "check", fails=True).stderr
    assert "eventlm refresh" in run(project, "eventlm", "preset").stderr
    run(project, "eventlm", "refresh")
    run(project, "dvc", "repro", "check")
    stale = json.loads(dvc(project, "status", "--json").stdout)
    assert stale.keys() == {"check", "evaluate@lstm", "baselines"}


def test_init_leaves_nothing_when_it_fails(cli, tmp_path, monkeypatch):
    run(tmp_path, "git", "init")
    (hook := tmp_path / ".git" / "hooks" / "pre-commit").write_text("#!/bin/sh\necho No.; false")
    hook.chmod(0o755)
    assert "No." in cli("init", tmp_path / "p", fails=True)
    assert not any((tmp_path / "p").iterdir()) and not run(tmp_path, "git", "ls-files").stdout
    monkeypatch.setenv("PATH", os.devnull)
    assert "needs git" in cli("init", tmp_path / "p", fails=True)
