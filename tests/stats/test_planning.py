import numpy as np
import pytest
from scipy.stats import binom

from tests.support.threshold_simulations import shaped, simulate
from workbench.stats.thresholds.level import candidate_ranks, shared_level
from workbench.stats.thresholds.planning import plan_labels, zone_size_needed


@pytest.mark.parametrize(("n", "needed"), [(100, 37), (300, 44), (1000, 48)])
def test_error_free_items_needed(n, needed):
    level = shared_level(tuple(candidate_ranks(n).tolist()), 0.1, 0.05)
    assert zone_size_needed(0, 0.1, level) == needed


def test_the_zone_size_is_the_first_with_80_percent_power():
    def power(size):
        passing = binom.cdf(np.arange(size), size, 0.1) <= 0.01
        return binom.pmf(np.flatnonzero(passing), size, 0.03).sum()

    assert zone_size_needed(0.03, 0.1, 0.01) == next(n for n in range(1, 500) if power(n) >= 0.8)


@pytest.mark.parametrize("rate", [0.1, 0.0999, 0.3])
def test_no_plan_for_a_judge_at_or_over_the_limit(rate):
    assert plan_labels(rate=rate, share=0.5, max_error=0.1, confidence=0.95) is None


def test_a_planned_sample_usually_certifies_and_half_of_it_often_does_not():
    labels = plan_labels(rate=0.04, share=0.5, max_error=0.1, confidence=0.95).labels

    def success(n):
        population = shaped(n, lambda v: np.where(v > 0.5, 0.04, 0.6))
        return np.mean([simulate(population, 1, seed=seed).automated > 0 for seed in range(200)])

    assert success(labels) >= 0.78
    assert success(labels // 2) < 0.65
