"""No command overwrites what it should not, or leaves quoted text for git to commit."""

import os
import shutil
from pathlib import Path

import pytest
from in_process import dvc
from support import run, set_params, write_news

from eventlm.errors import UserError
from eventlm.project.outputs import guard_output

SEED = "police arrested man"


def staged(folder):
    run(folder, "git", "add", "--all")
    return run(folder, "git", "diff", "--cached", "--name-only", "-z").stdout.split("\0")[:-1]


def test_inputs_and_outputs_are_refused_however_they_are_named(project, tmp_path, monkeypatch):
    for folder in (project / "texts", project / "corpora", tmp_path / "linked"):
        folder.mkdir()
        (folder / "a.csv").write_text("text\nMine.")
    Path("texts/more").symlink_to(tmp_path / "linked")
    Path("alias.jsonl").symlink_to("news.jsonl")
    set_params(project, {"corpus.path": "texts", "evaluate.task_files.mine": "../tasks.csv"})
    inputs = "texts/a.csv texts/new.csv texts/more/new.csv ../linked/a.csv corpora/a.csv"
    refused = dict.fromkeys(inputs.split(), "an input")
    refused |= dict.fromkeys(["news.jsonl", "alias.jsonl", "../tasks.csv"], "an input")
    outputs = "data/mentions.parquet metrics/curves/haqae.csv models/haqae/a.csv"
    refused |= dict.fromkeys([*outputs.split(), "studies/../data/scripts/a.csv"], "an output")
    refused |= dict.fromkeys(["params.yaml", "presets/mine.yaml"], "own files")
    for name, reason in refused.items():
        with pytest.raises(UserError, match=reason):
            guard_output("--out", Path(name), Path(name).suffix)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="an output"):
        guard_output("--out", Path("project/data/mentions.parquet"), ".parquet")
    with pytest.raises(UserError, match="an input"):
        guard_output("--out", Path("a.yaml"), ".yaml", reading=[tmp_path / "a.yaml"])


def test_every_command_that_writes_is_guarded(project, cli):
    before = Path("data/mentions.parquet").read_bytes()
    for command in (
        ("scripts", SEED, "--evidence", "data/mentions.parquet"),
        ("scripts", SEED, "--svg", "data/scripts/a.svg"),
        ("scripts", "--html", "corpora/a.html"),
        ("ratings", "export", "models/rnnlm", "--out", "models/haqae"),
    ):
        assert "cannot write" in cli(*command, fails=True)
    assert Path("data/mentions.parquet").read_bytes() == before
    Path("reports").mkdir()
    set_params(project, {"corpus.path": "reports"})
    for command in (["report"], ["study", "default"]):
        assert "is within reports, an input" in cli(*command, fails=True)


def test_quoted_text_stays_out_of_git(project, cli, monkeypatch):
    cli("scripts", SEED, "--evidence", "engine [1].csv", "--svg", "a.svg")
    assert "Added engine [1].csv to .gitignore" in cli.captured.err
    rules = Path(".gitignore").read_text()
    cli("scripts", SEED, "--evidence", "engine [1].csv", "--html", "data/a.html")
    assert not cli.captured.err and Path(".gitignore").read_text() == rules
    monkeypatch.chdir("metrics")
    cli("scripts", "--html", "../new/#é.html")
    assert staged(project) == [".gitignore", "a.svg"]
    run(project, "git", "add", "--force", "engine [1].csv")
    cli("scripts", SEED, "--evidence", "../engine [1].csv")
    assert "git tracks it" in cli.captured.err


def test_a_users_stage_may_write_its_own_output(project, cli, monkeypatch):
    dvc(project, "stage", "add", "--name", "mine", "--outs", "mine.csv", "true")
    assert "an output" in cli("scripts", SEED, "--evidence", "mine.csv", fails=True)
    monkeypatch.setenv("DVC_STAGE", "mine")
    cli("scripts", SEED, "--evidence", "mine.csv")
    assert "an output" in cli("scripts", SEED, "--evidence", "data/events.parquet", fails=True)


def test_scripts_of_an_earlier_corpus_are_refused(project, cli):
    write_news(project / "news.jsonl", 149)
    dvc(project, "repro", "ingest")
    for command in (["scripts"], ["scripts", SEED], ["report"]):
        assert "different runs. Run `dvc repro" in cli(*command, fails=True)
    dvc(project, "repro", "scripts")
    cli("scripts", SEED)
    run(project, "git", "checkout", "dvc.lock")
    assert "data/scripts is from another run" in cli("scripts", fails=True)


def test_without_git_the_workspace_is_read_and_a_revision_gets_a_message(project, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.devnull)
        assert "needs git" in cli("compare", "HEAD", "workspace", fails=True)
    shutil.rmtree(".git")
    cli("scripts", SEED, "--evidence", "a.csv")
    assert "not a git repository" in cli("compare", "HEAD", "workspace", fails=True)
    assert "not a git repository" in cli("study", "default", fails=True)
