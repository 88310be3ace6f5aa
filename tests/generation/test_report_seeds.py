"""Which seeds the report's schemas start from."""

from contextlib import nullcontext
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
from report.made_up import run
from support import RELEASED, write_sequences

import eventlm
from eventlm.commands import examples
from eventlm.events import Event
from eventlm.generation import typical
from eventlm.project.params import Params
from eventlm.settings import validated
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


def test_an_unreadable_seed_is_refused_by_name():
    with pytest.raises(eventlm.UserError, match=r'evaluate\.seeds: "fire" should be short forms'):
        validated({"evaluate": {"seeds": ["storm hit coast", "fire"]}}, Params, "params.yaml")


def shown(seeds, monkeypatch, scripts, same_corpus=True):
    """The report's run of a stored model, in a project that has these scripts."""

    def recorded(corpus):
        return SimpleNamespace(
            stages={"ingest": {"outs": corpus}}, on_disk=lambda path: nullcontext(RELEASED / path)
        )

    monkeypatch.setattr(examples, "recorded_run", lambda: nullcontext(recorded(same_corpus)))
    monkeypatch.setattr(examples, "open_scripts", lambda: scripts)
    made = examples.Examples(recorded(True), Params(evaluate={"seeds": seeds}))
    return made.added_to(run("rnnlm"), recorded(True), "rnnlm", 2)


def test_a_report_shows_what_generate_gives_by_default(monkeypatch):
    seed, step = "police arrested man, judges released man", Event("denied", "man", "charges")
    scripts = SimpleNamespace(schema=lambda events, *_: [step] * (len(events) == 2))
    result = shown([seed, "crews reached fire"], monkeypatch, scripts)
    assert result.schemas == {seed: str(step), "crews reached fire": "nothing fits"}
    assert result.decoding == "attested"

    result = shown([seed], monkeypatch, scripts, same_corpus=False)
    expected = eventlm.load(RELEASED / "models/rnnlm").generate(seed, beam=2)
    assert (result.schemas, result.decoding) == ({seed: ", ".join(map(str, expected))}, "readable")


def test_with_no_seeds_typical_ones_are_shown(monkeypatch):
    assert len(shown([], monkeypatch, None).schemas) >= 3


def test_a_seed_that_uses_up_the_verbs_is_left_out(monkeypatch):
    verbs = eventlm.load(RELEASED / "models/rnnlm")._searcher.grammar.training_verbs
    long = ", ".join(f"police {verb} man" for verb in verbs)
    assert list(shown([long, "police arrested man"], monkeypatch, None).schemas) == [
        "police arrested man"
    ]
