import numpy as np
import pytest

from tests.support.threshold_simulations import binormal, flat
from workbench.stats.thresholds.certificate import certify
from workbench.stats.thresholds.curve import error_curve
from workbench.stats.thresholds.frontier import LIMITS, widest_at_each_limit


def certificate_of(values, errors, limit=0.1, **design):
    return certify(error_curve(values, errors, **design), max_error=limit, confidence=0.95)


@pytest.mark.parametrize(("n", "per_prompt", "decimals"), [(40, 1, 9), (300, 3, 9), (500, 1, 0)])
def test_it_shows_nearly_all_that_each_limit_certifies_and_never_more(n, per_prompt, decimals):
    values, errors, _, groups = binormal(n, 1.5, per_prompt, 0.5).draw(np.random.default_rng(n))
    values, lost = values.round(decimals), []
    shown = widest_at_each_limit(certificate_of(values, errors, groups=groups))
    for limit, at in zip(LIMITS, shown, strict=True):
        own = certificate_of(values, errors, limit, groups=groups)
        assert own.holds[at] if at is not None else not own.holds.any()
        shares = own.curve.share[own.holds]
        lost.append(shares.max(initial=0) - (0 if at is None else own.curve.share[at]))
    assert any(at is not None for at in shown)
    assert np.mean(lost) < 0.04


def test_a_judge_that_errs_on_most_items_has_no_frontier():
    assert set(widest_at_each_limit(certificate_of([1] * 80, np.arange(80) < 60))) == {None}


@pytest.mark.parametrize("error", [0.1001, 0.3001])
def test_a_lead_who_takes_the_tightest_limit_is_seldom_wrong(error):
    rng, false = np.random.default_rng(0), 0
    for _ in range(400):
        shown = widest_at_each_limit(certificate_of(*flat(100, error).draw(rng)[:2]))
        false += any(
            at is not None and limit < error for limit, at in zip(LIMITS, shown, strict=True)
        )
    assert false <= 0.05 * 400
