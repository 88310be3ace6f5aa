"""What DVC reruns, shown by running it."""

import json
import os
import re
import shutil
import sys

import pytest
from in_process import dvc, reran
from support import ROOT, made_up_sequences, metrics, run, set_params, stage, write_news

from eventlm.prepare.cloze import ClozeItem, write_items
from eventlm.provenance import PACKAGE
from eventlm.settings import read_yaml


def stages_of(*models):
    return {f"{kind}@{name}" for kind in ("train", "evaluate") for name in models}


def status(project):
    found = json.loads(dvc(project, "status", "--json").stdout)
    assert found.pop("check") == ["always changed"]
    return found


def test_the_metric_keys(reproduced):
    keys = {"perplexity", "oov_rate", "inc", "inc_pmi", "roles"}  # too few items for `hard`
    keys |= {"next_event", "next_event_pmi", "order"}
    for split in ("dev", "test"):
        assert set(metrics(reproduced, "rnnlm")[split]) == keys
        assert set(metrics(reproduced, "haqae")[split]) == {*keys, "reconstruction_perplexity"}


def test_the_results_table_has_whole_names_in_80_columns(reproduced):
    table = stage(reproduced, "results", COLUMNS="80").stdout
    assert {"perplexity", "oov_rate", "inc_pmi", "overlap"} <= set(table.split())
    assert max(map(len, table.splitlines())) <= 80


def test_the_pipeline_is_short_and_every_section_is_some_stages_param():
    stages = [each.get("do", each) for each in read_yaml(ROOT / "dvc.yaml")["stages"].values()]
    listed = {key for each in stages for key in each.get("params", ())}
    params = read_yaml(ROOT / "params.yaml")
    assert len(stages) <= 20
    unread = {"evaluate.seeds"}  # by any stage: the report reads it
    for section in params.keys() - {"models", "model", "runtime", "parser", "vectors"} - listed:
        assert {f"{section}.{key}" for key in params[section]} - unread <= listed


def test_a_second_run_and_a_runtime_setting_rerun_nothing(project):
    set_params(project, {"runtime.workers": 2, "runtime.checkpoint_seconds": 5})
    assert status(project) == {}
    assert reran(project, "repro") == set()


def test_curves_are_plotted_whichever_models_there_are(project):
    set_params(project, {"models": ["rnnlm"]})
    (project / "metrics" / "curves" / "haqae.csv").unlink()
    assert "failed to load" not in dvc(project, "plots", "diff").stderr
    assert "metrics/curves/rnnlm.csv" in (project / "dvc_plots" / "index.html").read_text()


def test_a_perturbation_reruns_training_on_and_leaves_dev_and_test_alone(project):
    held_out = [*project.glob("data/evaluation/*"), *project.glob("data/sequences/*")]
    before = [path.read_bytes() for path in held_out]
    set_params(project, {"perturb.kind": "mask"})
    assert status(project) == {
        "perturb": [
            {"changed deps": {"params.yaml": {"perturb.kind": "modified", "perturb": "modified"}}}
        ]
    }
    steps = metrics(project, "training/rnnlm")
    stages = reran(project, "exp", "run", "-S", "perturb.kind=dropout")
    assert metrics(project, "training/rnnlm") == steps
    assert stages == {"perturb", *stages_of("rnnlm", "haqae")}
    assert [path.read_bytes() for path in held_out] == before
    table = dvc(project, "metrics", "diff").stdout
    assert "dev.perplexity" in table and len(table.splitlines()) < 45


def test_going_back_to_earlier_settings_takes_every_costly_stage_from_the_cache(project):
    (project / "dvc.lock").unlink()
    assert reran(project, "repro") == {
        "statistics",
        "fetch@corpus",
        "fetch@parser",
        "fetch@vectors",
    }


def test_a_haqae_setting_reruns_haqae_alone(project):
    set_params(project, {"model.haqae.codes": 4})
    dvc(project, "repro", "check")
    assert status(project).keys() == {"train@haqae"}


