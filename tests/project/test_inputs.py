"""A user's own files are watched, kept out of git, and never lost."""

import json

import pytest
from in_process import dvc, reran
from support import metrics, run, set_params, stages_here, write_news

import eventlm
from eventlm.typed import reader


def test_an_experiment_never_commits_a_corpus_unless_git_was_told_to(project):
    experiment = "exp", "run", "-S", "corpus.path='my texts [1]'", "ingest"
    assert "my texts [1] does not exist" in dvc(project, *experiment, fails=True).stderr
    (project / "my texts [1]").mkdir()
    write_news(project / "my texts [1]" / "secret.jsonl", 5)
    dvc(project, *experiment)
    stored = run(project, "git", "rev-list", "--all", "--objects").stdout
    assert "refs/exps" in run(project, "git", "for-each-ref").stdout and "dvc.lock" in stored
    assert "secret" not in stored + run(project, "git", "status", "--short", "-uall").stdout

    run(project, "git", "checkout", "HEAD", ".")
    run(project, "git", "add", "my texts [1]")
    set_params(project, {"corpus.path": "my texts [1]"})
    dvc(project, "repro", "check")
    assert "texts" not in (project / ".gitignore").read_text()


def test_a_second_input_is_read_and_watched(project):
    (project / "blogs").mkdir()
    write_news(project / "blogs" / "a.jsonl", 3, seed=1)
    set_params(project, {"corpus.more.blogs": "blogs"})
    assert "watch@blogs" in reran(project, "repro", "ingest")
    write_news(project / "blogs" / "b.jsonl", 2, seed=2)
    assert reran(project, "repro", "ingest") == {"watch@blogs", "ingest"}
    assert json.loads((project / "data" / "ingested.json").read_text())["documents"]["kept"] == 155
    assert run(project, "git", "check-ignore", "blogs").stdout


def test_a_linked_folder_inside_the_corpus_is_watched(project, tmp_path):
    for folder in (project / "texts", tmp_path / "elsewhere"):
        folder.mkdir()
        write_news(folder / "a.jsonl", 2, seed=len(folder.name))
    (project / "texts" / "linked").symlink_to(tmp_path / "elsewhere")
    dvc(project, "exp", "run", "-S", "corpus.path=texts", "ingest")
    write_news(tmp_path / "elsewhere" / "b.jsonl", 3, seed=1)
    assert reran(project, "repro", "ingest") == {"ingest"}
    assert json.loads((project / "data" / "ingested.json").read_text())["documents"]["kept"] == 7


def test_a_file_in_a_download_folder_is_never_lost(project):
    (mine := project / "data" / "downloads" / "corpus" / "mine.txt").write_text("My only copy.")
    refusal = dvc(project, "exp", "run", "-S", "corpus.path=data/downloads/corpus", fails=True)
    assert "mine.txt is not part of a download" in refusal.stderr
    dvc(project, "checkout", "--force")
    assert mine.read_text() == "My only copy."


def test_a_clone_without_the_corpus_keeps_what_it_pulled_and_no_download_is_pushed(
    project, tmp_path
):
    dvc(project, "remote", "add", "--default", "store", tmp_path / "store")
    run(project, "git", "commit", "--all", "--message", "Add a remote")
    dvc(project, "push")
    assert sum(file.stat().st_size for file in (tmp_path / "store").rglob("*")) < 5e6
    run(tmp_path, "git", "clone", project, clone := tmp_path / "clone")
    dvc(clone, "pull")
    assert "news.jsonl does not exist" in dvc(clone, "repro", fails=True).stderr
    assert (clone / "data" / "mentions.parquet").exists()

    pipeline = (clone / "dvc.yaml").read_text()
    (clone / "dvc.yaml").write_text(
        pipeline.replace("  ingest:\n", "  ingest:\n    frozen: true\n")
    )
    assert {name.partition("@")[0] for name in reran(clone, "repro")} == {"fetch"}


@pytest.mark.parametrize("url", ["https://me:hunter2@host/a.txt", "https://hunter2@host/a.txt"])
def test_a_secret_in_an_address_is_refused_and_not_repeated(project, monkeypatch, url):
    set_params(project, {"corpus": {"url": url, "sha256": "0" * 64}})
    with pytest.raises(SystemExit, match=r"\.netrc") as refusal:
        stages_here("check")
    assert "hunter2" not in str(refusal.value)


def test_a_corpus_too_small_for_cloze_items_still_trains(project, monkeypatch, capsys, cli):
    write_news(project / "news.jsonl", 10)
    set_params(project, {"segment.sentences": 2})  # so that not even by luck is there an item
    set_params(project, {"runtime.workers": 1, "evaluate.beam": None, "models": ["rnnlm"]})
    stages_here("check", "ingest", "embed", "scripts", "segment", "vocab", "tasks", "perturb")
    stages_here("train rnnlm", "evaluate rnnlm", "baselines", "results")
    assert "dev has no tasks, and will have only a perplexity" in capsys.readouterr().out
    assert set(metrics(project, "rnnlm")["dev"]) == {"perplexity", "oov_rate"}
    dvc(project, "commit", "--force")
    assert "nothing to report but perplexity" in cli("report", fails=True)


def test_a_baseline_scores_the_same_from_a_subfolder(project, monkeypatch, cli):
    item = {
        "context": ["Police caught a man."],
        "choices": ["He fled the town.", "Rain hit roofs."],
    }
    (file := project / "mine.jsonl").write_text(json.dumps(item | {"answer": 0}))
    printed = []
    for folder in (project, project / "studies"):
        monkeypatch.chdir(folder)
        printed.append([cli("evaluate", name, file, "--json") for name in ("overlap", "blind")])
    assert printed[0] == printed[1] and json.loads(printed[0][0])["accuracy"] == 100


def test_typed_events_and_task_files_use_the_projects_parser(project, monkeypatch, cli, parser):
    set_params(project, {"parser.name": "en_core_web_md"})
    asked = set()
    monkeypatch.setattr(reader, "find_pipeline", lambda name: asked.add(name) or parser)
    item = {"context": "The old man was arrested.", "choices": ["a b c", "d e f"], "answer": 0}
    (project / "mine.jsonl").write_text(json.dumps(item))
    for use in (
        lambda: eventlm.load("models/rnnlm").read("The angry voters elected a new mayor."),
        lambda: cli("evaluate", "overlap", "mine.jsonl"),
        lambda: eventlm.extract("Police arrested a man."),
    ):
        reader.named_parser.cache_clear()
        asked.clear()
        use()
        assert asked == {"en_core_web_md"}
    reader.named_parser.cache_clear()


def test_a_figure_overwrites_no_other_kind_of_file_and_a_report_keeps_it(project, monkeypatch, cli):
    (project / "notes.txt").write_text("Mine.")
    for name in ("notes.txt", "."):
        assert "ends in .svg" in cli("scripts", "police arrested man", "--svg", name, fails=True)
    cli("scripts", "police arrested man", "--svg", "reports/current/a.svg")
    cli("report")
    assert (project / "notes.txt").read_text() == "Mine."
    assert (project / "reports/current/a.svg").exists()


def test_a_full_disk_in_the_scripts_stage_gets_the_usual_message(project, monkeypatch):
    def fill(*_):
        raise OSError("Error writing bytes to file. Detail: [errno 28] No space left on device")

    monkeypatch.setattr("eventlm.scripts.listing.write_index", fill)
    with pytest.raises(SystemExit, match="The disk filled up while writing data/scripts"):
        stages_here("scripts")
