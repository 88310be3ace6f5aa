import json
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from support import run

import eventlm
from eventlm.project.params import load_params
from eventlm.scripts import association, counting, finding, steps
from eventlm.scripts.relations import Relations
from eventlm.scripts.seeds import Seed
from eventlm.scripts.store import VOTES
from eventlm.stages import scripts as stage


@pytest.fixture
def scripts(storied, monkeypatch):
    monkeypatch.chdir(storied)
    return eventlm.open_scripts()


def steps_of(script):
    return {step["lemma"]: step for step in script["steps"]}


def order_of(script):
    lemmas = list(steps_of(script))
    return {(lemmas[edge["before"]], lemmas[edge["after"]]) for edge in script["order"]}


def test_tense_and_after_outweigh_the_order_of_the_text(scripts):
    script = scripts.around("pilot landed")
    assert order_of(script) == {("board", "land"), ("land", "promote"), ("land", "demote")}
    assert list(steps_of(script))[:2] == ["board", "land"]


def test_dates_outweigh_the_order_of_the_text(scripts):
    assert ("debut", "retire") in order_of(scripts.around("singer retired"))


@pytest.mark.parametrize(
    ("seed", "outcomes"),
    [("pilot landed", {"promote", "demote"}), ("builder filed permit", {"approve", "reject"})],
)
def test_alternatives_are_a_branch(scripts, seed, outcomes):
    script = scripts.around(seed)
    assert [{script["steps"][n]["lemma"] for n in g} for g in script["branches"]] == [outcomes]


def test_the_rarer_side_of_a_branch_is_added_to_a_full_script(scripts, monkeypatch):
    monkeypatch.setattr(steps, "MAX_STEPS", 2)
    assert set(steps_of(scripts.around("builder filed permit"))) == {"file", "approve", "reject"}


@pytest.mark.parametrize(("before", "after", "lead"), [(600, 400, 0), (700, 300, 700), (1, 0, 0)])
def test_an_order_needs_a_clear_majority_as_well_as_significance(before, after, lead):
    votes = dict.fromkeys(VOTES, 0) | {"told_before": before, "told_after": after}
    store = SimpleNamespace(rows=lambda *_: [{"slot": "a/x", "other": "b/x", **votes}])
    assert Relations(store, ["a/x", "b/x"]).lead(["a/x"], ["b/x"]) == lead


def test_steps_that_come_either_way_round_are_left_unordered(scripts):
    assert order_of(scripts.around("farmer delivered engine")) == {
        ("deliver", "repair"),
        *(("repair", step) for step in ("polish", "weigh")),
        *((step, "ship") for step in ("polish", "weigh")),
    }


def test_paraphrases_are_one_step_and_match_as_a_seed(scripts):
    step = steps_of(scripts.around("farmer delivered engine"))["repair"]
    assert (step["paraphrases"], step["documents"]) == (["mend"], 24)
    assert step["phrase"] == "mechanic repaired engine"
    assert scripts.around("mechanic mended engine")["documents"] == 24


def test_an_agent_is_put_in_the_active_past_however_the_text_has_it(scripts):
    phrases = {step["phrase"] for step in scripts.around("singer retired")["steps"]}
    assert "singer sang anthem" in phrases


def test_one_role_runs_through_the_steps(scripts):
    script = scripts.around("farmer delivered engine")
    assert script["roles"][0]["fillers"] == ["engine"]
    assert all({"text": "engine", "role": 0} in step["parts"] for step in script["steps"])


def test_boilerplate_and_one_much_told_story_make_no_step(scripts):
    script = scripts.around("someone landed")
    assert script["documents"] == 54 and not {"tweet", "juggle"} & set(steps_of(script))


