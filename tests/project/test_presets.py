import shutil

import pytest
from openpyxl import load_workbook
from support import ROOT, set_params

from eventlm.project.editing import leaves
from eventlm.project.params import Params, load_params
from eventlm.settings import read_yaml
from eventlm.stages import fetch

NAMES = sorted(file.stem for file in ROOT.glob("presets/*.yaml"))


@pytest.fixture
def params(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "presets", tmp_path / "presets")
    monkeypatch.chdir(tmp_path)
    return tmp_path / shutil.copy(ROOT / "params.yaml", "params.yaml")


@pytest.mark.parametrize("name", NAMES)
def test_a_preset_holds_only_what_it_changes_and_replaces_the_last(cli, params, name):
    own, usual = read_yaml(ROOT / "presets" / f"{name}.yaml") or {}, read_yaml(params)
    assert all(leaves(usual)[key] != value for key, value in leaves(own).items())
    assert name in cli("preset").split()
    cli("preset", "paper" if name == "tiny" else "tiny")
    cli("preset", name)
    assert load_params(params).in_use() == Params(**own).in_use()
    cli("preset", "default")
    assert read_yaml(params) == usual


def test_a_preset_keeps_comments_runtime_and_the_users_corpus(cli, params):
    mine = {"corpus.path": "corpora/mine", "runtime.workers": 3, "train.seed": 5}
    set_params(params.parent, mine)
    params.write_text(params.read_text().replace("\nsegment:", "\n# My note.\nsegment:"))
    printed = cli("preset", "paper")
    after = load_params(params)
    assert (after.corpus.path, after.corpus.format) == ("corpora/mine", "auto")
    assert (after.runtime.workers, after.train.seed, after.vocabulary.size) == (3, 5, 50_000)
    assert "vocabulary.size: 24000 -> 50000" in printed and "train.seed" in printed
    assert "# My note." in params.read_text() and "# or chain" in params.read_text()


@pytest.mark.parametrize("count", [5, 2])  # 2 is the tiny preset's too
def test_a_value_that_a_preset_replaced_returns_when_it_is_undone(cli, params, count):
    set_params(params.parent, {"vocabulary.min_count": count, "model.haqae.codes": 7})
    for name in ("tiny", "tiny", "paper", "tiny"):
        cli("preset", name)
    assert load_params(params).vocabulary.min_count == 2
    set_params(params.parent, {"model.haqae.codes": 9})
    cli("preset", "default")
    after = load_params(params)
    assert (after.vocabulary.min_count, after.settings_of("haqae").codes) == (count, 9)
    assert "In place of" not in params.read_text()


def test_a_bad_preset_changes_nothing(cli, params):
    before = params.read_text()
    (params.parent / "presets" / "mine.yaml").write_text("model: {rnnlm: {epoch: 1}}")
    assert "did you mean epochs" in cli("preset", "mine", fails=True)
    assert "tiny" in cli("preset", "tinny", fails=True) and params.read_text() == before


@pytest.mark.parametrize("then", ["default", "paper"])
def test_a_preset_that_fetches_a_corpus_sets_the_users_aside(cli, params, then):
    set_params(params.parent, {"corpus.path": "corpora/mine", "corpus.format": "csv"})
    mine = load_params(params).corpus
    cli("preset", "accidents")
    assert load_params(params).corpus == Params(**read_yaml(ROOT / "presets/accidents.yaml")).corpus
    cli("preset", then)
    assert load_params(params).corpus == mine


def test_the_accident_reports_come_through_the_mirror(cli, params, third_party, monkeypatch):
    name = "OSHA construction 4470 cases original.xlsx"
    (params.parent / name).symlink_to(third_party / "osha" / "reports.xlsx")
    monkeypatch.setenv("EVENTLM_MIRROR", str(params.parent))
    cli("preset", "accidents")
    corpus = (chosen := load_params(params)).corpus
    fetch.run(chosen, "corpus")
    book = load_workbook(params.parent / corpus.path / name, read_only=True)
    assert {corpus.text_column, corpus.id_column} <= set(next(book.active.values))
    book.close()
