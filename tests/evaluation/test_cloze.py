import json

import numpy as np
import pyarrow as pa
import pytest
from support import TINY, as_inc, made_up_sequences, new_model, write_sequences

from eventlm import Model
from eventlm.errors import UserError
from eventlm.evaluation.accuracy import accuracies, credits
from eventlm.evaluation.cloze import continuation_scores, task_scores
from eventlm.evaluation.questions import Choice, read_questions, words_of, write_questions
from eventlm.evaluation.tasks import tasks_of
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.prepare.cloze import ClozeItem, ClozeSettings, make_items, read_items, write_items
from eventlm.tables import SEQUENCES as SEQUENCE_TABLE
from eventlm.tables import write_table

SEQUENCES = made_up_sequences(40)
EXTRA = [each for each in TINY.chosen_tasks() if each.definition.name != "hard"]


@pytest.fixture
def items(tmp_path):
    return make_items(write_sequences(tmp_path / "dev.parquet", SEQUENCES), TINY.cloze)


def choices_of(items):
    return {task: questions.choices for task, questions in tasks_of(items, EXTRA, {}).items()}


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
    scores, alone = (task_scores(model, tasks_of(each, EXTRA, {})) for each in (items, items[3:4]))
    neutral = continuation_scores(model, [[Event(*[UNKNOWN] * 3)]], [items[3].candidates])
    np.testing.assert_allclose(alone["inc_pmi"], alone["inc"] - neutral, atol=1e-4)
    for rule in scores:
        np.testing.assert_allclose(scores[rule][3:4], alone[rule], atol=1e-4)


def test_the_next_event_and_order_tasks(items):
    tasks = choices_of(items)
    for (seed, (gold, other, *_)), following, order in zip(
        items, tasks["next_event"], tasks["order"], strict=True
    ):
        assert following.prefix + following.candidates[0] == (seed, *gold)
        assert following.candidates[1] == other[-1:]
        true, shuffled = order.candidates
        assert true == gold != shuffled and sorted(map(str, true)) == sorted(map(str, shuffled))
    assert choices_of(items[5:]) == {task: choices[5:] for task, choices in tasks.items()}


def test_a_preposition_is_no_word_to_match():
    assert words_of([Event("hit", "car", "wall", "in")]) == {"hit", "car", "wall"}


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
    scores = task_scores(model, as_inc(choices))
    for row, (prefix, candidates) in enumerate(choices):
        for column, candidate in enumerate(candidates):
            own, neutral = (
                continuation_scores(model, [seed], [[candidate]])[0, 0]
                for seed in (prefix, [model.neutral_seed])
            )
            for_an_event = own / len(candidate)  # and the shortest candidate has one
            assert scores["inc"][row, column] == pytest.approx(for_an_event, abs=1e-4)
            assert scores["inc_pmi"][row, column] == pytest.approx(own - neutral, abs=1e-4)
    assert scores["inc"][1, 2] == scores["inc_pmi"][1, 2] == -np.inf


def test_with_no_context_a_candidate_scores_as_a_whole_sequence(vocabulary):
    network, events = new_model("rnnlm", vocabulary), tuple(max(SEQUENCES, key=len))
    choices = [Choice((), [events[:2], events[2:4]]), Choice(events[:1], [events[1:2], ()])]
    scores = task_scores(network, as_inc(choices))
    expected = [Model(network).score(each) for each in choices[0].candidates]
    for rule in ("inc", "inc_pmi"):
        np.testing.assert_allclose(scores[rule][0], expected, atol=1e-4)
        assert credits(scores[rule])[1] == 0.5  # unreadable


def test_roles_exchanges_the_participants_of_the_event_after_the_seed():
    seed = Event("hit", "storm", "coast")
    nexts = [
        Event("fled", "man", "town", "from"),
        Event("fell", "rain", NULL),
        Event("v", "a", "a"),
    ]
    items = [ClozeItem(seed, [(event, seed)] * 6) for event in nexts]
    exchanged = Event("fled", "town", "man", "from")
    assert choices_of(items)["roles"] == [Choice((seed,), [(nexts[0],), (exchanged,)])]


def test_the_seed_can_be_kept_out_of_its_continuations_sentence(tmp_path):
    def event(document, position):
        return {"verb": f"v{position}", "subject": f"d{document}", "object": "o"}

    numbers = {n: [3, 3, 3, 4, 4, 5, 6, 6] if n < 8 else [0, 0, 1, 1, 1, 1] for n in range(10)}
    rows = [
        {
            "document_number": n,
            "events": [event(n, p) | {"sentence": s} for p, s in enumerate(each)],
        }
        for n, each in numbers.items()
    ]
    write_table(tmp_path / "dev.parquet", pa.Table.from_pylist(rows, SEQUENCE_TABLE))
    for settings, count, first in (
        (ClozeSettings(separate_sentences=False), 10, 0),
        (TINY.cloze, 8, 2),
    ):
        items = make_items(tmp_path / "dev.parquet", settings)
        assert len(items) == count and {seed.verb for seed, _ in items} == {f"v{first}"}
        assert {events[0].verb for _, each in items for events in each} == {f"v{first + 1}"}


def test_questions_read_back_as_they_were_stored(items, tmp_path):
    tasks = tasks_of(items, EXTRA, {}) | {
        "odd": as_inc([Choice((), [(), (items[0].seed,)])])["inc"]
    }
    write_questions(tmp_path / "dev.parquet", tasks)
    assert read_questions(tmp_path / "dev.parquet") == tasks
    assert tasks["roles"].about.startswith("Given one event")


def test_a_questions_key_is_its_content_in_any_order_of_the_distractors():
    a, b, c, d = ((Event(verb, "s", "o"),) for verb in "abcd")
    assert Choice(a, [b, c, d]).key == Choice(a, [b, d, c]).key
    others = Choice(a, [c, b, d]), Choice(b, [b, c, d]), Choice(a, [b, c]), Choice((), [b, c, d])
    assert len({each.key for each in (Choice(a, [b, c, d]), *others)}) == 5
