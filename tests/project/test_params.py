import shutil

import pytest
from support import RELEASED, ROOT, set_params

from eventlm.errors import UserError
from eventlm.models.registry import BUILT_IN
from eventlm.project.params import Params, load_params
from eventlm.settings import read_yaml


def dotted_keys(section, prefix=""):
    return {
        found
        for key, value in section.items()
        for found in (
            dotted_keys(value, f"{prefix}{key}.")
            if value and isinstance(value, dict)
            else [prefix + key]
        )
    }


def test_the_shipped_params_are_the_codes_defaults():
    defaults = Params()
    models = {name: defaults.settings_of(name).model_dump() for name in BUILT_IN}
    assert read_yaml(ROOT / "params.yaml") == defaults.model_dump() | {"model": models}


def test_a_block_needs_only_what_it_changes():
    params = Params(
        models=["vae"], model={"vae": {"epochs": 1}}, perturb={"autoencoder": {"denoise": False}}
    )
    assert (params.settings_of("vae").epochs, params.settings_of("vae").word_dropout) == (1, 0.5)
    assert params.perturb.autoencoder.copies_divisor == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"perturb.kind": "shuffle"}, r'perturb\.kind: "shuffle" is not one of none, permute'),
        ({"evaluate.extra_tasks": ["oder"]}, r'extra_tasks: "oder" is not one of .*order'),
        ({"model.rnnlm.epochs": True}, r"model\.rnnlm\.epochs"),
        ({"model.vae.epoch": 1}, r"model\.vae\.epoch: no such parameter; did you mean epochs"),
        ({"model.hakae.epochs": 1}, 'model: "hakae" is not one of'),
        ({"models": ["lstm"]}, r'"lstm" is not one of.*pipeline/plugins\.py'),
        ({"trian.seed": 1}, "trian: no such parameter; did you mean train"),
        ({"segment.dev_share": 0.95}, "leave nothing to train on"),
        ({"corpus.url": "file:///news.txt"}, "url and sha256 go together"),
    ],
)
def test_a_bad_value_is_refused_by_name(tmp_path, change, message):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    set_params(tmp_path, change)
    with pytest.raises(UserError, match=message):
        load_params(tmp_path / "params.yaml").check_whole()


@pytest.mark.slow
def test_refresh_adds_new_keys_and_keeps_comments_and_values(cli, tmp_path, monkeypatch):
    cli("init", tmp_path)
    monkeypatch.chdir(tmp_path)
    before = (RELEASED / "default_params.yaml").read_text()
    (tmp_path / "params.yaml").write_text(before)
    assert "model.pointer.contrast_group" in cli("refresh")
    after = (tmp_path / "params.yaml").read_text().splitlines()
    assert [line for line in after if line in before.splitlines()] == before.splitlines()
    lacking = dotted_keys(read_yaml(ROOT / "params.yaml")) - dotted_keys(
        read_yaml(tmp_path / "params.yaml")
    )
    assert {key.split(".")[1] for key in lacking} == {"phrase", "vector_codes"}
    assert cli("refresh") == "Nothing was due.\n"

    (tmp_path / "params.yaml").write_text("models: [vae]\n")
    cli("refresh")
    written = read_yaml(tmp_path / "params.yaml")
    assert (
        list(written["model"]) == ["vae"] and written["corpus"]["path"] == "data/downloads/corpus"
    )