def test_a_new_vocabulary_size_is_not_taken_from_the_run_cache(project):
    assert metrics(project, "vocabulary")["words"] > 50
    set_params(project, {"vocabulary.size": 50})
    assert reran(project, "repro", "statistics") == {"vocab", "statistics"}
    assert metrics(project, "vocabulary")["words"] == 50


def test_editing_the_corpus_reruns_ingest_and_a_failure_loses_nothing(project):
    events = (project / "data" / "events.parquet").read_bytes()
    with (project / "news.jsonl").open("a") as corpus:
        corpus.write("{broken\n")
    assert "news.jsonl, line 151" in dvc(project, "repro", fails=True).stderr
    dvc(project, "checkout")
    assert (project / "data" / "events.parquet").read_bytes() == events
    write_news(project / "news.jsonl", 151)
    assert reran(project, "repro", "ingest") == {"ingest"}


def test_the_same_seed_gives_the_same_metrics(project, reproduced):
    """In another process, which orders sets of strings differently."""
    shutil.rmtree(project / "data" / "scores")
    shutil.rmtree(project / "metrics")
    commands = [f"{kind} {name}" for kind in ("train", "evaluate") for name in ("rnnlm", "haqae")]
    code = f"from support import stages_here; stages_here(*{commands})"
    path = os.pathsep.join(map(str, [ROOT / "tests", PACKAGE.parent]))
    run(project, sys.executable, "-c", code, PYTHONPATH=path)
    assert all(metrics(project, name) == metrics(reproduced, name) for name in ("rnnlm", "haqae"))


def test_new_evaluation_sets_score_only_themselves(project):
    shutil.copy(project / "data" / "evaluation" / "dev.txt", project / "mine.txt")
    write_news(project / "other.jsonl", 20, seed=1)
    sets = {"cloze_files": {"mine": "mine.txt"}, "corpora": {"other": {"path": "other.jsonl"}}}
    set_params(project, {f"evaluate.{key}": value for key, value in sets.items()})
    output = dvc(project, "repro").stdout
    assert set(re.findall(r"Running stage '(.+)'", output)) == {
        *("check", "watch_cloze_file@mine", "heldout@other", "tasks", "baselines"),
        *("evaluate@rnnlm", "evaluate@haqae"),
    }
    assert re.findall(r"(?m)^haqae (\w+):", output) == ["mine", "other"]
    figures = metrics(project, "haqae")
    assert figures["mine"]["inc"] == figures["dev"]["inc"] and figures["other"]["perplexity"] > 1


def test_a_set_with_enough_items_has_a_hard_form(project):
    runs = [tuple(events[:6]) for events in made_up_sequences(1000) if len(events) >= 6]
    items = [ClozeItem(runs[n][0], [each[1:] for each in runs[n : n + 6]]) for n in range(200)]
    write_items(project / "many.txt", items)
    set_params(project, {"evaluate.cloze_files": {"many": "many.txt"}})
    dvc(project, "repro", "evaluate@rnnlm")
    assert set(metrics(project, "rnnlm")["many"]) >= {"inc", "inc_pmi", "hard", "hard_pmi", "roles"}


def test_a_published_set_from_a_mirror(project, third_party):
    set_params(project, {"evaluate.published": ["nyt_val"]})
    dvc(project, "repro", "baselines", EVENTLM_MIRROR=str(third_party / "inc"))
    assert metrics(project, "baselines")["overlap"]["nyt_val"]["inc"] == 42.77


