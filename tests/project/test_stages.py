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


@pytest.mark.parametrize("kind", ["none", "permute", "dropout", "mask"])
def test_every_model_learns_and_is_scored_under_every_perturbation(
    project, small_gpt2, monkeypatch, kind
):
    monkeypatch.chdir(project)
    monkeypatch.setattr("eventlm.evaluation.schemas.SCHEMA_EVENTS", 1)
    changes = {"perturb.kind": kind, "train.steps": 10, "evaluate.max_items": 3}
    changes |= {"model": SMALL_MODELS} | {
        f"model.{n}.pretrained": small_gpt2 for n in SUBWORD_MODELS
    }
    # Ten steps can learn the words' frequencies, and little more, so those start unknown.
    with_biases = set(MODELS) - SUBWORD_MODELS - {"pointer"}
    changes |= {f"model.{n}.frequency_bias": False for n in with_biases}
    shutil.rmtree(project / "metrics")

    def trained(name, learning_rate, **more):
        set_params(
            project, deepcopy(changes) | {f"model.{name}.learning_rate": learning_rate, **more}
        )
        params = load_params(project / "params.yaml")
        tasks.run(params)
        perturb.run(params)
        train.run(params, name)
        evaluate.run(params, name)
        return metrics(project, name)["test"]

    [test] = read_events(Path("data/sequences/test.parquet"), 50)
    for name in MODELS:
        untrained = trained(name, 1e-9, **{"train.steps": 1, "evaluate.beam": None})
        figures = trained(name, 0.01, **{"evaluate.beam": 2})
        measure = (
            "reconstruction_perplexity" if "reconstruction_perplexity" in figures else "perplexity"
        )
        assert figures[measure] < untrained[measure], name
        # With no unknown word, it is what `score` gives for the same sequences.
        nats = -sum(map(eventlm.load(f"models/{name}").score, test))
        by_hand = math.exp(nats / sum(token_count(len(events)) for events in test))
        assert (figures["oov_rate"], figures["perplexity"]) == (0, pytest.approx(by_hand, rel=1e-3))


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_no_word_vectors_means_no_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "project"))
    set_params(Path(), {"vectors": {"path": "data/downloads/vectors", "name": None}})
    params = load_params(Path("params.yaml"))
    fetch.run(params, "vectors")
    for stage in (vocab, tasks, baselines):
        stage.run(params)
    for name in ("rnnlm", "pointer"):
        train.run(params, name)
        evaluate.run(params, name)
    assert list(metrics(Path(), "baselines")) == ["overlap", "blind", "adjacent"]
