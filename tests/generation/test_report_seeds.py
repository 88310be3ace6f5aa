"""Which seeds the report's schemas start from."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import RELEASED, set_params, write_sequences

import eventlm
from eventlm.evaluation.schemas import example_schemas
from eventlm.events import Event
from eventlm.generation import typical
from eventlm.project.params import load_params
from eventlm.stages import evaluate, tasks
from eventlm.typed.short_forms import parse_events


def seeds_of(folder, documents, most):
    path = write_sequences(folder / "train.parquet", list(map(parse_events, documents)))
    return list(map(str, typical.typical_seeds(path, most)))


def test_seeds_are_common_and_unlike_each_other(tmp_path):
    documents = [
        *["police arrested man"] * 5,
        *["officers arrested man", "agents arrested man", "police arrests men"] * 2,
        *["storm hit coast", "storm hit coast", "waves hit coast"],
        "cat chased mouse",
    ]
    assert seeds_of(tmp_path, documents, 2) == ["police arrested man", "storm hit coast"]


def test_boilerplate_pronouns_and_one_documents_refrain_come_last(tmp_path):
    documents = [
        *["readers click link", "he made it", "she made it"] * 9,
        ", ".join(["bells rang alarm", "clocks rang alarm"] * 9),
        *["storm hit coast", "storm hit coast", "waves hit coast"],
    ]
    seeds = seeds_of(tmp_path, documents, 12)
    assert (seeds[0], seeds[-1], len(seeds)) == ("storm hit coast", "he made it", 4)


def test_a_large_table_is_sampled_from_all_over(tmp_path, monkeypatch):
    monkeypatch.setattr(typical, "SAMPLED_SEQUENCES", 4)
    monkeypatch.setattr(typical, "SAMPLED_ROW_GROUPS", 2)
    sequences = [[Event(f"v{n}", f"s{n}", f"o{n}")] for n in range(40)]
    path = write_sequences(tmp_path / "train.parquet", sequences)
    pq.write_table(pq.read_table(path), path, row_group_size=10)
    assert [seed.verb for seed in typical.typical_seeds(path)] == ["v0", "v1", "v20", "v21"]


def test_a_seed_that_uses_up_the_verbs_is_left_out():
    searcher = eventlm.load(RELEASED / "models/rnnlm")._searcher
    long = [Event(verb, "police", "man") for verb in searcher.grammar.training_verbs]
    assert list(example_schemas(searcher, {"long": long, "short": long[:1]}, 2)) == ["short"]


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "old"))

    def run(name, seeds):
        set_params(Path(), {"evaluate.beam": 2, "evaluate.seeds": seeds})
        tasks.run(params := load_params(Path("params.yaml")))
        evaluate.run(params, name)
        files = f"data/predictions/{name}.json", f"metrics/schemas/{name}.json"
        return [json.loads(Path(file).read_text()) for file in files]

    return run


@pytest.mark.slow
def test_the_stage_shows_readable_schemas_and_its_measures_ignore_the_seeds(stage):
    seed = "police arrested man, judges released man"
    (own, measures), (typed, same_measures) = stage("rnnlm", []), stage("rnnlm", [seed])
    expected = eventlm.load("models/rnnlm").generate(seed, beam=2)
    assert typed == {seed: ", ".join(map(str, expected))}
    assert measures == same_measures and len(measures) == 4
    assert len(own) >= 3 and list(own) == list(stage("pointer", [])[0])


def test_an_unreadable_seed_is_refused_by_name(stage):
    with pytest.raises(eventlm.UserError, match=r'evaluate\.seeds: "fire" should be short forms'):
        stage("rnnlm", ["storm hit coast", "fire"])
