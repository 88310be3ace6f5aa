import json
import random
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support import run

import eventlm
from eventlm.project.params import load_params
from eventlm.scripts.index import events, store
from eventlm.scripts.order.arrows import arrows_of
from eventlm.scripts.steps import mentions
from eventlm.stages import embed
from eventlm.stages import scripts as stage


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


@pytest.mark.parametrize(("before", "after", "arrows"), [(600, 400, 0), (700, 300, 1), (1, 0, 0)])
def test_an_order_needs_a_clear_majority_as_well_as_significance(before, after, arrows):
    votes = pd.DataFrame([(0, 1)] * before + [(1, 0)] * after, columns=["before", "after"])
    votes["document"] = votes.index
    assert arrows_of(votes, pd.Series(1.0, votes.index), 2, []) == [(0, 1)] * arrows


def test_votes_at_random_seldom_make_an_arrow():
    rng, pairs, with_arrows = random.Random(0), list(combinations(range(15), 2)), 0
    for _ in range(20):
        rows = [(n, *rng.sample(pair, 2)) for pair in pairs for n in range(8)]
        votes = pd.DataFrame(rows, columns=["document", "before", "after"])
        with_arrows += bool(arrows_of(votes, pd.Series(1.0, range(8)), 15, []))
    assert with_arrows <= 1


def test_steps_that_come_either_way_round_are_left_unordered(scripts):
    assert order_of(scripts.around("farmer delivered engine")) == {
        ("deliver", "repair"),
        *(("repair", step) for step in ("polish", "weigh")),
        *((step, "ship") for step in ("polish", "weigh")),
    }


def test_paraphrases_are_one_step(scripts):
    step = steps_of(scripts.around("farmer delivered engine"))["repair"]
    assert (step["paraphrases"], step["documents"]) == (["mend"], 24)
    assert step["phrase"] == "mechanic repaired engine"


def test_a_step_has_the_voice_of_its_evidence(scripts):
    assert steps_of(scripts.around("singer retired"))["sing"]["phrase"] == "anthem was sung"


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
        "A farmer delivers the engines!",
    ],
)
def test_a_seed_matches_by_lemma_however_it_is_put(scripts, typed):
    assert scripts.around(typed)["order"] == scripts.around("farmer delivered engine")["order"]


def test_thin_or_absent_evidence_is_said_and_never_filled_in(scripts):
    thin, absent = scripts.around("volcano erupted"), scripts.around("bakers kneaded dough")
    assert thin["note"].startswith("Only 3 documents hold") and [*steps_of(thin)] == [
        "erupt",
        "bury",
    ]
    assert (absent["documents"], absent["steps"]) == (0, []) and "No document" in absent["note"]
    assert scripts.around("violence erupted")["documents"] == 0
    near = scripts.around("zebra delivered engine")
    assert near["documents"] == 0 and '"someone delivered engine" (24)' in near["note"]
    assert scripts.around(near["nearest"][0]["id"])["documents"] == 24


def test_steps_learned_from_a_sample_are_counted_in_every_document(scripts, monkeypatch):
    monkeypatch.setattr(mentions, "SAMPLE", 60)
    assert steps_of(scripts.around("farmer delivered engine"))["ship"]["documents"] == 24


@pytest.mark.parametrize(
    ("seed", "documents"),
    [
        ("candidate won election", 6),
        ("musher won race", 12),
        ("candidate won race", 0),
        ("police arrested man", 12),
        ("woman arrested man", 2),
        ("A young man was arrested.", 2),
        ("A man was arrested by the police", 12),
        ("man arrested", 14),
        ("earthquake buried village", 0),
        ("I took a bath.", 12),
        ("we took a bath", 0),
        ("man stole car", 0),  # it is only alleged
        ("takeovers", 6),
        ("bombing", 6),
    ],
)
def test_every_word_of_a_seed_narrows_it(scripts, seed, documents):
    assert scripts.around(seed)["documents"] == documents


def test_a_verbs_senses_stay_apart(scripts):
    assert [*steps_of(scripts.around("candidate won election"))] == ["print", "win"]


