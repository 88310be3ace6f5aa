"""A result is labelled by what made it, and two runs' results are never shown as one."""

import re

import pytest
from in_process import dvc
from support import commit, run, set_params, write_news

SEED = "police arrested man"


def test_labels_come_from_the_run_and_not_from_todays_params(project, cli):
    set_params(project, {"perturb.kind": "dropout", "corpus.path": "other.jsonl", "train.seed": 7})
    cli("report")
    page = (project / "reports/current/report.html").read_text()
    assert "news.jsonl: 150 documents" in page and re.search(r"Training seeds\D+0<", page)
    assert "rnnlm, dropout" not in page and "other.jsonl" not in page


@pytest.mark.parametrize(
    ("change", "target", "stale"),
    [
        ("perturb.kind=dropout", "perturb", "train@rnnlm"),
        ("cloze.seed=1", "tasks", "evaluate@rnnlm"),
    ],
)
def test_a_partial_run_is_refused_with_the_stage_to_run(project, cli, change, target, stale):
    dvc(project, "exp", "run", "--name", "partial", "-S", change, target)
    for command in (["report"], ["compare", "HEAD", "workspace"], ["compare", "HEAD", "partial"]):
        assert f"`{stale}` read another" in cli(*command, fails=True)


def test_models_trained_under_different_params_are_not_one_run(project, cli):
    dvc(project, "exp", "run", "-S", "train.seed=1", "evaluate@rnnlm")
    assert "`train@haqae` ran with another train.seed" in cli("report", fails=True)


def test_a_new_corpuss_scripts_are_not_shown_beside_the_old_corpuss_models(project, cli):
    write_news(project / "new.jsonl", 9, seed=1)
    dvc(project, "exp", "run", "-S", "corpus.path=new.jsonl", "scripts")
    for command in (["report"], ["generate", "models/rnnlm", SEED]):
        assert "dvc repro segment" in cli(*command, fails=True)
    assert '"size":9,' in (project / "reports/current/scripts.html").read_text()
    assert not (project / "reports/current/report.html").exists()


def test_git_checkout_without_dvc_checkout(project, cli):
    set_params(project, {"cloze.seed": 1})
    dvc(project, "repro", "tasks")
    commit(project)
    run(project, "git", "checkout", "HEAD~")
    for command in (["report"], ["compare", "HEAD", "workspace"]):
        assert "data/evaluation is from another run" in cli(*command, fails=True)
    dvc(project, "checkout")
    assert "report.html" in cli("report")


def test_a_run_that_was_killed_while_scoring(project, cli):
    for output in (*project.glob("data/predictions/haqae.*"), project / "metrics/haqae.json"):
        output.unlink()  # as DVC does before it starts the stage
    for command in (["report"], ["compare", "HEAD", "workspace"]):
        assert "dvc repro evaluate@haqae" in cli(*command, fails=True)
