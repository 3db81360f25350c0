import numpy as np
import pytest
from scipy.stats import somersd, spearmanr

from tests.support.planted_bias import graded_prompts
from workbench.stats.effects import mean_share
from workbench.stats.ranking import advantages, score_groups


def test_ties_by_people_are_left_out_and_ties_by_the_grader_earn_half():
    scores = score_groups([3, 2, 2, 1, 1], [0.9, 0.9, 0.1, 0.2, 0.7], np.array([0, 0, 0, 1, 1]), 3)
    np.testing.assert_allclose(scores.concordance, [0.75, np.nan, np.nan])
    np.testing.assert_allclose(scores.best, [0.5, np.nan, np.nan])
    assert scores.best_by_chance[0] == pytest.approx(1 / 3)


def test_concordance_is_somers_d_in_any_row_order():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 6, 120)
    human, grader = rng.integers(1, 5, (2, 120))
    expected = [
        (1 + somersd(human[groups == g], grader[groups == g]).statistic) / 2 for g in range(6)
    ]
    assert score_groups(human, grader, groups, 6).concordance == pytest.approx(expected)


def test_a_grader_that_only_sees_difficulty_looks_good_pooled_and_is_at_chance_within_prompts():
    human, grader, groups = graded_prompts(np.random.default_rng(0), 500, skill=0)
    assert spearmanr(human, grader).statistic > 0.7
    concordance = score_groups(human, grader, groups, 500).concordance
    assert np.nanmean(concordance) == pytest.approx(0.5, abs=0.03)


def test_the_interval_over_prompts_covers():
    rng = np.random.default_rng(1)

    def concordances(prompts):
        scores = score_groups(*graded_prompts(rng, prompts, skill=1), prompts).concordance
        return scores[~np.isnan(scores)]

    truth = concordances(50_000).mean()
    estimates = [mean_share(concordances(50)) for _ in range(400)]
    assert 0.92 <= np.mean([e.low <= truth <= e.high for e in estimates]) <= 0.99


@pytest.mark.parametrize(
    ("rewards", "expected"),
    [([0, 1, np.nan], [-1, 1, np.nan]), ([0.1, 0.1, 0.1], [0, 0, 0]), ([np.nan], [np.nan])],
)
def test_advantages(rewards, expected):
    np.testing.assert_allclose(advantages(rewards), expected)
