import json
import re
import shlex
import signal
import subprocess

import pandas as pd
import pytest
from in_process import dvc
from support import ROOT, run, set_params, stages_here, wait_until

from eventlm.extend import perturbation
from eventlm.report.runs import label
from eventlm.settings import read_yaml
from eventlm.study.experiments import exit_pipe, finished_cells, start_dvc
from eventlm.study.grid import cells_of, load_study, plan

TINY_STUDY = """
about: <b>Small</b>
set: {evaluate.beam: null, evaluate.extra_tasks: [], train.equal_steps: false}
grids:
  - {model: [rnnlm], perturb.kind: [none, permute]}
  - {model: [gpt2], model.gpt2.pretrained: [./absent]}
  - {model: [rnnlm], perturb.kind: [permute], train.originals_only: [true]}
"""


def test_a_study_is_interrupted_resumed_and_true_to_each_cells_own_run(project, cli):
    (project / "studies" / "tiny.yaml").write_text(TINY_STUDY)
    assert run(project, "git", "check-ignore", "news.jsonl").stdout  # so clones must link to it
    set_params(project, {"model.rnnlm.frequency_bias": False})
    set_params(project, {"model.rnnlm.learning_rate": 0.05})  # so that few steps part the cells
    before = run(project, "git", "status", "--short").stdout, run(project, "git", "diff").stdout

    study = subprocess.Popen(["eventlm", "study", "tiny"], cwd=project)
    logs = project / "reports" / "tiny" / "logs"
    wait_until(lambda: any("train@rnnlm" in f.read_text() for f in logs.glob("*permute*")), 300)
    study.kill()
    study.wait()
    assert "4 cells, 3 to run" in cli("study", "tiny", "--dry-run")
    assert "1 of 4 cells failed" in cli("study", "tiny", "--jobs", 2, fails=True)
    printed = cli.captured.out
    assert "Running 3 cells" in printed and "failed  tiny-gpt2" in printed
    assert 'Could not load "./absent"' in next(logs.glob("*gpt2*")).read_text()
    after = run(project, "git", "status", "--short").stdout, run(project, "git", "diff").stdout
    assert after == before

    assert "## What each perturbation changes" in printed
    names = re.findall(r"done +(\S+)", printed)
    listing = dvc(project, "exp", "show", "--csv").stdout
    assert len(names) == 3 and all(name in listing for name in names)
    assert "&lt;b&gt;Small" in (logs.parent / "report.html").read_text()

    perplexity = pd.read_csv(logs.parent / "perplexity.csv", index_col=[0, 1, 2])["mean"]
    accuracy = pd.read_csv(logs.parent / "accuracy.csv", index_col=[0, 1, 2])["accuracy"]
    systems, steps = list(perplexity.index.unique("system")), []
    for system, kind, is_control in zip(
        systems, ("none", "permute", "permute"), (False, False, True), strict=True
    ):
        set_params(project, {"perturb.kind": kind, "train.originals_only": is_control})
        set_params(project, {"train.equal_steps": False})
        stages_here("perturb", "train rnnlm", "evaluate rnnlm")
        own = json.loads((project / "metrics" / "rnnlm.json").read_text())["test"]
        assert perplexity[system, "test", "perplexity"] == own["perplexity"]
        assert accuracy[system, "test", "inc_pmi"] == pytest.approx(own["inc_pmi"], abs=0.01)
        steps.append(pd.read_csv(project / "metrics" / "curves" / "rnnlm.csv")["step"].max())
    assert steps[0] < steps[1] == steps[2]
    assert len(set(perplexity[:, "test", "perplexity"])) == 3
    compared = pd.read_csv(logs.parent / "comparisons.csv")
    pairs = set(zip(compared["system"], compared["against"], strict=True))
    assert pairs == {(systems[1], systems[0]), (systems[1], systems[2]), (systems[2], systems[0])}


