"""On a CPU, what would fail on a GPU: a tensor that is made on the host and used on the device."""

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
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from eventlm.errors import UserError
from eventlm.evaluation.cloze import task_scores
from eventlm.evaluation.questions import Choice, Questions
from eventlm.generation.readable import ReadableSearcher
from eventlm.generation.search import Searcher
from eventlm.models.registry import MODELS
from eventlm.nn.devices import choose_device
from eventlm.training import batches
from eventlm.training.loop import train
from eventlm.training.ranks import Rank

DEVICE = torch.device("cpu", 1)
SEQUENCES = made_up_sequences(40)
# CUDA takes a host tensor as an index, and as the source of a copy.
MAY_MIX = {"__getitem__", "__setitem__", "copy_", "__set__", "_has_compatible_shallow_copy_type"}


def is_placed(value):
    return getattr(value, "is_placed", False)


class PretendDevice(TorchFunctionMode):
    """Marks the tensors that are on DEVICE, and holds them to CUDA's rules."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        options, name = options or {}, function.__name__
        if name == "__get__":
            name = getattr(function.__self__, "__name__", "")
        given = tree_leaves((arguments, options))
        tensors = [each for each in given if isinstance(each, torch.Tensor)]
        placed = any(map(is_placed, tensors))
        if placed and name in ("device", "is_cpu"):
            return DEVICE if name == "device" else False
        assert not (placed and name in ("numpy", "__array__")), "a device's tensor went to NumPy"
        devices = [
            each
            for each in given
            if isinstance(each, torch.device) or (type(each) is str and each == "cpu")
        ]
        on_host = [each for each in tensors if each.dim() and not is_placed(each)]
        is_indexed = name in MAY_MIX and (name != "__getitem__" or is_placed(arguments[0]))
        assert not (placed and on_host) or is_indexed or name == "to", f"{name} mixes devices"
        result = function(*arguments, **options)
        if devices or name == "cpu":
            placed = DEVICE in devices
            result = (
                result.view_as(result)
                if result is next(iter(tensors), None) and placed != is_placed(result)
                else result
            )
        for each in tree_leaves(result):
            if isinstance(each, torch.Tensor) and name != "copy_":
                each.is_placed = placed
        return result


def test_the_pretence_catches_a_tensor_on_the_host():
    with PretendDevice():
        placed = torch.ones(2, device=DEVICE)
        assert (
            placed + placed.new_ones(2) + torch.ones(2).to(placed.device)
        ).cpu().numpy().sum() == 6
        with pytest.raises(AssertionError, match="mixes devices"):
            placed + torch.ones(2)


@pytest.mark.parametrize("name", MODELS)
def test_training_scoring_and_generation_keep_to_the_models_device(
    tmp_path, small_gpt2, name, monkeypatch
):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    base = {"pretrained": small_gpt2} if name in SUBWORD_MODELS else {}
    model = new_model(name, vocabulary, made_up_vectors(vocabulary), **base)
    for tensor in (*model.parameters(), *model.buffers()):
        tensor.is_placed = True
    monkeypatch.setattr(
        batches, "_send", lambda ids, device: torch.tensor(ids, dtype=torch.long, device=device)
    )
    seed, candidates = tuple(SEQUENCES[0][:1]), [tuple(each[:2]) for each in SEQUENCES[1:3]]
    with PretendDevice():
        assert train(
            model, examples, 2, SEQUENCES[:4], TINY.train, TINY.runtime, Rank(DEVICE), tmp_path
        )
        asked = {"inc": Questions("", "", True, [Choice(seed, tuple(candidates))])}
        assert task_scores(model.eval(), asked)["inc_pmi"].shape == (1, 2)
        searcher = Searcher(model)
        assert len(searcher.beam_search(seed, 2, 2)[0].events) == 2
        assert len(searcher.sample(seed, 2, 1.0, 0).events) == 2
        assert len(ReadableSearcher(searcher).continued(seed, 1, 2)) == 1


@pytest.mark.parametrize(
    ("capability", "built", "runs"),
    [
        ((7, 0), "sm_75 sm_80 sm_90 sm_120 compute_120", False),  # a V100 with CUDA 13
        ((7, 0), "sm_50 sm_70 sm_90", True),
        ((8, 9), "sm_80 sm_86 sm_90a", True),
        ((12, 0), "sm_70 sm_90", False),
        ((12, 0), "sm_70 compute_90", True),
        ((9, 4), "gfx90a gfx942", True),
    ],
)
def test_a_gpu_with_no_kernels_gets_a_message(monkeypatch, capability, built, runs):
    answers = {"is_available": True, "device_count": 1, "get_device_name": "V100"}
    answers |= {"get_device_capability": capability, "get_arch_list": built.split()}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    if runs:
        assert choose_device("auto").type == "cuda"
    else:
        with pytest.raises(UserError, match="no kernels for the V100"):
            choose_device("auto")


def test_fp32_training_keeps_tf32_out_of_the_backward_pass_too(tmp_path):
    examples, vocabulary = examples_of(tmp_path, SEQUENCES)
    model, rnn, seen = new_model("rnnlm", vocabulary), torch.backends.cudnn.rnn, []
    model.gru.weight_hh_l0.register_hook(lambda _: seen.append(rnn.fp32_precision))
    train(model, examples, 1, SEQUENCES[:4], TINY.train, TINY.runtime, Rank(CPU), tmp_path)
    assert seen == ["ieee"] and rnn.fp32_precision == "tf32"
