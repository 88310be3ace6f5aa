"""Projects that run the installed package: from a wheel, and after an upgrade."""

import json
import shutil
import sys

import pandas as pd
import pytest
from in_process import reran
from support import (
    ROOT,
    SMALL_MODELS,
    commit,
    documented_plugins,
    metrics,
    run,
    set_params,
)

pytestmark = pytest.mark.slow
QUICK = {"corpus.path": "news.jsonl", "evaluate.beam": None, "runtime.workers": 1}
STUDY = """
grids:
  - {model: [lstm], perturb.kind: [none, swap]}
  - {model: [lstm], perturb.kind: [swap], train.originals_only: [true]}
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The package as pip unpacks its wheel, ahead of this checkout on Python's path."""
    run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "/site/" in run(tmp_path, sys.executable, "-c", "import eventlm; print(eventlm)").stdout
    return tmp_path / "site" / "eventlm"


def test_plugins_and_an_upgrade_in_a_project_made_from_a_wheel(site, tmp_path, reproduced):
    run(tmp_path, "eventlm", "init", "p")
    project = tmp_path / "p"
    files = set(run(project, "git", "ls-files").stdout.split())
    assert files < set(run(reproduced, "git", "ls-files").stdout.split())
    assert {name for name in files if name.startswith("pipeline")} == {
        f"pipeline/{name}" for name in ("__main__.py", "code.json", "plugins.py")
    }
    assert {"data/README.md", "models/README.md"} <= files
    run(project, "eventlm", "preset", "tiny")
    shutil.copy(reproduced / "news.jsonl", project)
    shutil.copytree(reproduced / ".dvc" / "cache", project / ".dvc" / "cache")  # saves parsing
    (project / "pipeline" / "plugins.py").write_text(documented_plugins())
    (project / "studies" / "mine.yaml").write_text(STUDY)
    set_params(project, QUICK | {"model.lstm": SMALL_MODELS["rnnlm"] | {"hidden_size": 8}})
    assert "perturbation" in run(project, "eventlm", "refresh").stdout
    commit(project)

    run(
        project,
        "dvc",
        "exp",
        "run",
        "-S",
        "perturb.kind=swap",
        "-S",
        "models=[lstm]",
        "-S",
        "model.lstm.layers=2",
    )
    assert metrics(project, "perturb")["copies"]["autoencoder"] > 0
    assert json.loads((project / "models/lstm/config.json").read_text())["settings"]["layers"] == 2
    assert str(tmp_path) not in (project / "dvc.lock").read_text()
    generate = "generate", "models/lstm", "police arrested man", "--decoding", "readable"
    assert len(run(project, "eventlm", *generate).stdout.splitlines()) == 3
    elsewhere = run(
        tmp_path, "eventlm", "generate", "p/models/lstm", "police arrested man", fails=True
    )
    assert '"lstm"' in elsewhere.stderr and "pipeline/plugins.py" in elsewhere.stderr
    run(project, "eventlm", "report")
    assert "lstm, swap" in (project / "reports/current/report.html").read_text()
    run(project, "eventlm", "study", "mine")
    compared = pd.read_csv(project / "reports/mine/comparisons.csv")
    assert set(compared["against"][compared["system"] == "lstm, swap"]) == {
        "lstm",
        "lstm, swap, control",
    }

    with (site / "evaluation" / "predictions.py").open("a") as upgraded:
        upgraded.write("LATER = True\n")
    set_params(project, {"runtime.checkpoint_seconds": 5})
    assert "eventlm refresh" in run(project, "dvc", "repro", fails=True).stderr
    assert (
        "eventlm refresh" in run(project, "eventlm", "study", "-S", "x", "mine", fails=True).stderr
    )
    run(project, "eventlm", "refresh")
    assert reran(project, "repro") == {"evaluate@lstm", "baselines"}