def test_a_quote_is_its_documents_sentence_with_the_events_words_marked(scripts):
    texts = {
        row["id"]: row["text"]
        for row in map(json.loads, Path("stories.jsonl").read_text().splitlines())
    }
    for step in scripts.around("farmer delivered engine")["steps"]:
        assert len({quote["document"] for quote in step["evidence"]}) == 5
        for quote in step["evidence"]:
            assert texts[quote["document"]].split(". ")[quote["sentence"]] + "." == quote["text"]
            marked = {
                quote["text"][mark["start"] : mark["end"]]: mark["role"] for mark in quote["marks"]
            }
            assert marked["engine"] == 0 and any(word.startswith(step["lemma"]) for word in marked)


@pytest.mark.parametrize(
    "typed",
    [
        "The engine was delivered.",
        "delivered farmer engine _NULL_",
        "farmer deliver engine",
        "An old farmer delivers the big engine",
    ],
)
def test_a_seed_matches_by_lemma_however_it_is_put(scripts, typed):
    assert scripts.around(typed)["order"] == scripts.around("farmer delivered engine")["order"]


def test_thin_or_absent_evidence_is_said_and_never_filled_in(scripts):
    thin, absent = scripts.around("volcano erupted"), scripts.around("bakers kneaded dough")
    assert thin["note"].startswith("Only 3 documents hold") and set(steps_of(thin)) == {
        "erupt",
        "bury",
    }
    assert (absent["documents"], absent["steps"]) == (0, []) and "No document" in absent["note"]
    assert scripts.around("violence erupted")["documents"] == 0
    assert '"zebra"' in scripts.around("zebra delivered engine")["note"]


def test_an_object_narrows_its_subjects_event_if_enough_documents_have_it(scripts, monkeypatch):
    store, seed = scripts._store, Seed("land", {"subject": None, "object": "plane"})
    assert finding._sample(store, seed, "subject").documents == 54
    rare = Seed("land", {"subject": None, "object": "engine"})
    assert finding._sample(store, rare, "subject").documents == 54
    monkeypatch.setattr(finding, "THIN_DOCUMENTS", 0)
    assert finding._sample(store, rare, "subject").documents == 0


def test_a_sample_says_that_it_is_one(scripts, monkeypatch):
    monkeypatch.setattr(association, "MAX_CHAINS", 20)
    script = scripts.around("someone landed")
    assert script["documents"] == 54 and "counted in 20 of them" in script["note"]


def test_the_recurring_scripts_are_distinct(scripts):
    found = [set(steps_of(script)) for script in scripts.recurring()]
    assert [sum(step in each for each in found) for step in ("ship", "promote")] == [1, 1]


def test_an_event_is_attested_by_its_documents(scripts):
    assert scripts.documents(eventlm.Event("shipped", "dealer", "engine")) == 24
    assert scripts.documents(eventlm.Event("shipped", "engine", "dealer")) == 0


def test_the_command(scripts, cli, tmp_path):
    seed = "farmer delivered engine"
    assert json.loads(cli("scripts", seed, "--json")) == scripts.around(seed)
    assert json.loads(cli("scripts", "--json")) == scripts.recurring()
    text = cli("scripts", seed, "--svg", tmp_path / "a.svg")
    assert "2. mechanic repaired engine (24 documents; after 1; also mend)" in text
    assert "mechanic" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "Give its seed" in cli("scripts", "--svg", tmp_path / "b.svg", fails=True)
    assert "negated" in cli("scripts", "The farmer did not deliver the engine", fails=True)


def test_outside_a_project_it_says_what_to_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "dvc repro" in cli("scripts", fails=True)


def test_a_short_seed_needs_neither_spacy_nor_torch(storied):
    code = "import sys, eventlm; eventlm.open_scripts().around('pilot landed plane')"
    code += "; print(*sys.modules)"
    assert not {"spacy", "torch"} & set(run(storied, sys.executable, "-c", code).stdout.split())


def test_a_second_run_writes_the_same_bytes_in_batches_of_any_size(scripts, monkeypatch):
    def contents():
        return {file.name: file.read_bytes() for file in Path("data/scripts").iterdir()}

    before = contents()
    monkeypatch.setattr(counting, "CHAIN_BATCH", 50)
    stage.run(load_params(Path("params.yaml")))
    assert contents() == before
