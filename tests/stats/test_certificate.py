import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, binom

from tests.support.threshold_simulations import binormal, flat, shaped, simulate
from workbench.stats.thresholds.certificate import certify
from workbench.stats.thresholds.curve import error_curve
from workbench.stats.thresholds.level import chance_any_passes, errors_allowed, shared_level


def banded(values, counts, errors, **design):
    wrong = np.concatenate([np.arange(n) < e for n, e in zip(counts, errors, strict=True)])
    return error_curve(np.repeat(values, counts), wrong, **design)


def at_10_percent(curve, **options):
    return certify(curve, max_error=0.1, confidence=0.95, **options)


GOLDEN = banded([0.99, 0.95, 0.90, 0.80, 0.60], [40, 60, 100, 50, 50], [2, 1, 7, 12, 20])


def test_errors_at_the_very_top_do_not_stop_lower_thresholds():
    certificate = at_10_percent(GOLDEN)
    assert certificate.level == pytest.approx(0.0237, abs=5e-5)
    assert GOLDEN.thresholds[certificate.certified].tolist() == [0.95, 0.90]
    assert certificate.recommended == 0.90


def test_the_chance_of_a_false_certificate_matches_counting_every_outcome():
    sizes, rate, level = np.array([3, 5, 9, 12]), 0.45, 0.2
    outcomes = np.array(list(itertools.product([0, 1], repeat=12)))
    passes = (binom.cdf(outcomes.cumsum(axis=1)[:, sizes - 1], sizes, rate) <= level).any(axis=1)
    chances = np.where(outcomes, rate, 1 - rate).prod(axis=1)
    assert chance_any_passes(sizes, rate, level) == pytest.approx(chances[passes].sum())


@given(
    st.lists(st.integers(1, 400), min_size=2, max_size=30),
    st.sampled_from([0.001, 0.05, 0.1, 0.5, 0.9]),
    st.sampled_from([0.001, 0.05, 0.5]),
)
@settings(max_examples=25)
def test_the_level_is_safe_and_within_a_thousandth_of_the_highest_that_is(steps, limit, risk):
    sizes = np.cumsum(steps)

    def exact_chance(level):
        allowed = [(binom.cdf(np.arange(n), n, limit) <= level).sum() - 1 for n in sizes]
        assert errors_allowed(sizes, limit, level).tolist() == allowed
        unpassed = np.ones(1)
        for step, most in zip(steps, allowed, strict=True):
            unpassed = np.convolve(unpassed, binom.pmf(np.arange(step + 1), step, limit))
            unpassed[: most + 1] = 0
        return 1 - unpassed.sum()

    level = shared_level(tuple(sizes.tolist()), limit, risk)
    assert exact_chance(level * (1 - 1e-9)) <= risk + 1e-9
    assert level == risk or exact_chance(1.001 * level) > risk - 1e-9


@pytest.mark.parametrize(("n", "certified"), [(28, False), (29, True)])
def test_one_candidate_is_the_plain_binomial_test(n, certified):
    assert at_10_percent(banded([1], [n], [0])).certifies(1) is certified


def test_the_plotted_bounds_are_clopper_pearson_and_agree_with_the_marks():
    certificate = at_10_percent(GOLDEN)
    expected = beta.isf(certificate.level, GOLDEN.errors + 1, GOLDEN.n - GOLDEN.errors)
    assert certificate.upper_bounds() == pytest.approx(expected)
    assert ((certificate.upper_bounds() <= 0.1) == certificate.certified).all()


def test_many_values_are_thinned_by_rank_without_splitting_ties():
    values = np.concatenate([np.full(333, 2.0), np.linspace(1, 0, 667)])
    curve = error_curve(values, np.zeros(1000))
    assert curve.n[at_10_percent(curve).candidates].tolist() == [333, *range(335, 1001, 5)]


@pytest.mark.parametrize(
    ("typed", "certified"), [(0.85, True), (0.93, True), (0.8, False), (0.97, False), (1, False)]
)
def test_a_typed_threshold_stands_with_the_candidate_that_holds_the_same_items(typed, certified):
    assert at_10_percent(GOLDEN).certifies(typed) is certified


def test_a_threshold_between_candidates_needs_both_of_them():
    values = np.arange(2000.0, 0, -1)
    certificate = at_10_percent(error_curve(values, values <= 1000))
    assert certificate.certifies(1504.5)
    assert not certificate.certifies(certificate.recommended - 1)


def test_thresholds_below_the_lowest_allowed_are_never_certified():
    certificate = at_10_percent(banded([5, 4, 3.5], [50, 50, 50], [0, 0, 0]), lowest=4)
    assert certificate.recommended == 4
    assert not certificate.certifies(3.5)


@pytest.mark.parametrize("values", [[], [np.nan, np.nan]])
def test_no_values_certify_nothing(values):
    assert at_10_percent(error_curve(values, np.ones(len(values)))).recommended is None


def test_items_without_a_value_count_toward_the_whole_but_are_in_no_zone():
    curve = error_curve([0.9, np.nan, 0.1, np.nan], [False, True, True, True])
    assert (curve.n.tolist(), curve.share.tolist()) == ([1, 2], [0.25, 0.5])


def test_copies_of_an_item_are_worth_one_item():
    curve = banded([1], [100], [0], groups=np.arange(100) // 10)
    assert curve.size.tolist() == [10]
    assert at_10_percent(curve).recommended is None


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.booleans(), st.floats(0.1, 9), st.integers(0, 6)),
        min_size=1,
        max_size=40,
    )
)
def test_the_one_pass_curve_matches_the_formulas_applied_to_each_zone(rows):
    values, errors, weights, groups = map(np.array, zip(*rows, strict=True))
    curve = error_curve(values, errors, weights=weights, groups=groups)
    for threshold, rate, size in zip(curve.thresholds, curve.rate, curve.size, strict=True):
        inside = values >= threshold
        weight = weights / weights.max() * inside
        a, b = np.bincount(groups, weight), np.bincount(groups, weight * errors)
        total, p, m = a.sum(), b.sum() / a.sum(), (errors & inside).sum()
        worst = min(total**2 / (a @ a), total)
        mixed = 0 < m < inside.sum()
        v = ((b - p * a) ** 2).sum() / (total**2 * p * (1 - p)) if mixed else 1 / worst
        assert rate == pytest.approx(p)
        assert size == pytest.approx(np.clip((m + 5) / (m * v + 5 / worst), worst, total))


@pytest.mark.parametrize(
    "population",
    [flat(100), flat(400, 0.101, 8, 0.8), shaped(300, lambda v: 0.07 + 0.06 * v)],
    ids=["at the limit", "shared prompts", "worst at the top"],
)
def test_false_certificates_stay_within_the_risk(population):
    outcome = simulate(population, 600)
    assert outcome.violations <= binom.ppf(0.99, 600, 0.05) / 600
    assert outcome.naive_violations > 0.5


def test_ignoring_shared_prompts_would_break_the_guarantee():
    assert simulate(flat(400, 0.101, 8, 0.8), 200, honour_design=False).violations > 0.15


def test_weights_undo_a_sample_that_favours_good_items():
    population = binormal(500, 2.5, oversampled=lambda _, good: good)
    weighted = simulate(population, 150)
    assert weighted.violations <= 0.05
    assert weighted.automated == pytest.approx(0.58, abs=0.05)
    assert simulate(population, 50, honour_design=False).violations > 0.5


def test_a_good_judge_gets_most_of_what_it_deserves():
    assert simulate(binormal(300, 2.5), 200).automated == pytest.approx(0.66, abs=0.03)