def test_allegations_blame_and_inflections(scripts):
    script = scripts.around("police arrested man")
    phrases = [step["phrase"] for step in script["steps"]]
    assert {"man allegedly stole car", "man lied about contacts"} <= set(phrases)
    assert ("miss", "fine") in order_of(script)
    assert {("steal", "accuse")} <= order_of(script)


def test_a_verb_whose_object_is_denied_did_not_happen(built):
    text = (
        "The clerk pleaded not guilty to murder on day {}. The team won no medals at the games. "
        "The envoy visited Paris, not Rome, with the mayor."
    )
    scripts = built({"text": text.format(n)} for n in range(3))
    seeds = "clerk pleaded", "team won", "envoy visited Paris"
    assert [scripts.around(seed)["documents"] for seed in seeds] == [0, 0, 3]


def test_a_weekday_is_no_year(built):
    text = "Voters elected the mayor on Tuesday, day {}. The mayor had opened a shop in 2029."
    script = built({"text": text.format(n)} for n in range(12)).around("voters elected mayor")
    assert order_of(script) == {("open", "elect")}


def test_a_hero_with_only_a_name_and_a_verb_whose_past_is_its_base(built):
    text = "Nora entered the cafe. Nora read the menu. Nora ordered {} cakes. Nora paid the bill."
    scripts = built({"text": text.format(n + 2)} for n in range(40))
    assert scripts.around("someone read menu")["documents"] == 40
    [script] = scripts.recurring()
    assert [*steps_of(script)] == ["enter", "read", "order", "pay"]


def test_an_id_reopens_its_script(scripts):
    for script in scripts.recurring():
        assert scripts.around(script["id"]) == script


NOUNS = "pilot plane engine farmer man police permit singer someone I bath volcano Hexley".split()
VERBS = "landed delivered arrested repaired filed retired took won promoted erupted".split()


@settings(
    max_examples=12,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.tuples(*(st.sampled_from(["", *words]) for words in (NOUNS, VERBS, NOUNS))).filter(
        lambda words: words[1]
    )
)
def test_every_count_is_of_its_own_evidence(scripts, words):
    for script in (
        scripts.around(" ".join(words), quotes="all"),
        scripts.around(words[1], quotes="all"),
    ):
        held = [{quote["document"] for quote in step["evidence"]} for step in script["steps"]]
        assert [step["documents"] for step in script["steps"]] == list(map(len, held))
        assert len({step["name"] for step in script["steps"]}) == len(held)
        assert len(set().union(*held)) <= script["situation_documents"]
        for step in script["steps"]:
            assert not step["is_seed"] or step["documents"] >= script["documents"]
            assert step["mentions"] == len(step["evidence"])
            for part in step["parts"]:
                if part["role"] is not None and part["text"] not in ("someone", "something"):
                    told = [part["text"].lower() in q["text"].lower() for q in step["evidence"]]
                    name = script["roles"][part["role"]]["name"]
                    assert 2 * sum(told) > len(told) or part["text"] == name
        for edge in script["order"]:
            sides = [[q["document"] for q in edge[key]] for key in ("evidence", "evidence_against")]
            assert [edge["documents"], edge["against"]] == [len(set(side)) for side in sides]
            assert edge["documents"] > edge["against"] and not set(sides[0]) & set(sides[1])
            assert {*sides[0], *sides[1]} <= held[edge["before"]] & held[edge["after"]]


def test_the_recurring_scripts_are_distinct(scripts):
    found = [set(steps_of(script)) for script in scripts.recurring()]
    assert [sum(step in each for each in found) for step in ("ship", "promote")] == [1, 1]


