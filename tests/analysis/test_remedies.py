from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.support.confirmation_simulations import JUST_OVER, binormal, just_over_at_the_top, noise
from tests.support.lead_simulation import LIMITS, follow_advice, judges_on, labelled
from tests.support.planted_bias import judged_from, yes_no
from tests.support.studies import GROUNDED
from workbench.analysis.evidence import NO_VERDICT
from workbench.analysis.fitting.learning import as_if_fitted
from workbench.analysis.thresholds.analysis import analyse
from workbench.analysis.thresholds.confirmation_plan import plan_draw
from workbench.analysis.thresholds.remedies import Way, no_pool, remedies, sides_to_remedy
from workbench.domain.policy import Zone
from workbench.presentation.thresholds.remedies import remedies_json, worded


def ways_for(judged, pool_of=no_pool, judges=()):
    analysis = analyse(judged, LIMITS)
    assert Zone.ACCEPT in sides_to_remedy(analysis)
    found = remedies(analysis, Zone.ACCEPT, pool_of, judges)
    [said] = remedies_json([found])
    assert [(each["way"], bool(each["outcome"])) for each in said["ways"]] == [
        (remedy.way, True) for remedy in found.ways
    ]
    return found


def each_sees_one_fault(n):
    """An output is bad if it has any of three faults."""
    rng = np.random.default_rng(0)
    faults = rng.random((n, 3)) < 0.17
    return judges_on(rng.normal(3 - 6 * faults, 0.5), faults.any(axis=1), np.arange(n))


def test_judges_that_each_miss_something_are_combined_and_the_gain_is_what_fitting_gives():
    judges = each_sees_one_fault(300)
    first = ways_for(judges[0], judges=judges).ways[0]
    assert (first.way, first.labels, len(first.judges)) == (Way.COMBINE, 0, 3)
    fitted = analyse(as_if_fitted(judges), LIMITS)
    assert first.share == fitted.sides[Zone.ACCEPT].share(fitted.widest(Zone.ACCEPT)) > 0.5


def test_a_judge_that_is_already_fitted_is_offered_and_not_fitted_again():
    judges = each_sees_one_fault(300)
    fitted = as_if_fitted(judges)
    first = ways_for(judges[0], judges=[*judges, fitted]).ways[0]
    assert (first.way, first.judges) == (Way.USE_FITTED, (fitted.judge,))


def test_a_promising_pilot_is_confirmed_from_the_pool_where_there_is_one():
    traffic, rng = binormal(2.5, 0.3), np.random.default_rng(3)
    [judged] = judges_on(*traffic.draw(rng, 100))
    pool = pd.DataFrame({"pass_value": expit(traffic.draw(rng, 4_000)[0][:, 0])})
    with_pool, without = ways_for(judged, lambda _: pool).ways[0], ways_for(judged).ways[0]
    assert (with_pool.way, with_pool.verdicts, without.way) == (Way.CONFIRM, 0, Way.MORE_LABELS)
    assert (with_pool.chance > 0.5, with_pool.share) == (True, pytest.approx(0.22, abs=0.05))

    unjudged = pool.assign(pass_value=np.nan, is_judged=False)
    first = ways_for(judged, lambda _: unjudged).ways[0]
    assert (first.way, first.verdicts) == (Way.CONFIRM, 4_000)


def test_judges_are_not_combined_where_that_ranks_no_better():
    judges = judges_on(*just_over_at_the_top(0.5, useless=2).draw(np.random.default_rng(0), 300))
    assert Way.COMBINE not in [each.way for each in ways_for(judges[0], judges=judges).ways]


def test_a_judge_is_not_given_up_on_after_the_first_few_labels():
    [judged] = judges_on(*binormal(1.5, 0.7).draw(np.random.default_rng(0), 100))
    begun = replace(judged, items=judged.items.assign(labelled=np.arange(100) < 5))
    found = ways_for(begun)
    assert [(each.way, each.labels) for each in found.ways] == [(Way.MORE_LABELS, 95)]
    assert worded(found.ways[0], found).action == "Label more of the sample"


def test_a_draw_that_failed_is_not_advised_again():
    traffic, rng = binormal(2.5, 0.3), np.random.default_rng(3)
    [judged] = judges_on(*traffic.draw(rng, 100))
    values = expit(traffic.draw(rng, 4_000)[0][:, 0])
    pool = pd.DataFrame({"pass_value": values, "bad": True})
    failed = labelled(plan_draw(judged, pool, Zone.ACCEPT, LIMITS, 200), pool, 1)
    assert ways_for(judged, lambda _: pool).ways[0].way is Way.CONFIRM
    assert ways_for(replace(judged, draws=[failed]), lambda _: pool).needs_better_judge


def test_a_judge_that_guesses_is_offered_nothing_but_a_looser_limit():
    judges = judges_on(*noise(0.25, inputs=3).draw(np.random.default_rng(0), 300))
    found = ways_for(judges[0], judges=judges)
    [loosen] = found.ways
    assert found.needs_better_judge
    assert (loosen.way, loosen.max_error > 0.25) == (Way.LOOSEN, True)


def test_a_run_that_stopped_half_way_is_finished_before_anything_else():
    good = np.arange(100) % 2 == 0
    judged = judged_from(GROUNDED, yes_no(good), {"probability": good * 0.9})
    judged.items.loc[40:, ["status", "pass_value"]] = NO_VERDICT, np.nan
    first = ways_for(judged).ways[0]
    assert (first.way, first.verdicts) == (Way.FINISH_RUN, 60)


def test_disputes_that_stand_in_the_way_are_settled_first():
    good = np.arange(200) % 2 == 0
    people = {"ana": yes_no(good), "bo": yes_no(good & (np.arange(200) % 14 > 0))}
    first = ways_for(judged_from(GROUNDED, people, {"probability": good * 0.9})).ways[0]
    assert (first.way, first.labels, first.share) == (Way.SETTLE, 15, pytest.approx(0.5))


def test_a_lead_who_takes_the_first_way_is_seldom_left_with_a_false_certificate():
    guessing = follow_advice(noise(JUST_OVER, inputs=3), 100, runs=10)
    helped = follow_advice(binormal(2.5, 0.3), 100, runs=10)
    assert guessing["false"].sum() + helped["false"].sum() <= 1
    assert (helped["way"] == Way.CONFIRM).any()
    assert helped["share"].mean() > 0.1
