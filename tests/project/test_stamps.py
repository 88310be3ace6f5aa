"""Which stamps a change touches. test_dvc.py shows that DVC follows them."""

import json

import pytest
from support import ROOT, documented_plugins, forget_plugins

from eventlm.project.params import Params
from eventlm.settings import read_yaml
from eventlm.stages.check import all_stamps

MODELS = ["rnnlm", "vae", "haqae", "pointer"]
OTHER = {"corpora": {"other": {"path": "other.txt"}}}


def stamps(**values):
    params = Params.model_validate({"models": MODELS} | values)
    return {path.stem: text for path, text in all_stamps(params).items()}


def changed(before, after):
    return {name for name in after if before.get(name) != after[name]}


def of_model(name):
    return {f"{stage}-{name}" for stage in ("train", "evaluate")}


def watching(file):
    """The stamps that hold this file's hash."""
    assert (ROOT / "pipeline" / "eventlm" / file).is_file()
    return {name for name, text in stamps().items() if f'"eventlm/{file}"' in text}


def test_dvc_and_the_check_stage_name_the_same_stamps():
    named = set()
    for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items():
        own = [dep for dep in stage.get("do", stage)["deps"] if dep.startswith("data/code/")]
        assert len(own) == (name not in ("check", "statistics"))
        for stem in (dep.removeprefix("data/code/").removesuffix(".json") for dep in own):
            assert stem.partition("-")[0] == stage.get("do", stage)["cmd"].split()[2]
            named.add(stem.replace("${key}", "other").replace("${item}", "vae"))
    assert named == set(stamps(models=["vae"], evaluate=OTHER))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("models/haqae.py", "haqae"),
        ("models/vae.py", "vae"),
        ("models/pointer/reader.py", "pointer"),
    ],
)
def test_a_models_code_concerns_only_that_model(file, name):
    assert watching(file) == of_model(name)


def test_shared_code_concerns_those_that_share_it():
    assert watching("nn/decoder.py") == of_model("vae") | of_model("haqae")
    assert not watching("models/vector_codes.py")
    assert "vector_codes.py" in stamps(model={"haqae": {"shortcut": True}})["train-haqae"]


@pytest.mark.parametrize(
    "file",
    ["prepare/cloze.py", "evaluation/cloze.py", "evaluation/tasks.py", "evaluation/predictions.py"],
)
def test_cloze_and_predictions_code_neither_retrains_nor_parses(file):
    stages = {name.partition("-")[0] for name in watching(file)}
    assert stages and stages <= {"tasks", "evaluate", "baselines"}


@pytest.mark.parametrize("file", ["prepare/filters.py", "prepare/segment.py", "prepare/chains.py"])
def test_editing_a_filter_or_the_segmentation_parses_nothing(file):
    assert "segment" in watching(file) and "ingest" not in watching(file)


def test_a_pretrained_models_revision_is_watched(tmp_path):
    def train_stamp():
        return stamps(models=["gpt2"], model={"gpt2": {"pretrained": str(tmp_path)}})["train-gpt2"]

    before = train_stamp()
    (tmp_path / "model.safetensors").write_text("new weights")
    assert train_stamp() != before and json.loads(before)["revision"]


@pytest.mark.parametrize(
    ("file", "old", "new", "reruns"),
    [
        ("plugins.py", "len(events) - 1", "len(events) - 2", True),
        ("plugins.py", "def swap(events, rng):", "def swap(events, rng):  # a comment", False),
        ("plugins.py", "Given one event,", "After an event,", False),
        ("words.txt", "cat", "dog", True),
        ("helpers/__init__.py", "import lists", "import lists as other", True),
        ("helpers/lists.py", "@cache", "@cache\n@cache", True),
    ],
)
def test_any_edit_among_the_plugins_concerns_the_stages_that_use_one(
    tmp_path, monkeypatch, file, old, new, reruns
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pipeline" / "helpers").mkdir(parents=True)
    files = {
        "plugins.py": documented_plugins(),
        "words.txt": "cat",
        "helpers/__init__.py": "from . import lists",
        "helpers/lists.py": "from functools import cache\n@cache\ndef words(): return []",
    }

    def stamps_with(files):
        forget_plugins()
        for name, text in files.items():
            (tmp_path / "pipeline" / name).write_text(text)
        chosen = {"perturb": {"kind": "swap"}, "evaluate": {"extra_tasks": ["backwards"]}}
        return stamps(models=["rnnlm", "lstm"], **chosen)

    assert files[file].count(old) == 1
    found = changed(stamps_with(files), stamps_with(files | {file: files[file].replace(old, new)}))
    assert found == ({"perturb", "tasks", *of_model("lstm")} if reruns else set())
