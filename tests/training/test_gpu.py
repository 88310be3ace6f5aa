from itertools import islice

import numpy as np
import pytest
import torch
from support import (
    CPU,
    SUBWORD_MODELS,
    TINY,
    examples_of,
    made_up_sequences,
    made_up_vectors,
    new_model,
)

from eventlm.generation.search import Searcher
from eventlm.model_folder import load_model, save_model
from eventlm.models.registry import MODELS
from eventlm.nn.devices import choose_device
from eventlm.nn.layers import Gru
from eventlm.scoring import sequence_costs
from eventlm.training.loop import train
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
GPU = torch.device("cuda")
SEQUENCES = made_up_sequences(200)


def test_auto_takes_the_gpu():
    assert choose_device("auto") == GPU


@pytest.mark.parametrize("name", MODELS)
def test_a_gpu_scores_as_the_cpu_does_and_generates(vocabulary, small_gpt2, name):
    model = new_model(
        name, vocabulary, **({"pretrained": small_gpt2} if name in SUBWORD_MODELS else {})
    )
    on_cpu = sequence_costs(model, SEQUENCES)
    np.testing.assert_allclose(sequence_costs(model.to(GPU), SEQUENCES), on_cpu, rtol=0.01)
    assert len(Searcher(model).beam_search(SEQUENCES[0][:1], 3, 2)[0].events) == 3


def test_bf16_never_means_fp16_in_a_gru():
    with torch.autocast("cuda", torch.bfloat16):
        outputs, _ = Gru(8, 8).to(GPU)(torch.ones(2, 3, 8, device=GPU))
    assert outputs.dtype != torch.float16


@pytest.mark.parametrize("compile", [False, True])
def test_bf16_training_learns(tmp_path, compile):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    model = new_model("haqae", vocabulary, input_feeding=True, learning_rate=0.02)
    settings = TINY.train.model_copy(update={"precision": "bf16"})
    runtime = TINY.runtime.model_copy(update={"compile": compile})
    first, last = train(model, examples, 40, SEQUENCES, settings, runtime, Rank(GPU), tmp_path)
    assert last["dev_perplexity"] < first["dev_perplexity"]


def test_the_exact_step_never_waits_for_the_gpu(tmp_path):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    model = new_model("haqae", vocabulary, input_feeding=True, output="full").to(GPU)
    stepper = Stepper(model, examples, TINY.train, TINY.runtime, Rank(GPU))
    rows = next(examples.plan(32, 0))
    stepper(0, rows, 0.001)
    torch.cuda.set_sync_debug_mode("error")
    try:
        totals = stepper(1, rows, 0.001)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert totals.isfinite().all()


def gradients_of_steps(tmp_path, name, precision="fp32", device=GPU, compile=False, **changes):
    """Those of batches of several lengths, with no update between."""
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    model = new_model(name, vocabulary, **changes).to(device).train()
    settings = TINY.train.model_copy(update={"precision": precision})
    runtime = TINY.runtime.model_copy(update={"compile": compile})
    stepper = Stepper(model, examples, settings, runtime, Rank(device))
    found = []
    for step, rows in enumerate(islice(examples.plan(16, 0), 20)):
        stepper.accumulate_gradients(step, rows)
        weights = (weight for weight in model.parameters() if weight.grad is not None)
        found.append(torch.cat([weight.grad.flatten().cpu() for weight in weights]))
        model.zero_grad()
    return torch.stack(found)


def gap(ours, reference):
    return float(((ours - reference).norm(dim=1) / reference.norm(dim=1)).max())


@pytest.mark.parametrize("name", sorted(set(MODELS) - SUBWORD_MODELS - {"vae"}))
def test_a_gpu_finds_the_gradients_that_the_cpu_does(tmp_path, name):
    """Each device draws its own noise, so it is turned off. The VAE's cannot be."""
    quiet = {"contrast": 0} if name == "pointer" else {"dropout": 0, "word_dropout": 0}
    on_gpu, on_cpu = (gradients_of_steps(tmp_path, name, device=d, **quiet) for d in (GPU, CPU))
    assert gap(on_gpu, on_cpu) < 1e-3


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.03)])
def test_compiling_changes_no_gradient(tmp_path, precision, tolerance):
    compiled, plain = (
        gradients_of_steps(tmp_path, "haqae", precision, compile=compile, input_feeding=True)
        for compile in (True, False)
    )
    assert gap(compiled, plain) < tolerance


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("name", MODELS)
def test_every_model_learns_and_opens_on_a_cpu(tmp_path, small_gpt2, name, precision):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    base = {"pretrained": small_gpt2} if name in SUBWORD_MODELS else {}
    model = new_model(name, vocabulary, made_up_vectors(vocabulary), learning_rate=0.01, **base)
    untrained = sequence_costs(model, SEQUENCES).sum()
    settings = TINY.train.model_copy(update={"precision": precision})
    train(model, examples, 60, SEQUENCES, settings, TINY.runtime, Rank(GPU), tmp_path)
    save_model(model, name, tmp_path / "model", "")
    trained = sequence_costs(load_model(tmp_path / "model", CPU), SEQUENCES)
    assert trained.sum() < 0.95 * untrained
    np.testing.assert_allclose(sequence_costs(model.eval(), SEQUENCES), trained, rtol=1e-5)
