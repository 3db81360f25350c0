import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tests.support.gate_simulation import BASELINE, CHANGES, result_shares
from workbench.domain.regression_set import Result
from workbench.stats.gate import paired_drop, sign_flip_p


def lone_items(worse, better, n):
    return paired_drop([1] * worse + [-1] * better + [0] * (n - worse - better), np.arange(n))


@pytest.fixture
def rough_bound(monkeypatch):
    """The bound is most of the work, and only tells a pass from an inconclusive result."""
    monkeypatch.setattr("workbench.stats.gate._BOUND_DRAWS", 100)


def test_the_golden_value():
    drop = lone_items(12, 3, 100)
    assert (drop.p_value, drop.value) == pytest.approx((0.017578125, 0.09))


@pytest.mark.parametrize(("worse", "better"), [(1, 0), (0, 5), (40, 22), (3_000, 2_900)])
def test_lone_items_get_mcnemars_exact_test(worse, better):
    expected = binomtest(worse, worse + better, alternative="greater").pvalue
    assert lone_items(worse, better, 6_000).p_value == pytest.approx(expected)


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=8))
def test_the_sign_flip_test_matches_trying_every_sign(differences):
    sums = [np.dot(s, differences) for s in itertools.product((1, -1), repeat=len(differences))]
    expected = np.mean(np.array(sums) >= sum(differences))
    assert sign_flip_p(np.array(differences)) == pytest.approx(expected)


def test_ten_changes_under_one_prompt_are_one_piece_of_evidence():
    lost = [1] * 10 + [0] * 190
    grouped, lone = paired_drop(lost, np.arange(200) // 10), paired_drop(lost, np.arange(200))
    assert (grouped.p_value, lone.p_value) == pytest.approx((0.5, 0.5**10))
    assert grouped.upper > lone.upper > lone.value


def test_a_drop_of_the_detectable_size_is_caught_about_four_times_in_five(rough_bound):
    n, noise, level, rng = 400, 0.02, 0.05 / 3, np.random.default_rng(0)
    size = lone_items(8, 8, n).detectable(level, floor=0.02)
    counts = rng.multinomial(n, [noise + size, noise, 1 - 2 * noise - size], 400)
    caught = [lone_items(worse, better, n).p_value <= level for worse, better, _ in counts]
    assert 0.7 < np.mean(caught) < 0.9


@pytest.mark.parametrize("group_size", [1, 5])
def test_an_unchanged_judge_seldom_fails(rough_bound, group_size):
    assert result_shares(300, BASELINE, 300, group_size)[Result.FAIL] <= 0.05


def test_a_more_lenient_judge_is_caught_on_300_items(rough_bound):
    assert result_shares(300, CHANGES["more lenient"], 600)[Result.FAIL] >= 0.8
