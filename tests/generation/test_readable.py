"""The readable decoding, and that the papers' stays as it was released."""

import csv
import json
import sys
from itertools import combinations
from pathlib import Path

import pytest
import torch
from support import RELEASED, ROOT, SUBWORD_MODELS, documented_plugins, examples_of, new_model, run

import eventlm
from eventlm.events import NULL, Event
from eventlm.generation.readable import ReadableSearcher, repetition_cost
from eventlm.generation.search import Searcher, sampler
from eventlm.lexicon.inflections import can_head_a_clause, lemmas
from eventlm.models.base.word_model import WordDecoding
from eventlm.models.registry import MODELS
from eventlm.project.plugins import load_plugins

FAMILIES = [
    "win wins winning won",
    "shoot shot shoots",
    "leave left leaving",
    "buy bought buying",
    "vape vaped vaping",  # which the dictionary lacks
]
FAMILY_OF = {verb: family for family in FAMILIES for verb in family.split()}
SEED = [Event("won", "team", "race")]
# What commit 1406eb4 generated after "police arrested man"; it sampled with the random seed 3.
RECORDED = json.loads(Path(__file__).with_name("schemas_of_1406eb4.json").read_text())


def vocabulary_of(folder, verbs):
    pairs = [("team", "race"), ("fans", "tickets"), ("coach", "club")]
    return examples_of(folder, [[Event(verb, *pair) for pair in pairs] for verb in verbs])[1]


@pytest.fixture(scope="module")
def inflected(tmp_path_factory):
    return vocabulary_of(tmp_path_factory.mktemp("inflected"), FAMILY_OF)


@pytest.mark.parametrize(
    "family", [*FAMILIES, "be is was been", "lie lay lying", "blorry blorries", "blug blugged"]
)
def test_the_forms_of_a_verb_share_a_lemma(family):
    assert all(lemmas(one) & lemmas(other) for one, other in combinations(family.split(), 2))


@pytest.mark.parametrize("verbs", ["hoped hopped", "won wound", "planned planed", "sang signed"])
def test_verbs_that_look_alike_do_not(verbs):
    one, other = map(lemmas, verbs.split())
    assert not one & other


def test_participles_and_nouns_head_no_clause():
    words = "bring brought driving director drove".split()
    assert list(filter(can_head_a_clause, words)) == ["bring", "brought", "drove"]


def assert_each_verb_comes_once(model):
    readable = ReadableSearcher(Searcher(model))
    for schema in (
        readable.continued(SEED, 4, 2),
        readable.continued(SEED, 4, 2, sampler(5.0, 0)),
    ):
        assert sorted(FAMILY_OF[event.verb] for event in SEED + schema) == sorted(FAMILIES)
        assert all(len(set(event[:3])) == 3 for event in schema)
    with pytest.raises(eventlm.UserError, match="too few words for 5 events"):
        readable.continued(SEED, 5, 2)


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in SUBWORD_MODELS)) for n in MODELS]
)
def test_no_verb_comes_back_in_any_inflection(inflected, request, name):
    changes = {"stand_ins": None} if name == "vector_codes" else {}
    if name in SUBWORD_MODELS:
        changes = {"pretrained": request.getfixturevalue("small_gpt2")}
    assert_each_verb_comes_once(new_model(name, inflected, **changes))


def test_nor_from_a_plugins_model(inflected, tmp_path, monkeypatch):
    (tmp_path / "pipeline").mkdir()
    (tmp_path / "pipeline" / "plugins.py").write_text(documented_plugins())
    monkeypatch.chdir(tmp_path)
    load_plugins()
    assert_each_verb_comes_once(new_model("lstm", inflected))


@pytest.mark.parametrize("name", ["rnnlm", "pointer"])
def test_a_model_of_lemmas_with_no_objects_generates(tmp_path, name):
    events = [Event(verb, "team", NULL) for verb in ("win", "cheer", "rest")]
    model = new_model(name, examples_of(tmp_path, [events])[1])
    schema = ReadableSearcher(Searcher(model)).continued(
        [Event("won", "aardvarks", NULL)], 2, 2, torch.argmax
    )
    assert sorted(event.verb for event in schema) == ["cheer", "rest"]


def first_verb(folder, monkeypatch, after_seed, after_neutral, synonyms=()):
    """From a model with these probabilities for its verbs, and no other preference."""
    vocabulary = vocabulary_of(folder, [SEED[0].verb, *after_seed])
    model, ids = new_model("rnnlm", vocabulary, embedding_size=len(vocabulary)), vocabulary.ids
    for weight in model.parameters():
        weight.data.zero_()
    model.embedding.weight.data = torch.eye(len(vocabulary))
    for verb in synonyms:
        model.embedding.weight.data[ids[verb]] = model.embedding.weight.data[ids[SEED[0].verb]]

    def start_decoding(prefix):
        decoding = WordDecoding(model, model.initial_state(torch.zeros(1)))
        for verb, p in (after_neutral if prefix == [model.neutral_seed] else after_seed).items():
            decoding.log_probs[0, ids[verb]] = torch.tensor(p).log()
        return decoding

    def continuation_log_probs(batch):
        return start_decoding([model.neutral_seed]).log_probs[0, batch.target[..., 0, 0]]

    monkeypatch.setattr(model, "start_decoding", start_decoding)
    monkeypatch.setattr(model, "continuation_log_probs", continuation_log_probs)
    return ReadableSearcher(Searcher(model)).continued(SEED, 1, 2)[0].verb