def test_the_command(scripts, cli, tmp_path):
    seed = "farmer delivered engine"
    assert json.loads(cli("scripts", seed, "--json")) == scripts.around(seed)
    assert json.loads(cli("scripts", "--json")) == scripts.recurring()
    text = cli("scripts", seed, "--svg", tmp_path / "a.svg")
    assert "2. mechanic repaired engine (100%, 24 documents; after 1; also written as mend)" in text
    assert "1 before 2: 24 documents for, 0 against\n   for, by the order of telling" in text
    assert (
        len(json.loads(cli("scripts", seed, "--json", "--quotes", "all"))["steps"][0]["evidence"])
        == 24
    )
    assert "delivered engine > repaired engine" in cli("scripts") and "no kind" in cli("scripts")
    assert "takes a count" in cli("scripts", "--quotes", "some", fails=True)
    assert "mechanic" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "Give its seed" in cli("scripts", "--svg", tmp_path / "b.svg", fails=True)
    assert "negated" in cli("scripts", "The farmer did not deliver the engine", fails=True)


def test_outside_a_project_it_says_what_to_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "dvc repro" in cli("scripts", fails=True)


def test_a_seed_needs_neither_spacy_nor_torch(storied):
    code = "import sys, eventlm; eventlm.open_scripts().around('The old pilot has landed a plane.')"
    code += "; print(*sys.modules)"
    assert not {"spacy", "torch"} & set(run(storied, sys.executable, "-c", code).stdout.split())


@pytest.mark.slow
def test_batches_of_any_size_give_the_same_scripts(scripts, monkeypatch):
    def answers(opened):
        seeds = "farmer delivered engine", "pilot landed", "police arrested man", "bombing"
        found = map(opened.around, seeds)
        return [({s["phrase"]: s["documents"] for s in f["steps"]}, order_of(f)) for f in found]

    before = answers(scripts)
    monkeypatch.setattr(events, "CHUNK_ROWS", 200)
    monkeypatch.setattr(store, "BATCH_EVENTS", 17)
    embed.run(load_params(Path("params.yaml")))
    stage.run(load_params(Path("params.yaml")))
    assert answers(eventlm.open_scripts()) == before


def among_others(*texts, aside=""):
    others = (f"The baker kneaded {n} loaves. The baker sold bread.{aside}" for n in range(100))
    return ({"text": text} for text in (*texts, *others))


@pytest.mark.slow
def test_an_imperative_is_a_step_of_instructions_but_not_of_news(built):
    news = (
        f"Some {n} students marched. The police dispersed the students. The mayor closed the "
        "square. The guards locked the gates. The drivers blocked the road. The shops sold "
        "water. The crowd waved flags.\n\nClick the link."
        for n in range(2, 22)
    )
    recipes = (f"Chop {n} onions. Melt the butter. Stir the sauce." for n in range(2, 22))
    scripts = built(among_others(*news, *recipes, aside="\n\nClick the link."))
    marching = set(steps_of(scripts.around("students marched")))
    assert "disperse" in marching and "click" not in marching
    assert set(steps_of(scripts.around("chop onions"))) == {"chop", "melt", "stir"}


@pytest.mark.slow
def test_one_story_told_many_times_proves_no_difference_between_groups(built):
    def differences(hero):
        rows = [
            {
                "text": f"{hero(n)} sailed {n} miles. {hero(n)} met the press. "
                + f"{hero(n)} mended the mast." * (n % 2 or n % 8 == 0),
                "paper": "AB"[n % 2],
            }
            for n in range(2, 62)
        ]
        script = built([*rows, *among_others()]).around("someone sailed", by="paper")
        return {each["differs"] for step in script["by"]["steps"] for each in step}

    assert differences(lambda n: "The sailor") == {None, "higher", "lower"}
    assert differences(lambda n: "Captain Hexley of Ashford") == {None}


def test_a_listed_scripts_number_opens_it(scripts, cli):
    assert json.loads(cli("scripts", "2", "--json")) == scripts.recurring()[1]


