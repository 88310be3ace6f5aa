"""A guard against a broken method. The weights were fitted on this text, so it measures nothing."""

import json

from benchmarks.fit import typed
from benchmarks.labelled import records
from benchmarks.stories import SEEDS, Stories
from eventlm.scripts.documents.situations import situation_of
from eventlm.scripts.finding import Plan, find
from eventlm.scripts.weights import WEIGHTS


def test_the_script_of_a_bath_has_its_steps_roles_and_order(third_party, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stories = records(third_party / "inscript" / "stories.jsonl").values()
    kept = [s for n, s in enumerate(stories) if s["scenario"] == "bath" or n % 8 == 0]
    (tmp_path / "inscript").mkdir()
    (tmp_path / "inscript" / "stories.jsonl").write_text("\n".join(map(json.dumps, kept)))
    labelled = Stories(tmp_path)
    seed = typed(labelled.store, SEEDS["bath"])
    documents = situation_of(labelled.store, seed, WEIGHTS)
    scores = labelled.score("bath", find(labelled.store, Plan(documents, [seed])))
    assert (labelled.scenarios[documents] == "bath").mean() > 0.95
    assert scores["F1"] > 60 and scores["role recall"] >= 50
    assert scores["count recall"] > 40 and scores["count precision"] > 80
    assert scores["right"] > 0.85 * scores["pairs"] and scores["wrong"] <= 0.02 * scores["pairs"]
