"""A side's sample and its confirmation draws share one risk of a false certificate."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom

from tests.support.confirmation_simulations import binormal, from_the_pool
from tests.support.lead_simulation import LIMITS, judges_on
from tests.support.planted_bias import judged_from, yes_no
from tests.support.studies import GROUNDED
from workbench.analysis.thresholds.analysis import analyse
from workbench.analysis.thresholds.confirmation_plan import plan_draw
from workbench.analysis.thresholds.risk import level_left, usual_size
from workbench.domain.policy import Zone


def ranked(bad):
    """A sample whose items come surest first."""
    return judged_from(GROUNDED, yes_no(~bad), {"probability": np.linspace(0.99, 0.01, len(bad))})


def at_the_limit(top, n):
    """Every tenth of the first `top` items is bad, and all the rest."""
    return ranked((np.arange(n) % 10 == 4) | (np.arange(n) >= top))


@pytest.mark.parametrize(
    "judged",
    [at_the_limit(60, 100), from_the_pool(at_the_limit(80, 100)), at_the_limit(100, 200)],
    ids=["sample", "pilot", "larger sample"],
)
def test_a_draw_gets_what_the_sample_s_own_chance_of_passing_leaves(judged):
    certificate = analyse(judged, LIMITS).sides[Zone.ACCEPT].certificate
    top = int(np.flatnonzero(judged.items["human_passed"]).max()) + 1
    errors = (np.random.default_rng(0).random((40_000, top)) < 0.1).cumsum(axis=1)
    sizes = np.arange(1, top + 1)
    passes = binom.cdf(sizes[:, None] - 1, sizes, 0.1) <= certificate.level
    by_luck = (errors < passes.sum(axis=0)).any(axis=1).mean()
    assert by_luck > 0.005
    assert 0.045 <= by_luck + level_left(judged, Zone.ACCEPT, LIMITS) <= 0.052


def test_a_sample_that_could_not_have_passed_leaves_the_whole_risk():
    judged = at_the_limit(20, 100)
    assert level_left(judged, Zone.ACCEPT, LIMITS) == 0.05
    assert usual_size(judged, Zone.ACCEPT, LIMITS) == 200


def test_a_sample_that_took_all_the_risk_can_still_be_followed_by_a_larger_draw():
    judged = at_the_limit(300, 300)
    assert level_left(judged, Zone.ACCEPT, LIMITS) == 0.0025
    assert usual_size(judged, Zone.ACCEPT, LIMITS) == 450


@pytest.mark.parametrize(("flawless", "as_a_pilot"), [(40, False), (55, True)])
def test_a_pilot_certifies_only_on_stronger_evidence(flawless, as_a_pilot):
    judged = ranked(np.arange(100) >= flawless)
    assert analyse(judged, LIMITS).widest(Zone.ACCEPT) is not None
    assert (analyse(from_the_pool(judged), LIMITS).widest(Zone.ACCEPT) is not None) == as_a_pilot


def test_a_pilot_and_its_draw_never_take_more_than_the_risk():
    traffic, rng = binormal(1.5, 0.7), np.random.default_rng(0)
    pool = pd.DataFrame({"pass_value": expit(traffic.draw(rng, 2_000)[0][:, 0])})
    for _ in range(5):
        pilot = from_the_pool(*judges_on(*traffic.draw(rng, 100)))
        own = analyse(pilot, LIMITS).sides[Zone.ACCEPT].certificate.risk_taken()
        plan = plan_draw(pilot, pool, Zone.ACCEPT, LIMITS, 200)
        assert own <= 0.01
        assert plan.risk <= plan.level == pytest.approx(0.05 - own)


def test_advice_to_top_up_a_pilot_is_for_the_ordinary_sample_that_it_would_become():
    def labels_advised(judged):
        return analyse(judged, LIMITS).sides[Zone.ACCEPT].diagnosis[1].labels

    promising = ranked((np.arange(100) >= 60) | np.isin(np.arange(100), [10, 30]))
    assert labels_advised(from_the_pool(promising)) == labels_advised(promising) > 150
    assert labels_advised(from_the_pool(ranked(np.arange(100) >= 50))) == 150