def test_a_verb_that_fits_beats_a_common_one_and_an_implausible_one(tmp_path, monkeypatch):
    after_seed = {"said": 0.6, "celebrated": 0.3, "gloated": 1e-5}
    after_neutral = {"said": 0.6, "celebrated": 0.01, "gloated": 1e-8}
    assert first_verb(tmp_path, monkeypatch, after_seed, after_neutral) == "celebrated"


@pytest.mark.parametrize(("synonyms", "expected"), [((), "clinched"), (["clinched"], "celebrated")])
def test_a_synonym_of_an_earlier_verb_is_held_back(tmp_path, monkeypatch, synonyms, expected):
    after_seed = {"clinched": 0.6, "celebrated": 0.3, "said": 0.01, "slept": 0.01}
    neutral = dict.fromkeys(after_seed, 0.1)
    assert first_verb(tmp_path, monkeypatch, after_seed, neutral, synonyms) == expected


def test_an_alternative_for_a_step_costs_more_than_a_new_step():
    story = [Event("passed", "senate", "bill"), Event("cheered", "crowd", NULL)]

    def cost(*words):
        return repetition_cost(Event(*words), story)

    assert cost("rejected", "senate", "bills") > cost("signed", "president", "bill") > 0
    assert cost("investigated", "investigators", "leak") > 0
    assert cost("adjourned", "senate", NULL) == 0


def test_a_beam_too_wide_for_one_batch_finds_the_same(inflected):
    readable = ReadableSearcher(Searcher(new_model("rnnlm", inflected)))
    assert readable.continued(SEED, 1, 300) == readable.continued(SEED, 1, 20, torch.argmax)


@pytest.mark.parametrize("name", ["rnnlm", "haqae", "pointer"])
def test_seeds_searched_together_get_the_schemas_that_they_get_alone(name):
    searcher = eventlm.load(RELEASED / "models" / name)._searcher
    events = [
        Event("arrested", "police", "man"),
        Event("fought", "crews", "fire"),
        Event("opposed", "aardvarks", "plan"),
    ]
    seeds = [*([event] for event in events), *combinations(events, 2), events[1::-1]]
    alone = [searcher.beam_search(seed, 2, 3)[0].events for seed in seeds]
    assert searcher.best_of_each(seeds, 2, 3) == alone


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n == "gpt2")) for n in RECORDED]
)
@pytest.mark.slow
def test_the_papers_decoding_is_the_released_one_and_not_the_default(cli, name):
    def schema(*options):
        lines = cli("generate", RELEASED / "models" / name, "police arrested man", *options)
        return ", ".join(lines.splitlines())

    assert schema("--decoding", "papers") == RECORDED[name]["search"]
    assert schema() == schema("--decoding", "readable")
    sampling = "--sample", "--random-seed"
    assert schema("--decoding", "papers", *sampling, 3) == RECORDED[name]["sample"]
    assert RECORDED[name]["sample"] != schema(*sampling, 3) != schema(*sampling, 4)
    assert schema(*sampling, 3) == schema(*sampling, 3)


def test_another_decoding_is_refused():
    with pytest.raises(eventlm.UserError, match='"readable" or "papers"'):
        eventlm.load(RELEASED / "models/rnnlm").generate("police arrested man", decoding="best")


@pytest.mark.parametrize("decoding", ["readable", "papers"])
def test_a_rating_sheet_has_the_chosen_decodings_schemas(cli, tmp_path, decoding):
    folder, pairs = RELEASED / "models/rnnlm", tmp_path / "pairs.txt"
    pairs.write_text("police arrested man, judges released man, crews fought fire\n")
    cli("ratings", "export", folder, "--out", tmp_path, "--pairs", pairs, "--decoding", decoding)
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        text = " ".join(cell for row in csv.reader(sheet) for cell in row)
    seed = "police arrested man, judges released man"
    assert all(str(e) in text for e in eventlm.load(folder).generate(seed, decoding=decoding))


@pytest.mark.slow
def test_generating_does_not_import_spacy():
    code = (
        "import sys, eventlm, eventlm.stages.evaluate; model = eventlm.load(sys.argv[1]); "
        f"model.generate(eventlm.{SEED[0]!r}); print(*sys.modules)"
    )
    modules = run(ROOT, sys.executable, "-c", code, RELEASED / "models/rnnlm").stdout.split()
    assert "eventlm.generation.readable" in modules and "spacy" not in modules
