import krippendorff
import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import proportion_confint

from tests.support.agreement_simulations import SETTINGS, STATISTICS, Setting, coverage
from workbench.stats.alpha import alpha
from workbench.stats.alt_test import contests
from workbench.stats.kappa import confusion, kappa, kappa_difference
from workbench.stats.proportion import proportion, share_difference

seeds = pytest.mark.parametrize("seed", range(5))


def raters(table):
    """Two raters from (both pass, only the first, only the second, both fail)."""
    return np.repeat([0, 0, 1, 1], table), np.repeat([0, 1, 0, 1], table)


def noisy(rng, truth, classes, error=0.4):
    return np.where(rng.random(len(truth)) < error, rng.integers(classes, size=len(truth)), truth)


@pytest.mark.parametrize(
    ("table", "value", "low", "high"),
    [
        ((76, 4, 5, 15), 0.713376, 0.50, 0.85),
        ((95, 0, 0, 5), 1, 0.66, 1),
        ((90, 0, 10, 0), 0, -0.03, 0.32),
    ],
)
def test_golden_kappas(table, value, low, high):
    found = kappa(*raters(table), 2)
    assert found.value == approx(value, abs=1e-6)
    assert (found.low, found.high) == approx((low, high), abs=0.02)
    assert (found.reason is not None) == (value == 0)
    assert confusion(*raters(table), 2).ravel().tolist() == list(table)


@pytest.mark.parametrize("table", [(100, 0, 0, 0), (0, 0, 0, 0)])
def test_undefined_agreement_has_a_reason(table):
    first, second = raters(table)
    for found in (kappa(first, second, 2), alpha(np.eye(2)[first] + np.eye(2)[second])):
        assert (found.value, found.low, found.high, found.n) == (None, None, None, sum(table))
        assert found.reason


def test_golden_alpha():
    first, second = raters((76, 4, 5, 15))
    assert alpha(np.eye(2)[first] + np.eye(2)[second]).value == approx(0.714763, abs=1e-6)


@seeds
def test_kappa_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    human = rng.integers(5, size=80)
    judge, other, weights = noisy(rng, human, 5), noisy(rng, human, 5), rng.uniform(1, 9, 80)
    plain = cohen_kappa_score(human, judge, sample_weight=weights)
    quadratic = cohen_kappa_score(human, judge, weights="quadratic", sample_weight=weights)
    gap = plain - cohen_kappa_score(human, other, sample_weight=weights)
    assert kappa(human, judge, 5, weights=weights).value == approx(plain)
    assert kappa(judge, human, 5, levels=range(1, 6), weights=weights).value == approx(quadratic)
    assert kappa_difference(human, judge, other, 5, weights=weights).value == approx(gap)


@seeds
@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_alpha_matches_the_krippendorff_package(seed, level):
    rng = np.random.default_rng(seed)
    votes = np.array(
        [rng.multinomial(rng.integers(5), rng.dirichlet([0.4] * 4)) for _ in range(60)]
    )
    expected = krippendorff.alpha(value_counts=votes, level_of_measurement=level)
    assert alpha(votes, ordinal=level == "ordinal").value == approx(expected)


@pytest.mark.parametrize(("hits", "n"), [(0, 5), (1, 1), (1, 30), (29, 30), (533, 573)])
def test_a_plain_share_has_the_wilson_interval(hits, n):
    found = proportion(np.arange(n) < hits, weights=[7] * n, groups=range(n))
    assert (found.low, found.high) == approx(proportion_confint(hits, n, method="wilson"))


def test_copies_of_an_item_in_one_group_add_no_certainty():
    human, judge = raters((76, 4, 5, 15))
    groups = np.tile(np.arange(100), 10)
    for statistic in (
        lambda h, j, **design: kappa(h, j, 2, **design),
        lambda h, j, **design: proportion(h == j, **design),
        lambda h, j, **design: share_difference(h == 0, j == 0, **design),
    ):
        once = statistic(human, judge)
        copied = statistic(np.tile(human, 10), np.tile(judge, 10), groups=groups)
        assert (copied.low, copied.high) == approx((once.low, once.high), abs=0.035)


def test_a_single_prompt_says_next_to_nothing():
    found = kappa(*raters((76, 4, 5, 15)), 2, groups=[0] * 100)
    assert found.low < 0 < 0.95 < found.high


def test_thousands_of_groups_give_the_interval_of_as_many_items():
    human, judge = raters((2280, 120, 150, 450))
    once = kappa(human, judge, 2)
    twice = kappa(np.tile(human, 2), np.tile(judge, 2), 2, groups=np.tile(np.arange(3000), 2))
    assert twice.high - twice.low == approx(once.high - once.low, rel=0.1)


def test_pairing_finds_a_gap_that_separate_intervals_miss():
    first, second = np.arange(200) < 170, np.arange(200) < 158
    assert proportion(first).low < proportion(second).high
    assert share_difference(first, second).low > 0


@pytest.mark.parametrize("statistic", STATISTICS)
def test_intervals_cover_the_truth_under_weights_and_shared_prompts(statistic):
    assert coverage(statistic, SETTINGS["prompts and weights"], runs=80) >= 0.88


def test_ignoring_shared_prompts_would_not():
    assert coverage("kappa", Setting(30, 12, honoured=False), runs=100) < 0.85


def two_people(table, judge, **options):
    first, second = raters(table)
    items = np.arange(len(first))
    people = np.repeat([0, 1], len(items))
    return contests(np.tile(items, 2), people, np.r_[first, second], judge, 2, **options)


def test_golden_alternative_annotator_test():
    results = two_people((83, 4, 4, 9), np.zeros(100, int), epsilon=0.2)
    assert [result.won for result in results] == [True, True]
    assert np.mean([result.advantage for result in results]) == approx(0.91)


def test_a_constant_lead_needs_no_t_test():
    truth, _ = raters((20, 0, 0, 20))
    assert [result.p_value for result in two_people((20, 0, 0, 20), truth)] == [0, 0]
    assert [result.p_value for result in two_people((20, 0, 0, 20), 1 - truth)] == [1, 1]


def test_people_with_under_thirty_judged_items_are_left_out():
    assert two_people((20, 0, 0, 20), np.r_[[0] * 29, [-1] * 11]) == []