@pytest.mark.slow
def test_a_stage_that_does_not_watch_its_parent_still_ends_with_the_study(tmp_path):
    dvc(tmp_path, "init", "--no-scm")
    (tmp_path / "dvc.yaml").write_text("stages: {wait: {cmd: 'touch started; sleep 600; true'}}")
    with exit_pipe() as pipe:
        started = start_dvc(pipe, "repro", cwd=tmp_path, stdout=subprocess.PIPE)
        wait_until((tmp_path / "started").exists)
    output, _ = started.communicate(timeout=60)  # returns once no descendant holds the output open
    assert b"Running stage 'wait'" in output and started.returncode == -signal.SIGKILL


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("default", 3),
        ("allsides", 6),
        ("permutation_allsides", 4),
        ("perturbations", 36),
        ("gpt2", 5),
        ("gpt2_cpu", 2),
        ("papers", 16),
        ("claims", 36),
        ("training_size", 27),
        ("denoising", 21),
        ("weber", 15),
    ],
)
@pytest.mark.slow
def test_the_shipped_studies_are_valid(monkeypatch, name, cells):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.chdir(ROOT)
    assert len(plan(name, load_study(ROOT / "studies" / f"{name}.yaml"), {})) == cells


def test_an_ablations_cells_are_named_by_what_they_change():
    large = read_yaml(ROOT / "presets" / "large.yaml")
    cells = cells_of(load_study(ROOT / "studies" / "ablation.yaml"), large, {})
    labels = {label(cell.model, cell.varied) for cell in cells}
    assert len(labels) == 11 and {"vector_codes", "pointer", "vector_codes, no shortcut"} <= labels


@pytest.mark.parametrize(("name", "patience"), [("perturbations", None), ("weber", 2)])
def test_no_cell_stops_early_in_a_study_with_controls(name, patience):
    study, params = load_study(ROOT / "studies" / f"{name}.yaml"), read_yaml(ROOT / "params.yaml")
    assert {cell.params["train"]["patience"] for cell in cells_of(study, params, {})} == {patience}


def test_a_cell_is_stale_once_its_inputs_change_and_not_before(project, monkeypatch):
    monkeypatch.chdir(project)
    study = load_study(project / "studies" / "weber.yaml")

    def names():
        return set(plan("weber", study, {"model": "rnnlm", "model.*.epochs": 2}))

    before = names()
    set_params(project, {"runtime.workers": 1, "model.haqae.codes": 3})
    assert names() == before and len(before) == 3
    with (project / "news.jsonl").open("a") as corpus:
        corpus.write("\n")
    assert not names() & before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "studies there: ablation, allsides, claims"),
        (["weber", "-S", "train.sed=1"], "did you mean seed"),
        (["weber", "-S", "trian.seed=1"], 'no section "trian"'),
        (["weber", "-S", "train.seed"], "KEY=VALUE"),
    ],
)
def test_a_mistake_is_refused_before_any_cell_runs(
    cli, reproduced, monkeypatch, arguments, message
):
    monkeypatch.chdir(reproduced)
    assert message in cli("study", *arguments, fails=True)


def test_the_report_stands_alone_and_corpus_text_stays_text(cli, project, monkeypatch):
    monkeypatch.chdir(project)
    items = (project / "data" / "evaluation" / "dev.txt").read_text()
    (project / "mine.txt").write_text("</script><i>x</i> " + items.split(" ", 1)[1])
    set_params(project, {"evaluate.cloze_files.mine": "mine.txt", "models": ["rnnlm"]})
    dvc(project, "repro")
    cli("report")
    page = project / "reports" / "current" / "report.html"
    assert r"\u003c/script\u003e\u003ci\u003ex" in page.read_text()
    assert "<i>" not in page.read_text() and not re.search(
        '(src|href)="(?!data:|#|scripts.html)', page.read_text()
    )
    assert r"\label{tab:task-inc_pmi}" in page.with_name("tables.tex").read_text()
    assert '"size":150,' in page.with_name("scripts.html").read_text()
    assert "| overlap |" in page.with_name("tables.md").read_text()


def test_the_report_prints_its_verdicts_and_describes_the_run(cli, project, monkeypatch):
    monkeypatch.chdir(project)
    printed, folder = " ".join(cli("report").split()), project / "reports" / "current"
    assert re.search(
        r"Narrative Cloze: By likelihood, .* (beyond|within) noise.* Under PMI", printed
    )
    assert "One seed cannot show the luck of training." in printed
    page, params = (folder / "report.html").read_text(), read_yaml(project / "params.yaml")
    for fact in (
        "news.jsonl: 150 documents",
        "the hierarchical quantised",
        "20 openings",
        "attested decoding",
    ):
        assert fact in page
    size = params["model"]["haqae"]["codes"]
    assert f"A codebook has {size} codes" in page and (folder / "code_usage.svg").exists()
    assert (folder / "tables.md").read_text().startswith((folder / "overview.md").read_text())


