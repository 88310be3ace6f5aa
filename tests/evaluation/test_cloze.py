import json

import numpy as np
import pytest
from support import TINY, made_up_sequences, new_model, write_sequences

from eventlm import Model
from eventlm.errors import UserError
from eventlm.evaluation.accuracy import accuracies, credits
from eventlm.evaluation.baselines import overlap_scores, rarity_scores, vector_scores
from eventlm.evaluation.cloze import continuation_scores, task_scores
from eventlm.evaluation.tasks import Choice, inverse_cloze, shares_word, tasks_of
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.prepare.cloze import make_items, read_items, write_items
from eventlm.vocabulary import Vocabulary

SEQUENCES = made_up_sequences(40)
EXTRA = TINY.chosen_tasks()


@pytest.fixture
def items(tmp_path):
    return make_items(write_sequences(tmp_path / "dev.parquet", SEQUENCES), TINY.cloze)


def test_a_model_that_ties_every_candidate_scores_chance():
    assert accuracies({"inc": np.zeros((100, 6))}) == {"inc": 16.67}
    assert credits(np.array([[2, 2, 1], [2, 1, 1], [1, 2, 2]])).tolist() == [0.5, 1, 0]


def test_an_item_is_a_sequences_first_six_events_and_five_others(items):
    openings = [tuple(events[:6]) for events in SEQUENCES if len(events) >= 6]
    assert sorted(map(str, openings)) == sorted(str((seed, *c[0])) for seed, c in items)
    for _, candidates in items:
        assert len(set(candidates)) == 6 and set(candidates) <= {each[1:] for each in openings}


def test_too_few_long_sequences_for_items(tmp_path):
    with pytest.raises(UserError, match=r"too few.*segment\.dev_share"):
        make_items(write_sequences(tmp_path / "dev.parquet", SEQUENCES[:4]), TINY.cloze)


def test_the_published_format_reads_back_however_it_was_saved(items, tmp_path):
    path = tmp_path / "items.txt"
    write_items(path, items)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n\r\n").rstrip())
    assert read_items(path) == items
    path.write_text("arrested police man _NULL_\n")
    with pytest.raises(UserError, match="line 1: expected six events"):
        read_items(path)


def test_pmi_subtracts_the_neutral_seed_and_each_item_is_scored_alone(items, vocabulary):
    model = new_model("haqae", vocabulary)
    scores, alone = (task_scores(model, tasks_of(each, EXTRA)) for each in (items, items[3:4]))
    neutral = continuation_scores(model, [[Event(*[UNKNOWN] * 3)]], [items[3].candidates])
    np.testing.assert_allclose(alone["inc_pmi"], alone["inc"] - neutral, atol=1e-4)
    for rule in scores:
        np.testing.assert_allclose(scores[rule][3:4], alone[rule], atol=1e-4)


def test_the_baselines_on_an_item_worked_by_hand(tmp_path):
    seed = Event("hit", "car", "wall")
    item = Choice((seed,), [(Event("v", "wall", "car"), seed), (Event("hit", "rain", "sun"),)])
    assert overlap_scores([item]).tolist() == [[2, 0]]
    (tmp_path / "v.txt").write_text("car 3.0 1.0\nrain 1.0 5.0\n")
    assert vector_scores({"inc": [item]}, tmp_path / "v.txt", np.ones(2))["inc"].tolist() == [
        [1, 0]
    ]


def test_a_rarer_shared_word_counts_for_more():
    vocabulary = Vocabulary(["hit", "car"], np.array([[9, 0, 0, 0], [0, 40, 50, 0]]))
    seed = Event("hit", "car", "quasar", "in")
    candidates = [(Event(word, "a", "b", "in"),) * 2 for word in ("fell", "car", "hit", "quasar")]
    expected = np.log([1, 100 / 91, 100 / 10, 100])
    np.testing.assert_allclose(rarity_scores([Choice((seed,), candidates)], vocabulary), [expected])


def test_the_next_event_and_order_tasks(items):
    tasks = tasks_of(items, EXTRA)
    for (seed, (gold, other, *_)), following, order in zip(
        items, tasks["next_event"], tasks["order"], strict=True
    ):
        assert following.prefix + following.candidates[0] == (seed, *gold)
        assert following.candidates[1] == other[-1:]
        true, shuffled = order.candidates
        assert true == gold != shuffled and sorted(map(str, true)) == sorted(map(str, shuffled))
    assert tasks_of(items[5:], EXTRA) == {task: choices[5:] for task, choices in tasks.items()}


def test_a_preposition_is_not_a_shared_word():
    seed = Event("hit", "car", "wall", "in")
    assert not shares_word(Choice((seed,), [(Event("fell", "rain", "city", "in"),)]))
    assert shares_word(
        Choice((seed,), [(Event("fell", "rain", "city"),), (Event("saw", "lee", "hit"),)])
    )


def test_the_published_validation_set_has_1035_items_with_no_shared_word(third_party):
    items = read_items(third_party / "inc" / "inverse_cloze_val_2k.txt")
    assert sum(not shares_word(item) for item in inverse_cloze(items)) == 1035


def test_overlap_on_the_published_validation_set(cli, third_party):
    output = cli("inc", "overlap", third_party / "inc" / "inverse_cloze_val_2k.txt", "--json")
    assert json.loads(output) == {"items": 2000, "inc": 42.77}


def test_a_nan_score_is_an_error(vocabulary):
    with pytest.raises(UserError, match="NaN"):
        accuracies({"inc": np.array([[0.0, np.nan]])})
    network = new_model("rnnlm", vocabulary)
    network.gru.weight_hh_l0.data.fill_(np.nan)
    for ask in (Model(network).score, Model(network).generate):
        with pytest.raises(UserError, match="NaN"):
            ask(SEQUENCES[0])


def test_choices_of_any_number_and_length_score_as_they_do_alone(vocabulary):
    model, events = new_model("haqae", vocabulary), tuple(max(SEQUENCES, key=len))
    choices = [
        Choice(events[:1], [events[1:3], events[3:4], events[4:6]]),
        Choice(events[:2], [events[2:3], events[3:6]]),
    ]
    scores = task_scores(model, {"inc": choices})
    for row, (prefix, candidates) in enumerate(choices):
        for column, candidate in enumerate(candidates):
            own, neutral = (
                continuation_scores(model, [seed], [[candidate]])[0, 0]
                for seed in (prefix, [model.neutral_seed])
            )
            assert scores["inc"][row, column] == pytest.approx(own, abs=1e-4)
            assert scores["inc_pmi"][row, column] == pytest.approx(own - neutral, abs=1e-4)
    assert scores["inc"][1, 2] == scores["inc_pmi"][1, 2] == -np.inf


def test_a_missing_object_is_never_a_shared_word(vocabulary):
    item = Choice((Event("erupted", "volcano", NULL),), [(Event("fled", "hundreds", NULL),)] * 2)
    assert not shares_word(item)
    assert not overlap_scores([item]).any() and not rarity_scores([item], vocabulary).any()
