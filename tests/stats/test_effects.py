import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import ttest_1samp

from workbench.stats.effects import contrast, mean_share


def test_contrast_is_a_weighted_regression_with_clustered_errors():
    rng = np.random.default_rng(0)
    groups, strata, weights = (
        np.arange(2000) // 4,
        rng.integers(0, 3, 2000),
        rng.uniform(1, 4, 2000),
    )
    exposed = rng.random(2000) < 0.3 + 0.1 * strata
    outcome = rng.random(2000) < 0.1 + 0.2 * strata + 0.1 * exposed + 0.3 * rng.random(500)[groups]
    model = sm.WLS(1.0 * outcome, np.column_stack([exposed, np.eye(3)[strata]]), weights)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    estimate = contrast(outcome, exposed, strata=strata, weights=weights, groups=groups)
    assert estimate.value == pytest.approx(fit.params[0])
    assert [estimate.low, estimate.high] == pytest.approx(fit.conf_int()[0], abs=1e-3)


@pytest.mark.parametrize(
    ("exposed", "strata"),
    [([], None), (np.arange(100) < 9, None), (np.arange(100) < 50, np.arange(100) < 50)],
    ids=["nothing", "too few of one kind", "no stratum holds both kinds"],
)
def test_contrast_is_undefined_without_comparable_items(exposed, strata):
    estimate = contrast(np.ones(len(exposed)), exposed, strata=strata)
    assert estimate.value is None
    assert "10 comparable items" in estimate.reason


def test_mean_share_is_a_t_interval():
    values = np.random.default_rng(0).random(400)
    estimate = mean_share(values)
    expected = ttest_1samp(values, 0).confidence_interval()
    assert [estimate.low, estimate.high] == pytest.approx(expected, abs=5e-4)


def test_a_flawless_small_sample_still_has_an_interval():
    assert mean_share(np.ones(10)).low < 0.8
    assert contrast(np.ones(40), np.arange(40) < 20).high > 0.05
    assert mean_share([1.0]).low is None