def labels_of(name, overrides):
    study, params = load_study(ROOT / "studies" / f"{name}.yaml"), read_yaml(ROOT / "params.yaml")
    cells = cells_of(study, params, {"model": "rnnlm", "train.seed": 0} | overrides)
    return [label(cell.model, cell.varied).replace(", seed 0", "") for cell in cells]


@pytest.fixture
def mine():
    @perturbation("mine")
    def opening(events, rng, *, length: int = 2, slots: list[int] = [0]):  # noqa: B006
        return [events[:length]]


def test_a_new_perturbation_keeps_the_baseline_and_gets_a_control(mine):
    expected = ["rnnlm", "rnnlm, mine", "rnnlm, mine control"]
    assert labels_of("perturbations", {"perturb.kind": "mine"}) == expected


def test_a_list_of_perturbations_is_tried_and_masking_shares_dropouts_control(mine):
    kinds = ["permute", "dropout", "mask", "mine"]
    controls = ["permute control", "dropout control", "mine control"]
    expected = ["rnnlm", *(f"rnnlm, {each}" for each in kinds + controls)]
    for listed in (kinds, ["none", *kinds]):
        assert labels_of("perturbations", {"perturb.kind": listed}) == expected


def test_a_perturbations_setting_labels_only_its_own_cells(mine):
    overrides = {"perturb.kind": ["mask", "mine"], "perturbation.mine.length": [1, 3]}
    assert labels_of("perturbations", overrides)[:4] == [
        *("rnnlm", "rnnlm, mask", "rnnlm, mine, length 1", "rnnlm, mine, length 3")
    ]


@pytest.mark.parametrize(
    ("overrides", "labels"),
    [
        ({"evaluate.published": ["blogs", "novels"]}, ["rnnlm"]),
        ({"evaluate.published": []}, ["rnnlm"]),
        ({"perturb.kind": "mine", "perturbation.mine.slots": [1, 2]}, ["rnnlm, mine"]),
        ({"model": ["rnnlm", "vae"]}, ["rnnlm", "vae"]),
        ({"model.*.hidden_size": [8, 16]}, ["rnnlm, hidden size 8", "rnnlm, hidden size 16"]),
        ({"train.patience": [None, 3]}, ["rnnlm, no patience", "rnnlm, patience 3"]),
        (
            {"evaluate.extra_tasks": [[], ["order", "hard"]]},
            ["rnnlm, no evaluate extra tasks", "rnnlm, evaluate extra tasks order+hard"],
        ),
    ],
)
def test_a_list_is_several_values_unless_the_setting_is_a_list(mine, overrides, labels):
    assert labels_of("weber", overrides) == labels


def test_a_cell_that_another_study_ran_is_done(tmp_path):
    run(tmp_path, "git", "init")
    run(tmp_path, "git", "commit", "--allow-empty", "--message", "Start")
    run(tmp_path, "git", "update-ref", "refs/exps/ab/cd/first-haqae-0123abcd", "HEAD")
    names = ["second-haqae-0123abcd", "first-haqae-ffffffff"]
    assert list(finished_cells(tmp_path, names)) == names[:1]


def test_the_manuals_table_of_experiments_has_a_few_whole_columns(reproduced):
    manual = (ROOT / "docs" / "experiments.md").read_text()
    command = shlex.split(re.search(r"(?m)^dvc (exp show .*)", manual)[1])
    header = dvc(reproduced, *command).stdout.splitlines()[0]
    names = [name.strip().rpartition(":")[2] for name in header.strip("|").split("|")]
    assert names == ["Experiment", "test.perplexity", "test.inc", "test.inc_pmi", "perturb.kind"]


def test_the_manuals_plugin_and_study_are_those_of_lone_event():
    manual = (ROOT / "docs" / "experiments.md").read_text()
    plugin, shown = (
        re.search(rf"(?s)```{kind}\n(.*?)```", manual)[1] for kind in ("python", "yaml")
    )
    exec(plugin, {"__name__": "plugins"})
    params = read_yaml(ROOT / "params.yaml")
    own, claims = (load_study(ROOT / "studies" / f"{n}.yaml") for n in ("lone_event", "claims"))
    assert read_yaml(ROOT, shown)["grids"] == own.grids and own.set == claims.set
    assert len(cells_of(own, params, {})) == 9