def test_a_task_file_joins_the_pipeline_and_scores_as_the_command_does(project, cli):
    item = {"context": ["Police arrested a man."], "choices": [["Voters backed a plan."], ["Hm."]]}
    other = item | {"choices": [["Crews fought the fire."], ["Judges charged the man."]]}
    lines = (json.dumps(each | {"answer": 1}) + "\n" for each in (item, other))
    (project / "mine.jsonl").write_text("".join(lines))
    set_params(project, {"evaluate.task_files.mine": "mine.jsonl"})
    assert reran(project, "repro") == {
        "watch_task_file@mine",
        "tasks",
        "baselines",
        "evaluate@rnnlm",
        "evaluate@haqae",
    }
    command = cli("evaluate", "models/rnnlm", "mine.jsonl", "--json")
    counts = {"items": 2, "unreadable": 1, "chance": 50}
    assert json.loads(command) == counts | metrics(project, "rnnlm")["mine"]
    assert metrics(project, "baselines")["overlap"]["mine"] == {"accuracy": 75}
    cli("report")
    assert "mine.jsonl" in (project / "reports/current/report.html").read_text()


def test_compare_takes_an_experiment_a_revision_and_the_workspace(project, cli):
    dvc(project, "exp", "run", "--name", "brief", "-S", "model.rnnlm.epochs=0.1")
    named, in_place = (
        json.loads(cli("compare", "HEAD", other, "--json"))["gaps"]
        for other in ("brief", "workspace")
    )
    assert [gap | {"run": "workspace"} for gap in named] == in_place
    gaps = {(gap["model"], gap["set"], gap["rule"]): gap for gap in named}
    assert not any(gap["difference"] for gap in named if gap["model"] == "haqae")
    assert any(gap["difference"] for gap in named)
    after = metrics(project, "rnnlm")["dev"]["inc"]
    assert gaps["rnnlm", "dev", "inc"]["b"] == pytest.approx(after, abs=0.01)
    assert "dvc exp list" in cli("compare", "HEAD", "nope", fails=True)


def test_a_misspelt_key_or_section_is_refused_before_any_result_is_removed(project):
    results = sorted(p for p in project.glob("[dm]*/**/*") if not {"code", "README"} & set(p.parts))
    text = (project / "params.yaml").read_text()
    (project / "params.yaml").write_text(text.replace("vocabulary:", "vocabluary:"))
    assert "did you mean vocabulary?" in dvc(project, "repro", fails=True).stderr
    (project / "params.yaml").write_text(text.replace("hidden_size", "hiden_size"))
    message = dvc(project, "repro", fails=True).stderr
    assert "model.rnnlm.hiden_size: no such parameter; did you mean hidden_size?" in message
    assert sorted(project.glob("[dm]*/**/*")) == results


def test_a_stage_refuses_a_stale_stamp(project):
    (project / "data" / "code" / "perturb.json").write_text("{}")
    skipping_check = "repro", "--force", "--single-item", "perturb"
    assert "dvc repro check" in dvc(project, *skipping_check, fails=True).stderr


def test_in_a_checkout_editing_code_reruns_what_it_decides(project):
    package = shutil.copytree(PACKAGE, project / "pipeline" / "eventlm")
    (project / "pipeline" / "code.json").unlink()
    model = package / "models" / "rnnlm.py"
    model.write_text(model.read_text().replace("-0.1, 0.1", "-0.2, 0.2"))
    with (package / "prepare" / "cloze.py").open("a") as cloze:
        cloze.write("EDITED = True\n")
    sources = package / "corpus" / "sources.py"
    sources.write_text("# A comment.\n" + sources.read_text().replace('"""The', '"""All the', 1))
    run(project, "dvc", "repro", "check")  # in a process that imports the edited copy
    assert status(project).keys() == {"tasks", *stages_of("rnnlm")}


def test_a_params_file_may_hold_little_more_than_paths(project):
    least = {"models": [], "corpus": {"path": "news.jsonl"}, "evaluate": {"published": []}}
    least |= {key: {"path": f"data/downloads/{key}"} for key in ("parser", "vectors")}
    (project / "params.yaml").write_text(json.dumps(least))
    assert "segment" in reran(project, "repro", "segment")
    assert (
        read_yaml(project / "params.yaml")["segment"] == read_yaml(ROOT / "params.yaml")["segment"]
    )
