import json
import random

import pytest
from support import RELEASED, made_up_sequences

from eventlm.errors import UserError
from eventlm.evaluation.benchmarks import BENCHMARKS
from eventlm.evaluation.questions import Choice
from eventlm.evaluation.task_files import read_task_file
from eventlm.events import NULL, Event, format_sequence
from eventlm.fetch.published import published_set
from eventlm.prepare.form import EventForm

MODEL = RELEASED / "models" / "rnnlm"
ITEM = {
    "id": "1",
    "context": ["Police arrested a man."],
    "choices": [["Roads closed.", "A storm hit the coast."], ["A jury convicted him."]],
    "answer": 1,
}
ARREST, CONVICTION = Event("arrested", "police", "man"), Event("convicted", "jury", "him")
STORM = Event("closed", "roads", NULL), Event("hit", "storm", "coast")


@pytest.fixture
def file_of(tmp_path):
    def write(*items):
        (tmp_path / "task.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in items))
        return tmp_path / "task.jsonl"

    return write


def choices_of(path, **form):
    return read_task_file(path, EventForm(**{"referents": False} | form), "en_core_web_sm").choices


def test_english_short_forms_and_tokens_give_the_same_events(file_of):
    typed = {"context": "police arrested man", "choices": ["roads closed, storm hit coast", ""]}
    typed["choices"][1] = ["convicted jury him _NULL_"]
    tokens = {"context": [format_sequence([ARREST])], "choices": [format_sequence(STORM), ""]}
    tokens["choices"][1], tokens["answer"], typed["answer"] = "convicted jury him null", 1.0, "1"
    expected = Choice((ARREST,), [(CONVICTION,), STORM])
    assert choices_of(file_of(ITEM, ITEM | typed, ITEM | tokens)) == [expected] * 3


def test_a_pronoun_finds_its_referent_in_the_context_if_the_model_was_trained_so(file_of):
    [choice] = choices_of(file_of(ITEM), referents=True)
    assert choice.candidates[0] == (CONVICTION._replace(object="man"),)


def test_a_sentence_that_ends_like_the_token_form_is_english(file_of):
    [choice] = choices_of(file_of(ITEM | {"context": ["they gave money up"]}))
    assert choice.prefix[0][:3] == ("gave", "they", "money")


def test_a_file_reads_the_same_however_it_was_saved(file_of):
    path = file_of(ITEM, ITEM)
    expected, text = choices_of(path), path.read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(text.replace("\n", " \r\n\r\n").rstrip().encode(encoding))
        assert choices_of(path) == expected


def test_an_item_that_gives_no_event_is_counted_and_earns_chance(cli, file_of):
    unreadable = ITEM | {
        "choices": [["Hello!"], ["Police charged the man."], ["He left town."], []]
    }
    partly = ITEM | {"context": ["Hello!", "A storm hit the coast."], "answer": 0}
    path = file_of(unreadable, partly)
    figures = json.loads(cli("evaluate", "overlap", path, "--json"))
    assert 'line 1: "Hello!" gives no event' in cli.captured.err
    assert figures == {"items": 2, "unreadable": 1, "chance": 37.5, "accuracy": 62.5}


@pytest.mark.parametrize("system", [MODEL, "overlap", "adjacent"])
def test_moving_the_answer_changes_no_accuracy(cli, file_of, system):
    texts = [format_sequence(events[:2]) for events in made_up_sequences(120)]

    def figures(seed):
        rng, items = random.Random(seed), []
        for start in range(0, len(texts), 6):
            context, *choices = texts[start : start + 3 + start % 4]
            moved = rng.sample(choices, len(choices))
            items.append({"context": context, "choices": moved, "answer": moved.index(choices[0])})
        return json.loads(cli("evaluate", system, file_of(*items), "--json"))

    assert figures(0) == figures(1) == figures(2)
    assert ("accuracy_pmi" in figures(0)) == (system == MODEL)


def test_a_cloze_file_written_as_a_task_scores_as_inc_does(cli, file_of):
    cloze = RELEASED / "data" / "evaluation" / "dev.txt"
    items = [
        {"context": seed, "choices": rest.split("<DIST>"), "answer": 0}
        for seed, _, rest in (line.partition("<TUP>") for line in cloze.read_text().splitlines())
    ]
    ours = json.loads(cli("evaluate", MODEL, file_of(*items), "--json"))
    theirs = json.loads(cli("inc", MODEL, cloze, "--json"))
    assert (ours["accuracy"], ours["accuracy_pmi"]) == (theirs["inc"], theirs["inc_pmi"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (json.dumps(ITEM | {"answer": 2}), "answer is 2, but it counts from 0"),
        (json.dumps(ITEM | {"answer": True}), "answer: .*number, not True"),
        (json.dumps(ITEM | {"choices": [["a b"]]}), "choices: .*at least 2"),
        (json.dumps(ITEM | {"context": ["a b"] * 1001}), "context: .*at most 1000"),
        (json.dumps(ITEM).replace("context", "prompt"), "context: missing"),
        (json.dumps([ITEM]), "one whole JSON object a line"),
        ("a b c _NULL_ <DIST> d e f in", "eventlm inc"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(file_of, line, message):
    path = file_of(ITEM)
    path.write_text(path.read_text() + line)
    with pytest.raises(UserError, match=f"(?s)task.jsonl, line 2.*{message}"):
        choices_of(path)


def test_narrative_cloze_files_become_events(tmp_path):
    lines = """man|accused of|theft;ship|in|port;no bars;HOLDOUT_SEP;;he|tried flee from|town
    NEG_SEP;we|left because of|rain;DOC_SEP;a|b|c;HOLDOUT_SEP;d|e|f;NEG_SEP;g|h|i"""
    (tmp_path / "items.txt").write_text(
        "\n".join(map(str.strip, lines.replace("\n", ";").split(";")))
    )
    first, unclosed = BENCHMARKS["cmcnc"](tmp_path / "items.txt", "en_core_web_sm", None).choices
    assert first.prefix == (
        Event("accused", "man", "theft", "of"),
        Event("is", "ship", "port", "in"),
    )
    assert first.candidates == [
        (Event("flee", "he", "town", "from"),),
        (Event("left", "we", "rain", "of"),),
    ]
    assert unclosed.candidates == [(Event("e", "d", "f"),), (Event("h", "g", "i"),)]


def test_proscript_gives_one_ordered_pair_of_each_script_in_one_half(file_of):
    steps = ["Eat the cake.", "buy the flour", "bake the cake", "find the shop", "have a party"]
    script = {
        "events": dict(zip("01234", steps, strict=True)),
        "gold_edges_for_prediction": ["3->1", "2->0", "1->2", "0->4"],
    }
    path = file_of(*(script | {"scenario": f"goal {n}"} for n in range(30)))
    halves = [
        BENCHMARKS[name](path, "en_core_web_sm", None).choices
        for name in ("proscript", "proscript_dev")
    ]
    assert all(halves) and sum(map(len, halves)) == 30
    for prefix, (true, reverse) in halves[0] + halves[1]:
        assert not prefix and reverse == true[::-1] and true[0].subject == "they"
        assert " ".join(event.verb for event in true) in ("buy bake", "bake eat", "buy eat")


@pytest.mark.parametrize(("name", "items"), [("cmcnc", 251), ("cmcnc_dev", 71), ("mcnc", 4001)])
def test_the_published_files_are_verified_and_read_whole(third_party, monkeypatch, name, items):
    monkeypatch.setenv("EVENTLM_MIRROR", str(third_party / "benchmarks"))
    choices = BENCHMARKS[name](published_set(name), "en_core_web_sm", None).choices
    assert len(choices) == items
    assert all(c.is_readable and c.prefix and len(c.candidates) >= 5 for c in choices)
