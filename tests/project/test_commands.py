"""The commands and the API, on the tiny project's trained models."""

import json
import math
import re
from pathlib import Path

import pytest
from support import ROOT

import eventlm
from eventlm.evaluation.cloze import continuation_scores
from eventlm.events import format_sequence
from eventlm.prepare.sequences import read_events

SEED = "police arrested man"


@pytest.fixture(autouse=True)
def in_project(reproduced, monkeypatch):
    monkeypatch.chdir(reproduced)


def test_generate_prints_phrases_or_json(cli):
    arguments = "generate", "models/haqae", SEED, "crews reached fire", "--decoding", "readable"
    events = [eventlm.Event(**row) for row in json.loads(cli(*arguments, "--json"))]
    assert len(events) == 3 and cli(*arguments).splitlines() == list(map(str, events))


def test_generate_invents_nothing_by_default(cli):
    """The tiny corpus's only order is that an event with a place ends its sentence."""
    schema = json.loads(cli("generate", "models/haqae", SEED, "--json"))
    assert all(event["preposition"] == "in" for event in schema)
    assert "in no document" not in cli.captured.err
    assert json.loads(cli("generate", "models/haqae", "bakers kneaded dough", "--json")) == []
    assert "The corpus attests no event" in cli.captured.err


def test_an_event_with_no_object_has_no_comparable_score(cli):
    assert not json.loads(cli("score", "models/rnnlm", "police arrested", "--json"))["comparable"]


def test_a_file_of_seeds_and_repeatable_sampling(cli, tmp_path):
    (tmp_path / "seeds.txt").write_text(f"{SEED}\n{SEED}, crews reached fire\n")
    arguments = "generate", "models/rnnlm", "--file", tmp_path / "seeds.txt", "--sample", "--json"
    one, same, other = (cli(*arguments, "--random-seed", seed) for seed in (1, 1, 7))
    assert len(one.splitlines()) == 2 and one == same != other


def test_unknown_seed_words_are_named():
    with pytest.warns(UserWarning, match="<unk>: aardvarks$"):
        eventlm.load("models/haqae").generate("aardvarks arrested man")


def test_predictions_carry_the_models_own_probabilities(cli):
    rows = json.loads(cli("predict", "models/rnnlm", SEED, "--top", 4, "--json"))
    probabilities = [row.pop("probability") for row in rows]
    seed, candidates = (
        eventlm.Event("arrested", "police", "man"),
        [[eventlm.Event(**r)] for r in rows],
    )
    forced = continuation_scores(eventlm.load("models/rnnlm")._network, [[seed]], [candidates])
    assert probabilities == pytest.approx([math.exp(score) for score in forced[0]], rel=1e-3)
    assert len(rows) == 4 and probabilities == sorted(probabilities, reverse=True)


def test_score(cli):
    figures = json.loads(cli("score", "models/haqae", SEED, SEED, "--json"))
    assert figures["tokens"] == 9
    assert figures["log_probability"] == round(eventlm.load("models/haqae").score([SEED] * 2), 4)


def test_latents_change_one_code_and_find_sequences_that_share_one(cli):
    model = eventlm.load("models/haqae")
    [[given]] = read_events(Path("data/sequences/train.parquet"), limit=1)
    typed = format_sequence(given)
    train = json.loads(cli("latents", "models/haqae", typed, "--set=1=5", "--sharing=0", "--json"))
    codes = model.codes(given)
    assert [each["codes"] for each in train["decoded"]] == [codes, [codes[0], 5, codes[2]]]
    sharing = [[eventlm.Event(**event) for event in each["events"]] for each in train["sharing"]]
    assert {model.codes(events)[0] for events in sharing} == {codes[0]}


def test_inc_agrees_with_the_pipeline(cli, reproduced):
    figures = json.loads(cli("inc", "models/haqae", "data/evaluation/dev.txt", "--json"))
    dev = json.loads((reproduced / "metrics" / "haqae.json").read_text())["dev"]
    assert figures == {"items": 30, "inc": dev["inc"], "inc_pmi": dev["inc_pmi"]}


def test_a_rating_study_is_never_overwritten(cli, tmp_path):
    (tmp_path / "pairs.txt").write_text(f"{SEED}, judges charged man, judges released man\n")
    export = "ratings", "export", "models/rnnlm", "--decoding", "readable"
    export += "--pairs", tmp_path / "pairs.txt", "--out", tmp_path
    cli(*export)
    assert len(json.loads((tmp_path / "key.json").read_text())) == 2 * (3 * 3 + 1) + 1
    assert "already holds" in cli(*export, fails=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("generate", "models/none", SEED), "not a model folder"),
        (("generate", "models/haqae"), "Give either"),
        (("generate", "models/haqae", SEED, "--events", 0), "events must be"),
        (("latents", "models/rnnlm", SEED), "no discrete latents"),
        (("latents", "models/haqae", SEED, "--set", "0=999"), "codes 0 to 7"),
        (("inc", "overlap", "absent.txt"), "absent.txt is not a file"),
        (("init", "."), "not an empty folder"),
    ],
)
def test_a_mistake_gets_a_message(cli, arguments, message):
    assert message in cli(*arguments, fails=True)


@pytest.mark.filterwarnings("ignore:not in the model's vocabulary")
def test_the_examples_in_the_api_docs_run():
    page = "".join((ROOT / "docs" / name).read_text() for name in ("models.md", "scripts.md"))
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code, {})
    assert all(name in page for name in eventlm.__all__) and "assert" in code


def test_generate_says_how_many_documents_attest_each_step(cli):
    events = json.loads(cli("generate", "models/rnnlm", SEED, "--json", "--decoding", "readable"))
    texts = [json.loads(line)["text"] for line in Path("news.jsonl").read_text().splitlines()]
    steps = re.findall(r"step: (.+)  \(in (\w+) documents?\)", cli.captured.err)
    assert [phrase for phrase, _ in steps] == [str(eventlm.Event(**row)) for row in events]
    for row, (_, count) in zip(events, steps, strict=True):
        possible = sum(all(word in text for word in row.values() if word) for text in texts)
        assert int(count.replace("no", "0")) <= possible
