import numpy as np
import pytest

from eventlm import encoder
from eventlm.errors import UserError
from eventlm.evaluation import baselines
from eventlm.evaluation.accuracy import credits, padded
from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.questions import Choice
from eventlm.events import NULL, Event
from eventlm.project.params import Params
from eventlm.vocabulary import Vocabulary

COUNTED = Vocabulary(["hit", "car"], np.array([[9, 0, 0, 0], [0, 40, 50, 0]]))


def scores(name, *choices, vectors=None, vocabulary=COUNTED):
    return padded(BASELINES[name].score(Matcher(vocabulary, vectors or {}), choices))


def test_overlap_and_vectors_on_an_item_worked_by_hand():
    seed = Event("saw", "bus", "wall")
    item = Choice((seed,), [(Event("v", "wall", "bus"), seed), (Event("saw", "rain", "sun"),)])
    assert scores("overlap", item).tolist() == [[2, 0]]
    vectors = {"car": np.ones(2), "bus": np.array([3.0, 1]), "rain": np.array([1.0, 5])}
    assert scores("vectors", item, vectors=vectors).tolist() == [[1, 0]]  # centred on "car"


def test_a_rarer_shared_word_counts_for_more():
    seed = Event("hit", "car", "quasar", "in")
    candidates = [(Event(word, "a", "b", "in"),) * 2 for word in ("fell", "car", "hit", "quasar")]
    expected = 0.05 * np.log([1, 100 / 91, 100 / 10, 100])
    np.testing.assert_allclose(scores("lexical", Choice((seed,), candidates)), [expected])


@pytest.mark.parametrize("name", ["overlap", "lexical", "adjacent"])
def test_a_missing_object_is_never_a_shared_word(name):
    item = Choice((Event("erupted", "volcano", NULL),), [(Event("fled", "hundreds", NULL),)] * 2)
    assert not scores(name, item).any()


def test_adjacent_counts_what_neighbours_share_from_the_context_on():
    a, b, c = Event("v1", "x", "y"), Event("v2", "y", "z"), Event("v3", "z", "w")
    choices = Choice((c, a), [(b, c), (c, b)]), Choice((), [(a, b), (a,)])
    assert scores("adjacent", *choices).tolist() == [[1, 0.5], [1, 0]]


def test_blind_takes_the_least_repeated_and_then_the_commonest_whatever_the_context():
    common, rare, repeated = (
        (Event(*words),)
        for words in (("hit", "car", "b"), ("a", "hit", "b"), ("hit", "car", "car"))
    )
    for prefix in ((), rare, repeated):
        choices = Choice(prefix, [common, rare, repeated]), Choice(prefix, [repeated, repeated * 2])
        assert credits(scores("blind", *choices)).tolist() == [1, 0]


@pytest.mark.slow
def test_the_encoder_matches_a_topic_with_no_shared_word():
    seed = (Event("arrested", "police", "man"),)
    candidates = (Event("sentenced", "judge", "thief"),), (Event("baked", "cook", "bread"),)
    choices = [Choice(seed, candidates), Choice((), candidates)]
    try:
        related, tied = BASELINES["encoder"].score(None, choices)
    except UserError as error:
        pytest.skip(str(error))
    assert related[0] > related[1] + 0.1 and tied[0] == tied[1]


def test_the_encoder_is_scored_by_default_and_embeds_each_text_once(monkeypatch):
    texts = []
    monkeypatch.setattr(encoder, "embed", lambda new: texts.extend(new) or np.ones((1, 2)))
    a, b = (Event("v", "a", "x"),), (Event("v", "b", "x"), Event("w", "b", "y"))
    for choices in ([Choice(a, [a, b]), Choice(b, [b, a])], [Choice((), [b, a])]):
        scores("encoder", *choices)
    baselines._embedded.cache_clear()
    assert Params().evaluate.encoder and texts == ["a v x.", "b v x. b w y."]
