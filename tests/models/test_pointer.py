"""The pointer model's open vocabulary, and its training shortcuts held to its exact scores."""

import math

import numpy as np
import pytest
import torch
from support import CPU, made_up_sequences, made_up_vectors, new_model

from eventlm import Model
from eventlm.evaluation.cloze import continuation_scores
from eventlm.events import NULL, Event
from eventlm.generation.search import Searcher
from eventlm.model_folder import load_model, save_model
from eventlm.models.pointer import generator, lexicon
from eventlm.scoring import sequence_costs

RARE = [f"rare{number}" for number in range(30)]
SEQUENCES = [events[:4] for events in made_up_sequences(12) if len(events) >= 4]
ODD = [Event("rare1", "rare2", "nameless"), Event("fought", "nameless", "rare2")]


def unsettled(vocabulary, **changes):
    """Many weights start at zero, where a slip in their use would not show."""
    model = new_model("pointer", vocabulary, made_up_vectors(vocabulary, RARE), **changes)
    for weight in model.parameters():
        weight.data += 0.05 * torch.randn_like(weight)
    return model


@pytest.fixture
def model(vocabulary, monkeypatch):
    monkeypatch.setattr(lexicon, "COMMON_WORDS", 40)
    monkeypatch.setattr(lexicon, "CLASSES", 4)
    return unsettled(vocabulary)


def score(model, prefix, continuation):
    return continuation_scores(model, [prefix], [[continuation]])[0, 0]


@torch.inference_mode()
def test_the_whole_lexicon_sums_to_one(model):
    entries = torch.arange(len(model.vocabulary) + len(RARE))[:, None].expand(-1, 3)
    queries = 3 * torch.randn(3, 16).expand(len(entries), -1, -1)
    classes = model.generator.class_log_probs(queries)[0, :, model.lexicon.classes].T
    probs = (classes + model.generator.member_log_probs(queries, entries)).exp()
    assert probs.sum(dim=0).tolist() == pytest.approx([1, 1, 1], abs=1e-5)


def test_bf16_does_not_round_the_classes(model):
    queries = torch.randn(5, 3, 16).bfloat16()
    with torch.autocast("cpu", torch.bfloat16):
        rounded = model.generator.class_log_probs(queries)
    assert torch.equal(rounded, model.generator.class_log_probs(queries.float()))


def test_classes_taken_together_give_what_they_do_alone(model, monkeypatch):
    entries = torch.randint(len(model.vocabulary) + len(RARE), (40, 3))
    queries = 3 * torch.randn(40, 3, 16)
    alone = model.generator.member_log_probs(queries, entries)
    for limit in (300, 10**9):
        monkeypatch.setattr(generator, "CPU_RUN_LOGITS", limit)
        torch.testing.assert_close(model.generator.member_log_probs(queries, entries), alone)


def with_each_seed(model):
    seeds = [*(events[0] for events in SEQUENCES), model.neutral_seed]
    continuations = [events[1:] for events in SEQUENCES]
    exact = continuation_scores(model, [[seed] for seed in seeds], [continuations] * len(seeds)).T
    firsts = sequence_costs(model, [events[:1] for events in SEQUENCES])[:, :1]
    batch = model.batch_of(SEQUENCES)
    pairs = model.pair_log_probs(batch, model.read(batch.target, batch.rare_words))
    return pairs.detach().numpy(), exact - firsts


def test_training_scores_every_pair_of_seed_and_continuation_exactly(vocabulary):
    np.testing.assert_allclose(*with_each_seed(unsettled(vocabulary, rare_words=False)), atol=1e-3)


def test_the_sampled_normaliser_converges_on_the_exact_one(vocabulary, monkeypatch):
    monkeypatch.setattr(lexicon, "COMMON_WORDS", 40)  # every other word is alone in its class
    monkeypatch.setattr(generator, "SAMPLED_WORDS", 50_000)
    np.testing.assert_allclose(*with_each_seed(unsettled(vocabulary)), atol=0.1)


@torch.inference_mode()
def test_decoding_repeats_a_seeds_unknown_words_at_their_scored_probability(model):
    tokens = model.vocabulary.ids | {w: t for w, (t,) in model.borrowed_words(ODD[:1]).items()}
    decoding, total = model.start_decoding(ODD[:1]), 0.0
    for word in ("fought", "nameless", "rare2", NULL):
        assert decoding.log_probs.exp().sum().item() == pytest.approx(1, abs=1e-5)
        total += decoding.log_probs[0, tokens[word]].item()
        decoding.advance(torch.tensor([0]), torch.tensor([tokens[word]]))
    assert total == pytest.approx(score(model, ODD[:1], ODD[1:]), abs=1e-3)
    schemas = [Searcher(model).sample(ODD[:1], 5, 2, seed).events for seed in range(10)]
    words = {word for events in schemas for event in events for word in event}
    assert {"nameless", "rare2"} <= words and "rare1" not in words


@pytest.mark.parametrize("copying", [True, False])
def test_only_copying_tells_words_without_vectors_apart(vocabulary, copying):
    model, seed = unsettled(vocabulary, copying=copying), [Event("met", "ab", "mayor")]
    same, other = (score(model, seed, [Event("backed", who, "bill")]) for who in ("ab", "cd"))
    assert same - other > math.log(1000) if copying else same == pytest.approx(other)


def test_a_rare_word_is_likelier_after_a_word_with_a_like_vector(vocabulary):
    vectors = made_up_vectors(vocabulary)
    like_fire = vectors.known[[vocabulary.ids["fire"]]].astype(np.float16)
    model = new_model(
        "pointer", vocabulary, vectors._replace(read_rare=lambda: (["inferno"], like_fire))
    )
    after = [Event("fought", "crews", "inferno")]
    near, far = (score(model, [Event("reported", "crews", w)], after) for w in ("fire", "bill"))
    assert near > far + 0.5


def test_only_a_word_with_no_vector_is_named_as_unknown(model):
    with pytest.warns(UserWarning, match="<unk>: nameless$"):
        Model(model).score(ODD[:1])


def test_perplexity_pays_for_unk_and_a_score_pays_for_the_word(model):
    sequences = [SEQUENCES[0], ODD]
    exact, lumped = (
        sequence_costs(model, sequences, for_perplexity=f)[:, 0] for f in (False, True)
    )
    assert lumped[0] == pytest.approx(exact[0]) and lumped[1] < exact[1] - math.log(1e6)


def test_a_folder_keeps_the_rare_words(model, tmp_path):
    save_model(model, "pointer", tmp_path / "saved")
    loaded = load_model(tmp_path / "saved", CPU)
    assert (sequence_costs(loaded, [ODD]) == sequence_costs(model, [ODD])).all()


@pytest.mark.parametrize("events", [1, 2])
@pytest.mark.parametrize("bf16", [False, True])
def test_every_weight_gets_a_finite_gradient(model, events, bf16):
    with torch.autocast("cpu", torch.bfloat16, bf16):
        loss = model.train()(model.batch_of([ODD[:events], SEQUENCES[0][:events]]))
    (loss.nll + loss.penalty).backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_training_minimises_the_likelihood_that_is_scored(model):
    nll = model(model.batch_of(SEQUENCES)).nll
    assert nll.item() == pytest.approx(sequence_costs(model, SEQUENCES)[:, 0].sum(), rel=1e-5)


def test_huge_copy_logits_do_not_overflow(model):
    model.reader.to_key.data *= 1e5
    loss = model.train()(model.batch_of(SEQUENCES))
    (loss.nll + loss.penalty).backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())
