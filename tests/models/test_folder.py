import json
import shutil

import pytest
from support import new_model

import eventlm
from eventlm.model_folder import save_model


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda f: (f / "weights.safetensors").write_bytes(b"cut short"), "checksum"),
        (lambda f: (f / "vocabulary.parquet").unlink(), r"vocabulary\.parquet is missing"),
        (lambda f: (f / "config.json").write_text("{"), r"damaged: config\.json"),
        (lambda f: (f / "config.json").unlink(), "not a model folder"),
        (lambda f: edit_config(f, format_version=2), "format version 2.*Upgrade"),
        (lambda f: edit_config(f, settings={}), r"damaged: config\.json: epochs"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused_with_the_reason(vocabulary, tmp_path, damage, reason):
    save_model(new_model("haqae", vocabulary), "haqae", tmp_path / "model")
    damage(tmp_path / "model")
    with pytest.raises(eventlm.UserError, match=reason):
        eventlm.load(tmp_path / "model")


def test_a_gpt2_folder_needs_nothing_of_the_pretrained_one(vocabulary, small_gpt2, tmp_path):
    pretrained = shutil.copytree(small_gpt2, tmp_path / "pretrained")
    save_model(
        new_model("gpt2", vocabulary, pretrained=str(pretrained)), "gpt2", tmp_path / "model"
    )
    shutil.rmtree(pretrained)
    model = eventlm.load(tmp_path / "model")
    assert len(model.generate("aardvarks ate ants")) == 3
    with pytest.raises(eventlm.UserError, match="at most 256 subwords"):
        model.generate(["aardvarks ate ants"] * 60)
