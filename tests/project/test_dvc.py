"""What DVC reruns, shown by running it."""

import json
import re
import shutil
import sys

from support import ROOT, run, set_params, stage, write_news

MODEL_STAGES = {f"{kind}@{name}" for kind in ("train", "evaluate") for name in ("rnnlm", "haqae")}


def reran(project, *command):
    return set(re.findall(r"Running stage '(.+)'", run(project, "dvc", *command).stdout))


def metrics(project, name):
    return json.loads((project / "metrics" / f"{name}.json").read_text())


def test_the_metric_keys(reproduced):
    keys = {"perplexity", "oov_rate", "inc", "inc_pmi"}
    for split in ("dev", "test"):
        assert set(metrics(reproduced, "rnnlm")[split]) == keys
        assert set(metrics(reproduced, "haqae")[split]) == {*keys, "reconstruction_perplexity"}
    assert "overlap" in stage(reproduced, "results").stdout


def test_a_second_run_and_a_runtime_setting_rerun_nothing(project):
    assert reran(project, "repro") == set()
    set_params(project, {"runtime.workers": 1, "runtime.checkpoint_seconds": 5})
    assert reran(project, "repro") == set()


def test_curves_and_code_usage_are_plotted(project):
    run(project, "dvc", "plots", "show")
    page = (project / "dvc_plots" / "index.html").read_text()
    assert "metrics/curves/rnnlm.csv" in page and "codes in use" in page


def test_a_perturbation_reruns_training_on_and_leaves_dev_and_test_alone(project):
    held_out = [*project.glob("data/evaluation/*"), *project.glob("data/sequences/*")]
    before = [path.read_bytes() for path in held_out]
    stages = reran(project, "exp", "run", "-S", "perturb.kind=dropout")
    assert stages == {"perturb", *MODEL_STAGES}
    assert [path.read_bytes() for path in held_out] == before
    table = run(project, "dvc", "metrics", "diff").stdout
    assert "dev.perplexity" in table and len(table.splitlines()) < 30


def test_going_back_to_earlier_settings_takes_every_costly_stage_from_the_cache(project):
    (project / "dvc.lock").unlink()
    assert reran(project, "repro") == {"statistics"}


def test_a_haqae_setting_reruns_haqae_alone(project):
    set_params(project, {"model.haqae.codes": 4})
    assert reran(project, "repro") == {"train@haqae", "evaluate@haqae"}


def test_a_new_vocabulary_size_is_not_taken_from_the_run_cache(project):
    assert metrics(project, "vocabulary")["words"] > 50
    set_params(project, {"vocabulary.size": 50})
    assert reran(project, "repro", "statistics") == {"vocab", "statistics"}
    assert metrics(project, "vocabulary")["words"] == 50


def test_editing_the_corpus_reruns_ingest_and_a_failure_loses_nothing(project):
    events = (project / "data" / "events.parquet").read_bytes()
    with (project / "news.jsonl").open("a") as corpus:
        corpus.write("{broken\n")
    assert "news.jsonl, line 151" in run(project, "dvc", "repro", fails=True).stderr
    run(project, "dvc", "checkout")
    assert (project / "data" / "events.parquet").read_bytes() == events
    write_news(project / "news.jsonl", 151)
    assert reran(project, "repro", "ingest") == {"ingest"}


def test_the_same_seed_gives_the_same_metrics(project, reproduced):
    assert reran(project, "repro", "--force", "--single-item", "train", "evaluate") == MODEL_STAGES
    assert all(metrics(project, name) == metrics(reproduced, name) for name in ("rnnlm", "haqae"))


def test_new_evaluation_sets_rerun_evaluation_only(project):
    shutil.copy(project / "data" / "evaluation" / "dev.txt", project / "mine.txt")
    write_news(project / "other.jsonl", 20, seed=1)
    sets = {"cloze_files": {"mine": "mine.txt"}, "corpora": {"other": {"path": "other.jsonl"}}}
    set_params(project, {f"evaluate.{key}": value for key, value in sets.items()})
    assert reran(project, "repro") == {
        *("cloze_file@mine", "cloze_corpus@other", "baselines"),
        *("evaluate@rnnlm", "evaluate@haqae"),
    }
    figures = metrics(project, "haqae")
    assert figures["mine"]["inc"] == figures["dev"]["inc"] and figures["other"]["perplexity"] > 1


def test_a_published_set_from_a_mirror(project, third_party):
    set_params(project, {"evaluate.published": ["nyt_val"]})
    run(project, "dvc", "repro", "baselines", EVENTLM_MIRROR=str(third_party / "inc"))
    assert metrics(project, "baselines")["overlap"]["nyt_val"] == {"inc": 42.77}


def test_a_misspelt_key_is_refused_before_any_work(project):
    set_params(project, {"model.haqae.hiden_size": 8})
    message = run(project, "dvc", "repro", fails=True).stderr
    assert "model.haqae.hiden_size: no such parameter; did you mean hidden_size?" in message


def test_a_wheel_carries_all_that_init_needs(tmp_path, reproduced):
    run(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    code = "import eventlm.cli as cli; assert '/site/' in cli.__file__; cli.main()"
    run(tmp_path, sys.executable, "-c", code, "init", "p", PYTHONPATH="site")

    def code_files(folder):
        names = run(folder, "git", "ls-files").stdout.split()
        return {name for name in names if not name.startswith(("metrics", "news", "dvc.lock"))}

    assert code_files(tmp_path / "p") == code_files(reproduced)
