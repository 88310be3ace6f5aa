import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eventlm.project import lock, paths, runs


def credits(values, keys=None, model="rnnlm", rule="inc"):
    keys = keys or [f"item {n}" for n in range(len(values))]
    return pd.DataFrame({"model": model, "set": "dev", "rule": rule, "key": keys, "credit": values})


@pytest.fixture
def compare(cli, monkeypatch):
    def call(*tables, steps=(9, 9, 9), unknown=(5, 5, 5)):
        names = ["old", "new", "third"][: len(tables)]

        def figures_of(run):
            n = names.index(run)
            metrics = {"test": {"perplexity": 70.0 + 2 * n, "oov_rate": unknown[n]}}
            return dict.fromkeys(tables[n]["model"], runs.Figures(steps[n], metrics))

        monkeypatch.setattr(paths, "enter_project", lambda: None)
        monkeypatch.setattr(lock, "recorded_run", nullcontext)
        monkeypatch.setattr(runs, "credits_of", dict(zip(names, tables, strict=True)).get)
        monkeypatch.setattr(runs, "figures_of", figures_of)
        return json.loads(cli("compare", *names, "--json")), cli("compare", *names)

    return call


def test_a_gap_has_the_paired_t_interval_and_is_said_in_words(compare):
    before, after = np.random.default_rng(0).binomial(1, [[0.3], [0.6]], (2, 400)).astype(float)
    same = credits(before, rule="roles")
    result, text = compare(*(pd.concat([credits(each), same]) for each in (before, after)))
    inc, roles = result["gaps"]
    expected = stats.ttest_rel(100 * after, 100 * before).confidence_interval()
    assert (inc["low"], inc["high"]) == pytest.approx(expected)
    assert inc["beyond_noise"] and not roles["beyond_noise"] and roles["difference"] == 0
    assert f"better in new than in old at inc on dev, by {inc['difference']:.1f} points" in text
    assert "the other 1 of 2" in text and "luck of training" in text and "differ" not in text


def test_items_pair_by_content_and_not_by_number(compare):
    old, new = credits([1, 0, 0, 1], list("abbc")), credits([0, 0, 0, 1, 1], list("xbbya"))
    result, text = compare(old, new)
    [gap] = result["gaps"]
    assert (gap["items"], gap["only_a"], gap["only_b"], gap["difference"]) == (3, 1, 2, 0)
    assert "items differ for inc on dev: old has 4 and new has 5, and only the 3 in both" in text


def test_runs_with_no_item_in_common_are_not_compared(compare):
    result, text = compare(credits([1, 0], ["a", "b"]), credits([1, 1], ["c", "d"]))
    assert result["gaps"] == [] and "no item in common" in text


def test_what_only_one_run_has_is_named(compare):
    old = pd.concat([credits([1, 0]), credits([1, 0], model="haqae")])
    result, text = compare(old, pd.concat([credits([1, 1]), credits([1, 1], rule="hard_pmi")]))
    assert len(result["gaps"]) == 1
    assert "Only old has haqae" in text and "Only new has hard on dev" in text


def test_runs_of_different_models_are_compared_with_each_other(compare):
    result, _ = compare(credits([1, 0]), credits([1, 1], model="lstm"))
    assert [(gap["model"], gap["difference"]) for gap in result["gaps"]] == [("rnnlm -> lstm", 50)]


def test_runs_of_different_lengths_are_said_to_be(compare):
    _, text = compare(credits([1, 0]), credits([1, 1]), steps=(777, 2200))
    assert "rnnlm took 777 training steps in old and 2,200 in new" in text


def test_several_runs_are_compared_with_the_first_under_one_correction(compare):
    tables = [credits([1.0] * right + [0.0] * (40 - right)) for right in (10, 30, 12)]
    result, text = compare(*tables, unknown=(5, 5, 9))
    new, third = result["gaps"]
    assert [(g["run"], g["difference"]) for g in (new, third)] == [("new", 50), ("third", 5)]
    assert new["p_holm"] == pytest.approx(2 * new["p"], abs=2e-6) and not third["beyond_noise"]
    found = [(p["run"], p["difference"], p["comparable"]) for p in result["perplexities"]]
    assert found == [("new", 2, True), ("third", 4, False)]
    assert "perplexity 70.0 74.0 +4.0 other vocabulary or text" in " ".join(text.split())
