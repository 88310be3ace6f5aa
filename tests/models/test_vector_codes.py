"""The vector-code autoencoder, as the keys of model.haqae turn it on."""

import numpy as np
import pytest
import torch
from support import CPU, examples_of, made_up_sequences, made_up_vectors, new_model

from eventlm.evaluation.cloze import continuation_scores
from eventlm.events import Event
from eventlm.model_folder import load_model, save_model
from eventlm.nn.pretrained import normaliser
from eventlm.prepare.tokens import Tokens
from eventlm.scoring import sequence_costs
from eventlm.training.batches import Examples
from eventlm.vocabulary import UNKNOWN_ID

SEQUENCES = made_up_sequences(60)
SIZE = 50


@pytest.fixture
def small(vocabulary):
    """The last word, and a rare one, have the vector of word 40. The one before has none."""
    vectors = made_up_vectors(vocabulary)
    vectors.known[-1], vectors.known[-2] = vectors.known[40], 0
    rare = ["twin"], vectors.known[[40]].astype(np.float16)
    return new_model("haqae", vocabulary, vectors._replace(read_rare=lambda: rare), stand_ins=SIZE)


def test_a_word_is_read_as_its_nearest_and_gives_it_its_counts(small, vocabulary):
    ids, (*_, blank, last) = small.vocabulary.ids, vocabulary.words
    assert len(small.vocabulary) == SIZE and ids[last] == ids["twin"] == 40 and blank not in ids
    assert (small.vocabulary.counts.sum(axis=0) == vocabulary.counts.sum(axis=0)).all()
    assert (small.vocabulary.counts[UNKNOWN_ID] == vocabulary.counts[-2]).all()


def test_training_and_a_saved_folder_read_the_same_stand_ins(small, tmp_path):
    examples_of(tmp_path, SEQUENCES)
    examples = Examples(Tokens(tmp_path), tmp_path / "examples.parquet", small.vocabulary)
    for row, sequence in enumerate(examples.sequences):
        trained, scored = (
            examples.batch(np.array([row]), CPU),
            small.batch_of([SEQUENCES[sequence]]),
        )
        assert torch.equal(small.tokens(trained.target), small.tokens(scored.target))

    save_model(small, "haqae", tmp_path / "saved")
    twins = [[Event("met", word, "mayor")] for word in ("twin", small.vocabulary.words[40])]
    costs = sequence_costs(load_model(tmp_path / "saved", CPU), twins)[:, 0]
    assert costs == pytest.approx(sequence_costs(small, twins[:1])[0, 0])


def test_the_shortcut_favours_the_seeds_words_before_any_training(vocabulary):
    changes = {"shortcut": True, "latents": 8, "latent_size": 2, "codes": 64}
    model = new_model("haqae", vocabulary, made_up_vectors(vocabulary), **changes)
    model.codebooks.embeddings.data.normal_(std=2)
    events = [[Event("arrested", "police", "thief")], [Event("elected", "voters", "mayor")]]
    scores = continuation_scores(model, events, [events, events])
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_frozen_embeddings_get_no_gradient(vocabulary):
    model = new_model("haqae", vocabulary, freeze_embeddings=True)
    model(model.batch_of(SEQUENCES[:1])).nll.backward()
    assert model.embedding.weight.grad is None and model.output.bias.grad.any()


def test_normalising_removes_what_all_vectors_share_and_keeps_a_missing_one_missing(vocabulary):
    known = torch.tensor(made_up_vectors(vocabulary).known) + 100
    known[-1] = 0
    units = normaliser(vocabulary, known)(known)
    assert units.mean(dim=0).norm() < 0.3
    assert units.norm(dim=1).tolist() == pytest.approx([1] * (len(known) - 1) + [0], abs=1e-5)
