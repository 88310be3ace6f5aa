"""Packed scoring and cached decoding give what plain scoring does, for any kind of network."""

import random
from types import SimpleNamespace

import pytest
import torch

from eventlm.errors import UserError
from eventlm.models.base.subword_model import _CachedDecoding, load_pretrained
from eventlm.nn import packing
from eventlm.nn.packing import Request, log_likelihoods

SIZES = {
    "vocab_size": 30,
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "initializer_range": 0.3,  # so that a token seen by mistake shows
    **dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0),
}
GROUPED = {"num_key_value_heads": 1, "head_dim": 8}
# Each with whether its sequences can share a row.
NETWORKS = {
    "llama": ("llama", GROUPED, True),
    "qwen3": ("qwen3", GROUPED, True),
    "gpt2": ("gpt2", {}, True),
    "gpt_neox": ("gpt_neox", {}, True),
    "capped logits": ("gemma2", GROUPED | {"final_logit_softcapping": 1.0}, True),
    "short window": ("mistral", GROUPED | {"sliding_window": 3}, False),
    "alibi": ("bloom", {}, False),
    "convolutions": (
        "lfm2",
        {"num_key_value_heads": 1, "layer_types": ["conv", "full_attention"]},
        False,
    ),
    "recurrent": ("mamba", {}, False),
}


def network_of(name):
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    kind, changes, _ = NETWORKS[name]
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **SIZES | changes)).eval()


def made_up_requests():
    rng = random.Random(0)

    def subwords(most):
        return tuple(rng.choices(range(1, 5), k=rng.randint(1, most)))

    requests = [Request(c, subwords(8)) for c in [subwords(6) for _ in range(5)] for _ in range(5)]
    return rng.sample(requests + requests[:2], len(requests) + 2)


def plainly(network, request):
    tokens = torch.tensor(request.context + request.continuation)
    log_probs = network(tokens[None, :-1]).logits[0].log_softmax(dim=1)
    return log_probs.gather(1, tokens[1:, None])[len(request.context) - 1 :].sum()


@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORKS)
def test_scores_and_gradients_are_the_plain_ones(name, monkeypatch):
    monkeypatch.setattr(packing, "CPU_ROW_TOKENS", 20)
    network, requests, passes = network_of(name), made_up_requests(), []
    expected = torch.stack([plainly(network, request) for request in requests])
    network.register_forward_pre_hook(lambda _, __, given: passes.append(given), with_kwargs=True)
    found = log_likelihoods(network, requests)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-5)
    gradients = [torch.autograd.grad(e.mean(), [*network.parameters()]) for e in (found, expected)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
    assert 1 < len(passes) < len(requests) / 2
    assert ("attention_mask" in passes[0]) == NETWORKS[name][2]


@pytest.mark.slow
def test_training_with_dropout_takes_plain_rows_in_one_pass():
    network, requests, shapes = network_of("gpt2"), made_up_requests(), []
    expected = torch.stack([plainly(network, request) for request in requests])
    for module in network.train().modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 1e-12
    network.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape))
    torch.testing.assert_close(log_likelihoods(network, requests), expected, atol=1e-4, rtol=1e-5)
    assert [rows for rows, _ in shapes] == [len(requests)]


@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORKS)
@torch.inference_mode()
def test_decoding_follows_each_hypothesis(name):
    network = network_of(name)
    decoding = _CachedDecoding(network, torch.tensor([[1, 2, 3, 4]]))
    decoding.advance(torch.tensor([0, 0]), torch.tensor([5, 6]))
    decoding.advance(torch.tensor([1]), torch.tensor([7]))
    expected = plainly(network, Request((1, 2, 3, 4, 6, 7), (8,)))
    assert decoding.log_probs[0, 8].item() == pytest.approx(expected.item(), abs=1e-4)


def test_a_context_is_read_once_and_has_logits_only_at_its_end():
    network, read, scored = network_of("llama"), [], []
    network.get_input_embeddings().register_forward_hook(lambda _, i, o: read.append(o.shape[1]))
    network.get_output_embeddings().register_forward_hook(lambda _, i, o: scored.append(o.shape[1]))
    log_likelihoods(network, [Request((1,) * 50, (token, 9)) for token in range(2, 8)])
    assert (read, scored) == ([50 + 6], [1 + 6])


def test_a_base_never_fetches_kernels_and_one_that_packs_wrongly_is_refused(
    small_gpt2, monkeypatch
):
    from transformers import GPT2LMHeadModel, PreTrainedModel

    settings, asked = SimpleNamespace(pretrained=small_gpt2, revision=None), []
    monkeypatch.setattr(
        PreTrainedModel, "set_use_kernels", lambda _, use, *rest, **more: asked.append(use)
    )
    load_pretrained(settings, "gpt2")
    assert asked == [False]
    forward = GPT2LMHeadModel.forward

    def by_place(self, tokens, position_ids=None, **options):
        return forward(self, tokens, **options)

    monkeypatch.setattr(GPT2LMHeadModel, "forward", by_place)
    with pytest.raises(UserError, match="packs them together"):
        load_pretrained(settings, "gpt2")


def test_attention_never_goes_to_cudnn():
    network, allowed = network_of("llama"), []
    network.register_forward_pre_hook(
        lambda *_: allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
    )
    log_likelihoods(network, made_up_requests())
    assert allowed and not any(allowed) and torch.backends.cuda.cudnn_sdp_enabled()
