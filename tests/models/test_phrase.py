import numpy as np
import pytest
import torch
from support import examples_of, made_up_sequences, new_model

from eventlm.evaluation.cloze import continuation_scores
from eventlm.events import MASK, NULL, UNKNOWN, Event
from eventlm.generation.search import Searcher
from eventlm.lexicon.inflections import listed_words
from eventlm.models.phrase import PhraseSettings
from eventlm.scoring import sequence_costs

SEQUENCES = made_up_sequences(12)


@pytest.fixture
def model(vocabulary, small_gpt2):
    return new_model("phrase", vocabulary, pretrained=small_gpt2)


def sampled(model, seed, count=40):
    searcher = Searcher(model)
    return [e for n in range(count) for e in searcher.sample(seed, 3, 5, n).events]


def test_events_are_written_as_sentences(model):
    events = [
        Event("spread", "fire", "forest", "to"),
        Event("acted", "u.s.", NULL),
        Event(MASK, MASK, MASK, MASK),
        Event("saw", "<end>", UNKNOWN),
    ]
    subwords = model.context([event.tokens() for event in events])
    assert model.tokenizer.decode(subwords[1:]) == (
        "Events: fire spread to forest. U.S. acted. _ _ _ _. <end> saw something."
    )
    assert subwords.count(model.start_token) == 1


def test_pmis_denominator_is_a_sequences_own_probability(model):
    after_neutral = continuation_scores(model, [[model.neutral_seed]], [SEQUENCES[:1]])
    assert after_neutral[0, 0] == pytest.approx(-sequence_costs(model, SEQUENCES[:1]).sum())


def test_it_generates_words_of_the_dictionary_and_of_the_seed(model):
    events = sampled(model, [Event("met", "zyx", "qux")])
    new = set(model.vocabulary.unknown_words(events))
    assert {"juggled", "walrus", "zyx", "qux"} <= new
    assert not {"juggled"} & {word for event in events for word in event[1:]}


def test_the_dictionary_has_plain_words_in_every_form():
    assert {"juggle", "juggled"} <= set(listed_words("verb"))
    assert "walrus" in set(listed_words("noun")) - set(listed_words("verb"))


def test_a_preposition_always_gets_an_object(tmp_path, small_gpt2):
    sequences = [[s[0]._replace(object=NULL, preposition=None), *s[1:]] for s in SEQUENCES]
    model = new_model("phrase", examples_of(tmp_path, sequences)[1], pretrained=small_gpt2)
    events = sampled(model, SEQUENCES[0][:1], 80)
    assert {event.preposition for event in events if event.object == NULL} == {None}
    assert any(event.preposition for event in events)


@pytest.mark.parametrize(("share", "tuned"), [(0.01, {3}), (0.5, {2, 3}), (1.0, {0, 1, 2, 3})])
def test_only_the_top_layers_train(vocabulary, small_gpt2, tmp_path, share, tuned):
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    deeper = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(small_gpt2, n_layer=4))
    for part in (deeper, AutoTokenizer.from_pretrained(small_gpt2)):
        part.save_pretrained(tmp_path)
    model = new_model("phrase", vocabulary, pretrained=str(tmp_path), tuned_share=share)
    model(model.batch_of(SEQUENCES[:1])).nll.backward()
    names = [name for name, weight in model.network.named_parameters() if weight.grad is not None]
    assert {name.split(".")[2] for name in names} == set(map(str, tuned))


@pytest.mark.parametrize("is_native", [False, True])
def test_bf16_is_used_only_in_hardware_and_changes_only_rounding(model, monkeypatch, is_native):
    monkeypatch.setattr("eventlm.models.base.subword_model.has_bf16", lambda _: is_native)
    exact, types = sequence_costs(model, SEQUENCES), set()
    model.settings = model.settings.model_copy(update={"bf16": True})
    model.network.lm_head.register_forward_hook(lambda _, inputs, logits: types.add(logits.dtype))
    np.testing.assert_allclose(sequence_costs(model, SEQUENCES), exact, rtol=0.002)
    model(model.batch_of(SEQUENCES[:1])).nll.backward()
    assert types == {torch.bfloat16 if is_native else torch.float32}


def test_the_default_base_has_a_recorded_revision_that_no_other_base_inherits(small_gpt2):
    assert len(recorded := PhraseSettings().pinned().revision) == 40
    assert PhraseSettings(pretrained=small_gpt2).pinned().revision != recorded
