import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, roc_auc_score

from tests.support.agreement_simulations import SETTINGS, miscalibration_alarms
from workbench.stats.calibration import brier, reliability_curve
from workbench.stats.ranks import auroc, rank_correlation


def test_golden_brier_decomposition():
    found = brier([0.1, 0.2, 0.4, 0.4, 0.7, 0.9], [0, 1, 0, 1, 1, 1])
    parts = (found.score.value, found.miscalibration, found.discrimination, found.uncertainty)
    assert parts == approx((0.211667, 0.100556, 0.111111, 0.222222), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_figures_match_independent_libraries(seed):
    rng = np.random.default_rng(seed)
    stated, weights = rng.random(150).round(1), rng.uniform(1, 5, 150)
    passed = rng.random(150) < stated**2
    area = roc_auc_score(passed, stated, sample_weight=weights)
    assert auroc(stated, passed, weights=weights).value == approx(area)
    found = brier(stated, passed, weights=weights)
    assert found.score.value == approx(brier_score_loss(passed, stated, sample_weight=weights))
    assert found.score.value == approx(
        found.miscalibration - found.discrimination + found.uncertainty
    )
    fit = IsotonicRegression().fit(stated, passed, sample_weight=weights)
    steps = reliability_curve(stated, passed, weights=weights)
    assert [step.share for step in steps] == approx(fit.predict([step.low for step in steps]))
    assert sum(step.n for step in steps) == 150
    levels = (stated * 3 + rng.random(150) * 2).round()
    assert rank_correlation(levels, stated).value == approx(spearmanr(levels, stated).statistic)


def test_a_ranking_needs_two_outcomes():
    assert auroc([0.2, 0.9], [True, True]).value is None
    assert rank_correlation([3, 3, 3], [0.1, 0.5, 0.9]).value is None


def test_a_perfect_order_on_few_items_is_not_certain():
    assert auroc(range(10), np.arange(10) > 4).low < 0.7
    assert rank_correlation(range(6), range(6)).low < 0.8


def test_certain_and_wrong_is_miscalibrated_and_certain_and_right_is_not():
    assert brier([1.0] * 20, [1] * 19 + [0]).p_value < 0.01
    assert brier([1.0, 0.0] * 10, [1, 0] * 10).p_value == 1


@pytest.mark.parametrize("setting", ["300 items", "prompts and weights"])
def test_miscalibration_is_found_only_where_it_is(setting):
    assert miscalibration_alarms(SETTINGS[setting], runs=60) <= 0.1
    assert miscalibration_alarms(SETTINGS[setting], runs=20, sharpen=2.5) >= 0.85
