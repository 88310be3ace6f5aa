import ast
import json
import re
import shutil
import sys
from importlib import import_module

import pytest
from ruamel.yaml import YAML
from support import ROOT, run, set_params

from eventlm.errors import UserError
from eventlm.models.registry import MODELS
from eventlm.project.params import load_params

PACKAGE = ROOT / "pipeline" / "eventlm"


def dotted_keys(path):
    def walk(section, prefix):
        for key, value in section.items():
            yield from (
                walk(value, f"{prefix}{key}.")
                if value and isinstance(value, dict)
                else [prefix + key]
            )

    return set(walk(YAML(typ="safe").load(path), ""))


@pytest.mark.parametrize("preset", sorted(ROOT.glob("presets/*.yaml")), ids=lambda path: path.stem)
def test_a_preset_is_valid_and_has_the_defaults_keys(preset):
    load_params(preset)
    assert dotted_keys(preset) == dotted_keys(ROOT / "params.yaml")


def test_every_key_is_documented():
    documented = set(
        re.findall(
            r"\w+", " ".join(re.findall("`(.+?)`", (ROOT / "docs" / "parameters.md").read_text()))
        )
    )
    assert {key.split(".")[-1] for key in dotted_keys(ROOT / "params.yaml")} <= documented


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"perturb.kind": "shuffle"}, r"perturb\.kind: .*'permute'.*not 'shuffle'"),
        ({"model.rnnlm.epochs": True}, r"model\.rnnlm\.epochs"),
        ({"models": ["lstm"]}, '"lstm" is not one of'),
        ({"segment.dev_share": 0.95}, "leave nothing to train on"),
        ({"corpus.url": "file:///news.txt"}, "url and sha256 go together"),
    ],
)
def test_a_bad_value_is_refused_by_name(tmp_path, change, message):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    set_params(tmp_path, change)
    with pytest.raises(UserError, match=message):
        load_params(tmp_path / "params.yaml")


def imported_files(file, found):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("eventlm."):
            module = PACKAGE.parent / node.module.replace(".", "/")
            for path in (module, *(module / alias.name for alias in node.names)):
                path = path.with_suffix(".py")
                if path.is_file() and path not in found:
                    found.add(path)
                    imported_files(path, found)
    return found


def test_each_stage_depends_on_the_code_that_it_imports():
    # Code that decides no output: messages, paths, checks of params, safe writing and downloading.
    plumbing = "errors files jobs settings project/params project/paths fetch/cache fetch/pipelines"
    ignored = {PACKAGE / f"{name}.py" for name in plumbing.split()}
    for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items():
        stage = stage.get("do", stage)
        deps = {PACKAGE / dep.removeprefix("${src}/") for dep in stage["deps"]}
        start = PACKAGE / "stages" / f"{stage['cmd'].split()[2]}.py"
        needed = imported_files(start, {start, *ignored}) - ignored
        assert not {p.name for p in needed if not deps & {p, *p.parents}}, name


def test_training_and_evaluation_import_neither_spacy_nor_dvc():
    code = "import sys, eventlm.stages.train, eventlm.stages.evaluate; print(*sys.modules)"
    assert not {"spacy", "dvc"} & set(run(ROOT, sys.executable, "-c", code).stdout.split())


@pytest.mark.parametrize("kind", ["none", "permute", "dropout", "mask"])
def test_every_model_trains_and_evaluates_under_every_perturbation(
    project, small_gpt2, monkeypatch, kind
):
    monkeypatch.chdir(project)
    monkeypatch.setattr("eventlm.evaluation.schemas.SCHEMA_EVENTS", 1)
    changes = {"perturb.kind": kind, "train.steps": 10, "evaluate.max_items": 3}
    set_params(project, changes | {"model.gpt2.pretrained": small_gpt2})
    params = load_params(project / "params.yaml")
    shutil.rmtree(project / "metrics")
    import_module("eventlm.stages.perturb").run(params)
    for name in MODELS:
        import_module("eventlm.stages.train").run(params, name)
        import_module("eventlm.stages.evaluate").run(params, name)
        assert (
            1
            < json.loads((project / f"metrics/{name}.json").read_text())["test"]["perplexity"]
            < 1e8
        )
