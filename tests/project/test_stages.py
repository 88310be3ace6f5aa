import math
import shutil
from copy import deepcopy
from pathlib import Path

import pytest
from support import RELEASED, SMALL_MODELS, SUBWORD_MODELS, metrics, set_params

import eventlm
from eventlm.events import token_count
from eventlm.models.registry import MODELS
from eventlm.prepare.sequences import read_events
from eventlm.project.params import load_params
from eventlm.stages import baselines, evaluate, fetch, perturb, tasks, train, vocab


def test_every_model_learns_and_is_scored_under_every_perturbation(
    project, small_gpt2, monkeypatch
):
    monkeypatch.setattr("eventlm.evaluation.schemas.SCHEMA_EVENTS", 1)
    changes = {"train.steps": 10, "train.evaluations": 1, "model": deepcopy(SMALL_MODELS)}
    changes |= {"evaluate.max_items": 3, "evaluate.max_sequences": 20}
    changes |= {f"model.{name}.pretrained": small_gpt2 for name in SUBWORD_MODELS}
    # Ten steps can learn the words' frequencies, and little more, so those start unknown.
    with_biases = set(MODELS) - SUBWORD_MODELS - {"pointer"}
    changes |= {f"model.{name}.frequency_bias": False for name in with_biases}
    changes |= {f"model.{name}.learning_rate": 0.01 for name in MODELS}
    set_params(project, changes)
    shutil.rmtree(project / "metrics")
    tasks.run(load_params(Path("params.yaml")))
    [test] = read_events(Path("data/sequences/test.parquet"), 20)

    def trained(changes):
        """Each model's perplexities and accuracies on the test split."""
        set_params(project, changes)
        perturb.run(params := load_params(Path("params.yaml")))
        for name in MODELS:
            train.run(params, name)
            evaluate.run(params, name)
        return {name: metrics(project, name)["test"] for name in MODELS}

    # Only a mask gives a model a word of its own, which it must then never generate.
    results = {
        kind: trained({"perturb.kind": kind, "evaluate.beam": 2 if kind == "mask" else None})
        for kind in ("none", "permute", "dropout", "mask")
    }
    for name, figures in results["mask"].items():
        # With no unknown word, it is what `score` gives for the same sequences.
        nats = -sum(map(eventlm.load(f"models/{name}").score, test))
        by_hand = math.exp(nats / sum(token_count(len(events)) for events in test))
        assert (figures["oov_rate"], figures["perplexity"]) == (0, pytest.approx(by_hand, rel=1e-3))
    frozen = {f"model.{name}.learning_rate": 1e-9 for name in MODELS}
    for name, untrained in trained(frozen | {"train.steps": 1, "evaluate.beam": None}).items():
        measure = max({"perplexity", "reconstruction_perplexity"} & untrained.keys())
        for kind, figures in results.items():
            assert figures[name][measure] < untrained[measure], (name, kind)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_no_word_vectors_means_no_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "project"))
    set_params(Path(), {"evaluate.encoder": False})
    set_params(Path(), {"vectors": {"path": "data/downloads/vectors", "name": None}})
    params = load_params(Path("params.yaml"))
    fetch.run(params, "vectors")
    for stage in (vocab, tasks, baselines):
        stage.run(params)
    for name in ("rnnlm", "pointer"):
        train.run(params, name)
        evaluate.run(params, name)
    assert list(metrics(Path(), "baselines")) == ["overlap", "blind", "adjacent"]
