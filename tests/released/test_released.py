"""What commit 1406eb4 stored still opens, and gives what it gave."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from in_process import dvc
from support import RELEASED, ROOT, metrics, set_params, stages_here

import eventlm
from eventlm.prepare.chunks import whole_documents
from eventlm.prepare.segment import write_splits
from eventlm.prepare.tokens import Tokens
from eventlm.project.editing import leaves
from eventlm.project.params import load_params
from eventlm.settings import read_yaml
from eventlm.tables import EVENTS
from eventlm.training.batches import Examples

SCORES = json.loads((RELEASED / "scores.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore:not in the model's vocabulary")


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "old"))
    set_params(
        Path(), {"cloze.separate_sentences": False, "evaluate.extra_tasks": ["next_event", "order"]}
    )
    set_params(Path(), {"evaluate.encoder": False})
    return Path.cwd()


@pytest.mark.parametrize("name", SCORES)
def test_a_model_folder_gives_its_scores(name):
    model = eventlm.load(RELEASED / "models" / name)
    assert {text: model.score(text) for text in SCORES[name]} == pytest.approx(
        SCORES[name], abs=1e-3
    )


@pytest.mark.parametrize("name", [name for name in SCORES if name != "haqae_with_shortcut"])
def test_a_model_folder_and_its_tables_give_their_metrics(old, name):
    stages_here("tasks", f"evaluate {name}")
    for split, figures in metrics(RELEASED, name).items():
        now = metrics(old, name)[split]
        assert {key: now[key] for key in figures} == pytest.approx(figures, rel=1e-3)


def test_the_baselines_give_their_predictions(old):
    stages_here("tasks", "baselines")
    assert (
        leaves(metrics(old, "baselines")).items() > leaves(metrics(RELEASED, "baselines")).items()
    )
    now, then = (
        pd.read_csv(folder / "data/predictions/baselines.csv", index_col=[0, 1, 2])
        for folder in (old, RELEASED)
    )
    then = then[then.pop("items") == "all"]
    pd.testing.assert_frame_equal(now.loc[then.index], then)


def test_its_events_give_its_sequences_examples_and_cloze_items(old):
    events = whole_documents(Path("data/events.parquet"), EVENTS, 1000)
    write_splits(
        events, Path("data/sequences"), load_params(Path("params.yaml")).segment, Counter()
    )
    stages_here("vocab", "perturb", "tasks")
    for file in (*RELEASED.glob("data/sequences/*"), *RELEASED.glob("data/examples/*")):
        then = pq.read_table(file)
        assert pq.read_table(file.relative_to(RELEASED), columns=then.column_names) == then
    assert (old / "data/evaluation/dev.txt").read_text() == (
        RELEASED / "data/evaluation/dev.txt"
    ).read_text()


def test_its_examples_table_trains(old):
    tokens = Tokens(old / "data/tokens")
    examples = Examples(tokens, old / "data/examples/autoencoder.parquet", tokens.lexicon())
    counts = metrics(old, "perturb")
    assert len(examples) == counts["originals"] + counts["copies"]["autoencoder"]
    set_params(old, {"model.haqae.shortcut": True, "model.haqae.stand_ins": 50, "train.steps": 2})
    stages_here("train haqae")
    assert (old / "models/haqae/README.md").read_text().startswith("# vector_codes")
    assert len(eventlm.load("models/haqae")._network.vocabulary) == 50


@pytest.mark.slow
def test_its_results_make_a_report(old, cli):
    outs = {"baselines": ["data/predictions/baselines.parquet", "data/predictions/baselines.csv"]}
    outs["train_haqae"] = ["metrics/curves/haqae.csv", "metrics/perturb.json", "data/evaluation"]
    outs["evaluate_haqae"] = [
        "metrics/haqae.json",
        *map(str, Path().glob("data/predictions/haqae*")),
    ]
    stages = {n: {"cmd": "true", "params": ["perturb", "evaluate"], "outs": outs[n]} for n in outs}
    (old / "dvc.yaml").write_text(json.dumps({"stages": stages}))
    dvc(old, "init", "--no-scm")
    dvc(old, "commit", "--force")
    (old / "dvc.lock").write_text((old / "dvc.lock").read_text().replace("_haqae:", "@haqae:"))
    set_params(old, {"models": ["haqae"]})
    cli("report")
    assert "| haqae, mask |" in (old / "reports/current/tables.md").read_text()


def test_the_shipped_params_keep_every_released_key():
    def keys(section):
        return {k: keys(v) if isinstance(v, dict) else None for k, v in section.items()}

    def holds(whole, part):
        return all(key in whole and holds(whole[key] or {}, own or {}) for key, own in part.items())

    assert holds(
        *(keys(read_yaml(p)) for p in (ROOT / "params.yaml", RELEASED / "default_params.yaml"))
    )
