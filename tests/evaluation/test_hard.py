import random
from collections import Counter

import numpy as np
import pytest

from eventlm.evaluation import hard
from eventlm.evaluation.accuracy import credits, padded
from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.questions import events_in
from eventlm.evaluation.tasks import inverse_cloze
from eventlm.events import Event
from eventlm.prepare.cloze import ClozeItem, read_items

TOPICS, WORDS = 12, 40
CENTRES, NOISE = (np.random.default_rng(0).normal(size=(n, 24)) for n in (TOPICS, TOPICS * WORDS))
VECTORS = {f"w{n}": CENTRES[n // WORDS] + 2 * noise for n, noise in enumerate(NOISE)}


def topical_items(count):
    rng = random.Random(0)

    def story():
        first = WORDS * rng.randrange(TOPICS)
        return tuple(Event(*(f"w{first + rng.randrange(WORDS)}" for _ in "vso")) for _ in range(6))

    stories = [story() for _ in range(count)]
    return [
        ClozeItem(events[0], [each[1:] for each in (events, *rng.sample(stories, 5))])
        for events in stories
    ]


def accuracy(name, choices, matcher):
    return 100 * credits(padded(BASELINES[name].score(matcher, choices))).mean()


def test_word_matching_wins_the_plain_items_and_earns_chance_on_the_hard_ones():
    items = topical_items(1000)
    plain, choices = inverse_cloze(items), hard.hard_choices(items, VECTORS)
    matcher = Matcher.counting(events_in(plain), VECTORS)
    assert accuracy("lexical", plain, matcher) > 60 and len(choices) > 500
    for name in ("lexical", "blind"):
        assert accuracy(name, choices, matcher) == pytest.approx(100 / 6, abs=3)


@pytest.mark.parametrize("pool", [2000, 450])
def test_each_continuation_is_one_items_answer_and_five_others_distractor(monkeypatch, pool):
    monkeypatch.setattr(hard, "POOL", pool)
    items = topical_items(900)
    choices = hard.hard_choices([*items, *items[:50]], VECTORS)
    true = {((seed,), candidates[0]) for seed, candidates in items}
    assert choices and all((prefix, c[0]) in true and len(set(c)) == 6 for prefix, c in choices)
    uses = Counter(events for _, candidates in choices for events in candidates)
    assert uses == {candidates[0]: 6 for _, candidates in choices}


@pytest.mark.parametrize("count", [1, 6])
def test_a_set_too_small_to_match_gives_no_items(count):
    assert hard.hard_choices(topical_items(10)[:count], VECTORS) == []


@pytest.mark.slow
def test_a_published_sets_repeats_give_its_answers_away_but_not_in_its_hard_form(third_party):
    items = read_items(third_party / "inc" / "inverse_cloze_test_2k.txt")
    plain, choices = inverse_cloze(items), hard.hard_choices(items, {})
    matcher = Matcher.counting(events_in(plain), {})
    assert accuracy("blind", plain, matcher) > 25
    for name in ("lexical", "blind"):
        assert accuracy(name, choices, matcher) == pytest.approx(100 / 6, abs=3)
