import numpy as np
import pytest
from scipy import stats

from eventlm.evaluation.statistics import holm, interval, paired_test


def test_half_of_2000_items_is_give_or_take_2_2_points():
    assert interval(np.arange(2000) % 2) == pytest.approx((47.81, 52.19), abs=0.01)
    assert interval(np.zeros(10))[0] == 0 and interval(np.ones(10))[1] == 100


def test_with_one_seed_the_test_is_the_paired_t_test():
    one, other = np.random.default_rng(0).random((2, 1, 200)) < [[[0.5]], [[0.4]]]
    expected = stats.ttest_rel(1.0 * one[0], 1.0 * other[0])
    gap, margin, p = paired_test(1.0 * one, 1.0 * other)
    assert (gap + margin, p) == pytest.approx(
        (100 * expected.confidence_interval().high, expected.pvalue)
    )


def test_luck_in_the_seeds_is_seldom_taken_for_an_effect():
    rng = np.random.default_rng(0)

    def system():
        return 1.0 * (rng.random((3, 2000)) < rng.normal(0.3, 0.02, (3, 1)))

    assert np.mean([paired_test(system(), system())[2] < 0.05 for _ in range(200)]) < 0.08


def test_identical_systems_do_not_differ():
    assert paired_test(np.eye(3), np.eye(3))[::2] == (0, 1)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize(("wins", "losses", "level"), [(2, 0, 0), (0, 0, 9), (9, 1, 30), (6, 0, 0)])
def test_few_items_get_mcnemars_exact_test_and_an_interval_with_some_width(wins, losses, level):
    ours = np.array([[1.0] * wins + [0.0] * (losses + level)])
    theirs = np.array([[0.0] * wins + [1.0] * losses + [0.0] * level])
    _, margin, p = paired_test(ours, theirs)
    assert p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue if wins else 1)
    assert margin > 10