def counts_of(script):
    def cited(quotes):
        return sorted((quote["document"], quote["sentence"]) for quote in quotes)

    steps = [(step["name"], step["phrase"], cited(step["evidence"])) for step in script["steps"]]
    order = [(e["before"], e["after"], e["documents"], e["against"]) for e in script["order"]]
    return script["id"], script["situation_documents"], steps, order, script["roles"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_the_order_of_the_corpus_changes_nothing(scripts, built, seed):
    rows = list(map(json.loads, Path("stories.jsonl").read_text().splitlines()))
    random.Random(seed).shuffle(rows)
    shuffled = built(rows)
    assert [*map(counts_of, shuffled.recurring())] == [*map(counts_of, scripts.recurring())]
    for text in ("someone landed", "engine"):
        ours, theirs = (each.around(text, quotes="all") for each in (scripts, shuffled))
        assert counts_of(ours) == counts_of(theirs)


@pytest.fixture(scope="module")
def faults(scripts_in, tmp_path_factory):
    """One corpus for the cases below, each of which has its own subject."""
    wire = "The senator resigned from the committee after a long and bitter public quarrel."
    texts = {
        "thief": "Police arrested the thief. The judge fined the thief.",
        "recipe": "Melt the butter. Add the flour. Whisk the milk.",
        "choir": "The singer joined the choir. The singer retired in 1975.",
        "pit": "The pit collapsed. Employee #1 was killed. Employee #2 was hospitalized.",
        "plane": "The glider stalled. The glider was registered to a club. The glider hit a tree.",
        "wire": f"{wire} The governor appointed a successor.",
    }
    rows = [
        {"id": f"{name}{n}", "text": text, "paper": "AB"[n % 2]}
        for name, text in texts.items()
        for n in range(40)
    ]
    rows += [
        {"id": f"mast{n}", "text": f"The rigger {verb} the mast. The rigger dropped {n} bolts."}
        for n, verb in enumerate(["ascended", "descended"] * 10, 2)
    ]
    return scripts_in(tmp_path_factory.mktemp("faults"), rows)


def test_identical_reports_each_count_and_are_listed_in_their_own_words(faults):
    listed = {each["title"]: each["situation_documents"] for each in faults.recurring()}
    assert 40 in (listed.get("police arrested thief"), listed.get("judge fined thief"))
    assert sum(listed.values()) == faults.size() == 260


def test_a_sentence_that_two_papers_carry_counts_in_both(faults):
    by = faults.around("senator resigned", by="paper")["by"]
    assert [[cell["documents"] for cell in step] for step in by["steps"]] == [[20, 20]] * 2


def test_orders_are_steps_in_english(faults):
    phrases = [step["phrase"] for step in faults.around("melt butter")["steps"]]
    assert phrases == ["melt butter", "add flour", "whisk milk"]


def test_one_year_orders_nothing(faults):
    assert order_of(faults.around("singer retired")) == {("join", "retire")}


def test_what_befalls_two_people_has_no_order(faults):
    assert order_of(faults.around("pit collapsed")) == {
        ("collapse", "kill"),
        ("collapse", "hospitalize"),
    }


def test_a_standing_fact_is_no_step(faults):
    assert [*steps_of(faults.around("glider stalled"))] == ["stall", "hit"]


def test_opposites_are_two_steps(faults):
    steps = steps_of(faults.around("rigger dropped bolts"))
    assert [steps[verb]["documents"] for verb in ("ascend", "descend")] == [10, 10]


def test_a_corpus_of_one_subject_is_one_kind_with_a_script(built):
    text = "An outage hit {} servers. The monitor paged the engineer. The engineer {} the router."
    rows = ({"text": text.format(n, ["restarted", "rebooted"][n % 2])} for n in range(2, 32))
    scripts = built(rows)
    assert [step["documents"] for step in scripts.around("outage")["steps"]] == [30] * 3
    assert [each["situation_documents"] for each in scripts.recurring()] == [30]


def test_an_example_is_an_event_though_its_words_are_also_a_noun_phrase(built, tmp_path):
    text = "The skier fell {} times. The doctor treated a fractured skull."
    scripts = built({"text": text.format(n)} for n in range(2, 6))
    (file := tmp_path / "a.yaml").write_text("steps: {hurt: [he fractured his skull]}")
    assert scripts.around(file)["steps"][0]["lemma"] == "fracture"
    assert scripts.around("fractured skull")["documents"] == 4
    assert scripts.around("skier fractured skull")["documents"] == 0
