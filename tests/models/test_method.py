"""The papers' mathematics, and the fast paths held to plain PyTorch."""

import math

import numpy as np
import pytest
import torch
from support import CPU, TINY, examples_of, made_up_sequences, new_model
from torch import nn

from benchmarks.plain import plain_cloze_scores, plain_loss
from eventlm.evaluation.cloze import continuation_scores
from eventlm.evaluation.perplexity import perplexity
from eventlm.events import Event
from eventlm.nn import output
from eventlm.nn.kernels import cross_entropy, products
from eventlm.nn.layers import Dropout, Gru
from eventlm.training.ranks import Rank
from eventlm.training.step import Stepper

SEQUENCES = [events[:4] for events in made_up_sequences(20) if len(events) >= 4]
EXACT = {"output": "full", "tie_embeddings": False, "input_feeding": True, "dropout": 0.0}


def gradients(module):
    found = {name: weight.grad for name, weight in module.named_parameters()}
    module.zero_grad()
    return found


@pytest.fixture(params=[False, True], ids=["torch.mm", "oneDNN"])
def each_kernel(request, monkeypatch):
    monkeypatch.setattr(
        products, "_USES_ONEDNN", request.param and torch.backends.mkldnn.is_available()
    )


@pytest.mark.usefixtures("each_kernel")
def test_the_exact_path_has_the_plain_baselines_loss_and_gradients(tmp_path, monkeypatch):
    monkeypatch.setattr(cross_entropy, "CPU_CHUNK_LOGITS", 2000)
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    rows = np.arange(len(SEQUENCES))
    model = new_model("haqae", vocabulary, batch_size=len(rows), **EXACT)
    stepper = Stepper(model, examples, TINY.train, TINY.runtime, Rank(CPU))
    _, loss = stepper.accumulate_gradients(0, rows)
    ours = gradients(model)
    plain = plain_loss(model, list(model.tokens(examples.batch(rows, CPU).target)[:, 1:-1]))
    plain.backward()
    torch.testing.assert_close(loss, plain.detach())
    torch.testing.assert_close(ours, gradients(model), atol=1e-6, rtol=1e-4)


def test_length_buckets_cost_what_one_padded_batch_does(vocabulary):
    model = new_model("haqae", vocabulary, **EXACT)
    batches = [model.batch_of([SEQUENCES[0]]), model.batch_of([SEQUENCES[1][:2]])]
    nll, _, penalty = (sum(parts) for parts in zip(*map(model, batches), strict=True))
    padded = plain_loss(model, [model.tokens(batch.target)[0, 1:-1] for batch in batches])
    torch.testing.assert_close(nll / (19 + 9) + penalty / 2, padded)


def test_cloze_scores_are_the_plain_baselines(vocabulary):
    model, seed = new_model("haqae", vocabulary, **EXACT), SEQUENCES[0][:1]
    batch = model.continuations_of([seed], [SEQUENCES])
    candidates = list(model.tokens(batch.target)[0, :, 1:-1])
    plain = plain_cloze_scores(model, model.tokens(batch.source)[0, 1:], candidates)
    np.testing.assert_allclose(continuation_scores(model, [seed], [SEQUENCES])[0], plain, atol=1e-3)


@pytest.mark.parametrize(("layers", "bidirectional"), [(1, True), (2, False)])
@pytest.mark.usefixtures("each_kernel")
def test_our_gru_is_pytorchs(layers, bidirectional):
    torch.manual_seed(0)
    gru = Gru(5, 7, layers, bidirectional)
    inputs, start = (
        torch.randn(3, 6, 5, requires_grad=True),
        torch.randn(2, 3, 7, requires_grad=True),
    )

    def results(forward):
        outputs, end = forward(gru, inputs, start)
        loss = outputs.sin().sum() + end.cos().sum()
        return outputs, end, torch.autograd.grad(loss, [inputs, start, *gru.parameters()])

    torch.testing.assert_close(results(Gru.forward), results(nn.GRU.forward), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("limit", [1e-3, 1e3])
def test_a_step_clips_its_gradients_as_pytorch_does(tmp_path, limit):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    model, rows, seen = new_model("rnnlm", vocabulary, clip_norm=limit), np.arange(4), []
    stepper = Stepper(model.train(), examples, TINY.train, TINY.runtime, Rank(CPU))
    stepper.accumulate_gradients(0, rows)
    assert 1e-3 < nn.utils.clip_grad_norm_(model.parameters(), limit) < 1e3
    expected = gradients(model)
    stepper.optimizer.register_step_pre_hook(lambda *_: seen.append(gradients(model)))
    stepper(0, rows, 0.1)
    torch.testing.assert_close(seen, [expected])


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(100_001))
    assert (dropped == 0).float().mean() == pytest.approx(0.2, abs=0.005)
    assert dropped.max() == pytest.approx(1.25)


