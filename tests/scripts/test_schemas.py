"""The decoding `attested`."""

import pandas as pd
import pytest
from support import RELEASED

import eventlm
from eventlm import Event
from eventlm.events import NULL
from eventlm.scripts.order.verbs import leaning_later, verbs_after


def schema(scripts, *seed, events=9, best=""):
    def score(story, choices):
        return [event.verb == best for event in choices]

    return list(map(str, scripts.schema([Event(*e.split()) for e in seed], events, score)))


def test_an_event_is_attested_by_its_documents(scripts):
    assert scripts.documents(Event("shipped", "dealer", "engine")) == 24
    assert scripts.documents(Event("shipped", "engine", "dealer")) == 0


def test_the_model_chooses_among_later_steps_which_keep_their_order(scripts):
    chosen = schema(scripts, "delivered farmer engine", events=2, best="shipped")
    assert chosen == ["mechanic repaired engine", "dealer shipped engine"]


def test_of_two_outcomes_it_takes_one(scripts):
    assert schema(scripts, "filed builder permit", best="rejected") == ["council rejected permit"]


@pytest.mark.parametrize("seed", ["shipped dealer engine", "kneaded baker dough", "<unk> man car"])
def test_nothing_fits_a_last_step_or_what_the_corpus_lacks(scripts, seed):
    assert schema(scripts, seed) == []


def test_the_seeds_participants_keep_their_roles_though_the_corpus_lacks_them(scripts):
    seed = "boarded maria plane", "landed maria plane"
    assert schema(scripts, *seed, events=1, best="promoted") == ["airline promoted maria"]


def test_particles_passives_and_places_come_out_whole(built):
    text = (
        "The cook turned on the oven on day {}. The cook put the pie in the oven. The cook turned "
        "off the oven. The pie was eaten. The cook sat down."
    )
    scripts = built({"text": text.format(n)} for n in range(12))
    assert schema(scripts, "turned cook oven on") == [
        "pie put in oven",
        "cook turned off oven",
        "pie eaten",
        "cook sat down",
    ]
    model = eventlm.load(RELEASED / "models" / "rnnlm")
    assert model.generate("The cook turned off the oven.", scripts=scripts) == [
        Event("eaten", "pie", NULL),
        Event("sat", "cook", NULL, "down"),
    ]


def news_schema(built, tail):
    """Only one report in five tells the later step, which is too few for an arrow."""
    news = (
        f"The judge convicted the thief. The thief had robbed the shop on day {n}. "
        + "The jury thanked the clerk. " * (n % 5 == 1)
        + (tail if n % 5 == 0 else "")
        for n in range(15)
    )
    return schema(built({"text": text} for text in news), "convicted judge thief")


def test_with_no_arrow_it_takes_what_leans_later_and_not_the_background(built):
    later = "The thief paid the fine after the judge convicted the thief."
    assert news_schema(built, later) == ["thief paid fine"]


def test_a_verb_comes_later_if_it_is_planned_and_earlier_if_it_was_going_on(built):
    text = (
        "The driver was texting a friend on day {}. The driver hit a pole. The driver will pay a "
        "fine. The mayor opened a park."
    )
    store = built({"text": text.format(n)} for n in range(3))._store
    verbs = "text", "hit", "pay", "open"
    assert verbs_after(store, "hit", verbs) == {"pay"}
    assert verbs_after(store, "text", verbs) == {"hit", "pay"}
    assert verbs_after(store, "open", verbs) == set()


def test_a_lean_needs_two_thirds_of_the_votes_and_more_than_chance_gives():
    counts = {"3-0": (3, 0), "2-0": (2, 0), "4-2": (4, 2), "7-2": (7, 2), "60-40": (60, 40)}
    votes = pd.concat(
        pd.Series([1] * a + [-1] * b + [0], [n] * (a + b + 1)) for n, (a, b) in counts.items()
    )
    assert leaning_later(votes) == {"3-0", "7-2"}
