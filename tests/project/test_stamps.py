"""Which stamps a change touches. test_dvc.py shows that DVC follows them."""

import json
import sys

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
    return {f"{stage}-{name}" for stage in ("train", "score", "schemas")}


def watching(file):
    """The stamps that hold this file's hash."""
    assert (ROOT / "pipeline" / "eventlm" / file).is_file()
    return {name for name, text in stamps().items() if f'"eventlm/{file}"' in text}


def test_dvc_and_the_check_stage_name_the_same_stamps():
    named = set()
    for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items():
        own = [dep for dep in stage.get("do", stage)["deps"] if dep.startswith("data/stamps/")]
        assert len(own) == (name != "check")
        for dep in own:
            stem = dep.removeprefix("data/stamps/").removesuffix(".json")
            assert stem.partition("-")[0] == stage.get("do", stage)["cmd"].split()[2]
            named.add(
                stem.replace("${key}", "other")
                .replace("${item.model}", "vae")
                .replace("${item}", "vae")
            )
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
    assert not watching("models/vector_codes/shortcut.py")
    assert "shortcut.py" in stamps(model={"haqae": {"shortcut": True}})["train-haqae"]


@pytest.mark.parametrize(
    "file",
    ["prepare/cloze.py", "evaluation/cloze.py", "evaluation/tasks.py", "evaluation/predictions.py"],
)
def test_cloze_and_predictions_code_neither_retrains_nor_parses(file):
    stages = {name.partition("-")[0] for name in watching(file)}
    assert stages & {"score", "tasks"} and stages <= {
        "cloze",
        "tasks",
        "heldout",
        "score",
        "schemas",
        "baselines",
        "gather",
    }


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"runtime": {"micro_batch_size": 2, "gpus": 2, "workers": 1, "compile": True}}, set()),
        ({"model": {"haqae": {"codes": 8}}}, {"train-haqae"}),
        ({"model": {"haqae": {"codes": 512}, "nohier": {"codes": 8}}}, set()),
        ({"evaluate": {"published": ["nyt_val"]}}, {"gather"}),
        ({"evaluate": OTHER}, {"gather", "ingest_heldout-other"}),
        ({"evaluate": {"beam": 2}}, {f"schemas-{name}" for name in MODELS}),
        ({"segment": {"lemmas": True, "kind": "chain"}}, {"segment", "heldout", "tasks"}),
        ({"vocabulary": {"size": 99}}, {"vocab"}),
    ],
)
@pytest.mark.slow
def test_a_setting_concerns_only_the_stages_that_use_it(values, expected):
    assert changed(stamps(), stamps(**values)) == expected


@pytest.mark.parametrize("file", ["prepare/filters.py", "prepare/segment.py", "prepare/chains.py"])
def test_editing_a_filter_or_the_segmentation_parses_nothing(file):
    assert "segment" in watching(file) and watching(file) <= {
        "filter",
        "segment",
        "heldout",
        "scripts",
        "tasks",  # a task file's English passes the filters
        "baselines",
    }


def test_a_pretrained_models_revision_is_watched(tmp_path):
    def train_stamp():
        return stamps(models=["gpt2"], model={"gpt2": {"pretrained": str(tmp_path)}})["train-gpt2"]

    before = train_stamp()
    (tmp_path / "model.safetensors").write_text("new weights")
    assert train_stamp() != before and json.loads(before)["needs"]["settings"]["revision"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("len(events) - 1", "len(events) - 2", {"perturb"}),
        ('"someone"', '"somebody"', set()),
        ("layers: int = 1", "layers: int = 2", of_model("lstm")),
        ("self.dropout(self.embedding(inputs))", "self.embedding(inputs)", of_model("lstm")),
        ("[::-1]", "[1:]", {"tasks"}),
        ("Choice, task", "Choice, task\nimport json\n\n\ndef unused():\n    return json", set()),
    ],
)
def test_editing_a_plugin_concerns_the_stages_that_use_it(
    tmp_path, monkeypatch, old, new, expected
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pipeline").mkdir()

    def stamps_with(source):
        forget_plugins()
        (tmp_path / "pipeline" / "plugins.py").write_text(source)
        chosen = {"perturb": {"kind": "swap"}, "evaluate": {"extra_tasks": ["backwards"]}}
        return stamps(models=["rnnlm", "lstm"], **chosen)

    source = documented_plugins()
    assert source.count(old) == 1
    assert changed(stamps_with(source), stamps_with(source.replace(old, new))) == expected


def test_a_module_beside_the_plugins_is_watched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "pipeline").mkdir()
    (tmp_path / "pipeline" / "plugins.py").write_text(
        "from eventlm.extend import perturbation\nimport my_words\n\n"
        "@perturbation('mine')\ndef mine(events, rng):\n    return my_words.COPIES\n"
    )
    (tmp_path / "pipeline" / "my_words.py").write_text("COPIES = []")
    before = stamps(perturb={"kind": "mine"})
    (tmp_path / "pipeline" / "my_words.py").write_text("COPIES = ()")
    assert changed(before, stamps(perturb={"kind": "mine"})) == {"perturb"}