def test_the_adaptive_layers_gradients_are_those_of_its_distribution(monkeypatch):
    monkeypatch.setattr(output, "CUTOFFS", (35, 50))
    torch.manual_seed(0)
    layer = output.AdaptiveOutput(nn.Parameter(torch.randn(60, 6)))
    features, targets = torch.randn(8, 9, 6), torch.randint(60, (8, 9))
    targets[:, 3::5], targets[:, 4] = 5, output.SEPARATOR_ID
    (layer.total_nll(features, targets) / 2).backward()
    ours = gradients(layer)
    steps = torch.stack([layer.log_probs(features[:, t], t % 5) for t in range(9)], dim=1)
    (-steps.gather(2, targets[..., None]).sum() / 2).backward()
    torch.testing.assert_close(ours, gradients(layer), atol=1e-5, rtol=1e-4)


def test_an_untrained_adaptive_layer_is_the_full_softmax_to_first_order(monkeypatch):
    monkeypatch.setattr(output, "CUTOFFS", (35, 50))
    torch.manual_seed(0)
    weight, counts = nn.Parameter(torch.randn(60, 6) + 3), torch.randint(100, (60, 4))
    layer, features = output.AdaptiveOutput(weight), 0.01 * torch.randn(8, 6)
    layer.start_at_frequencies(counts)
    full = (features @ weight.T + layer.bias).log_softmax(dim=1)
    torch.testing.assert_close(layer.log_probs(features, 0), full, atol=2e-3, rtol=0)


@pytest.mark.parametrize("name", ["haqae", "nohier"])
def test_the_likelihood_moves_the_encoder_and_never_the_codebooks(vocabulary, name):
    model = new_model(name, vocabulary)
    model(model.batch_of(SEQUENCES)).nll.backward()
    assert model.codebooks.embeddings.grad is None
    assert model.encoder.weight_hh_l0.grad.abs().sum() > 0


def test_the_parent_loss_moves_only_parents_codes(vocabulary):
    model = new_model("haqae", vocabulary)
    encoded = model.read_events(model.batch_of(SEQUENCES).source)
    model.parent_loss(encoded, model.codebooks.lookup(model.posterior(encoded).codes)).backward()
    moved = {name: grad for name, grad in gradients(model).items() if grad is not None}
    assert list(moved) == ["codebooks.embeddings"]
    assert moved["codebooks.embeddings"].flatten(1).any(dim=1).tolist() == [True, True, False]


@pytest.mark.parametrize(("name", "is_chain"), [("haqae", True), ("nohier", False)])
def test_only_haqaes_latents_listen_to_their_parents(vocabulary, name, is_chain):
    model = new_model(name, vocabulary)
    encoded = model.read_events(model.batch_of(SEQUENCES).source)
    before = model.posterior(encoded).encodings[:, 1]
    model.codebooks.embeddings.data[0] += 1
    assert torch.equal(model.posterior(encoded).encodings[:, 1], before) != is_chain


@pytest.mark.parametrize("name", ["vae", "nohier", "haqae"])
def test_a_candidate_never_reaches_the_encoder(vocabulary, name):
    model, seen = new_model(name, vocabulary), []
    encode = model.encode
    model.encode = lambda tokens: seen.append(tokens.tolist()) or encode(tokens)
    seed = Event("arrested", "police", "man")
    continuation_scores(model, [[seed]], [SEQUENCES])
    assert seen == [[[vocabulary.ids[w] for w in "arrested police man _NULL_ <TUP>".split()]]]


def test_an_idle_code_restarts_at_an_encoding(vocabulary):
    codebooks = new_model("haqae", vocabulary).codebooks
    before, codes, encodings = (
        codebooks.embeddings.clone(),
        torch.zeros(1, 3).long(),
        torch.ones(1, 3, 8),
    )
    codebooks.restart_idle(2, 3, codes, encodings)
    assert torch.equal(codebooks.embeddings, before)
    codebooks.restart_idle(3, 3, codes, encodings)
    before[:, 1] = 1
    assert torch.equal(codebooks.embeddings, before)


def test_the_vaes_kl_weight_rises_linearly_to_one(vocabulary):
    model = new_model("vae", vocabulary, kl_anneal_steps=10)
    kl = [model(model.batch_of(SEQUENCES), step).kl.item() for step in (0, 5, 10, 99)]
    assert kl == pytest.approx([0, kl[3] / 2, kl[3], kl[3]]) and kl[3] > 0


@pytest.mark.parametrize(("name", "latent_nats"), [("rnnlm", 0), ("haqae", 3 * math.log(8))])
def test_a_perplexity_worked_by_hand(vocabulary, name, latent_nats):
    """The separator has probability 1/2, and the other words share the rest evenly."""
    model, others = new_model(name, vocabulary, **EXACT), len(vocabulary) - 1
    model.output.weight.data.zero_()
    model.output.bias.data.zero_()[output.SEPARATOR_ID] = math.log(others)
    sequences = [[Event("arrested", "police", "nobody")] * 2, SEQUENCES[0][:3]]
    nats = 20 * math.log(2 * others) + 3 * math.log(2)  # 20 words, 3 separators, no end token
    assert perplexity(model, [sequences]) == pytest.approx(
        (math.exp((nats + 2 * latent_nats) / 23), math.exp(nats / 23), 100 * 2 / 23), rel=1e-5
    )
