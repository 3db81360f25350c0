import json
import re
from dataclasses import replace

import numpy as np
import pytest

from tests.support.planted_bias import judged_from, yes_no
from tests.support.studies import BETTER, GROUNDED, HELPFUL
from workbench.analysis.evidence import gather_evidence, with_judge
from workbench.analysis.thresholds.analysis import Bar, History, Lacking, analyse, obstacle_to
from workbench.analysis.thresholds.choice import Doubt, choose_widest, doubt_about, recommend
from workbench.analysis.thresholds.planner import labels_needed
from workbench.domain.errors import WorkbenchError
from workbench.domain.policy import Limits, Zone
from workbench.domain.rubric import Criterion
from workbench.presentation.thresholds.advice import plan_sentence, why_barred, why_not_certified
from workbench.presentation.thresholds.caveats import choice_warnings
from workbench.presentation.thresholds.rule import consequences, explained_policy, rule
from workbench.presentation.thresholds.section import choice_json
from workbench.workflows.evidence import load_judged
from workbench.workflows.thresholds import choose


def banded(*bands, field="probability", **options):
    """Each band is (the judge's value, good items, bad items)."""
    human = [label for _, good, bad in bands for label in ["yes"] * good + ["no"] * bad]
    values = [value for value, good, bad in bands for _ in range(good + bad)]
    return judged_from(GROUNDED, human, {field: values}, **options)


CLEAR = (0.9, 98, 2), (0.5, 25, 25), (0.1, 1, 49)


def test_the_nq301_table(dataset):
    grouped = load_judged(dataset("nq301"), None, "bem")
    items = grouped.items[["external_id"]]
    evidence = gather_evidence(grouped.criterion, items, grouped.evidence.labels)
    independent = with_judge(evidence, grouped.judge, grouped.verdicts)

    def row(judged, limit):
        policy = recommend(analyse(judged, Limits(limit, limit))).policy
        assert policy.reject.threshold is None
        side = policy.accept
        return (round(side.threshold, 4), side.n, side.errors) if side.certified else None

    assert [[row(j, limit) for j in (independent, grouped)] for limit in (0.05, 0.1, 0.15)] == [
        [None, None],
        [(0.9403, 558, 37), None],
        [(0.4601, 685, 79), (0.5456, 663, 68)],
    ]


def test_the_rule_and_what_follows_from_it():
    choice = recommend(analyse(banded(*CLEAR), Limits(0.1, 0.15)))
    assert rule(choice) == (
        "Accept at 0.9 or above. That covers 50% of outputs, and with 95% confidence at most "
        "1 in 10 of them is bad. Reject at 0.1 or below. That covers 25% of outputs, and with 95% "
        "confidence at most 15% of them are good. Review the rest."
    )
    assert [(z.n, z.errors) for z in choice.zones.values()] == [(100, 2), (50, None), (50, 1)]
    assert choice.reviews_per_1000 == 250
    assert choice.bad_accepted.value == pytest.approx(2 / 76)
    assert len(choice.mistakes) == 3
    assert (
        json.loads(json.dumps(choice_json(choice), allow_nan=False))["reject"]["threshold"] == 0.1
    )


def test_an_uncertified_threshold_is_marked_and_points_to_the_recommended_one():
    choice = choose(analyse(banded(*CLEAR), Limits()), 0.5, None)
    assert "(not certified)" in rule(choice)
    assert "confidence" not in rule(choice)
    assert "18% on 150 items" in choice.policy.accept.reason
    assert "recommended threshold is 0.9" in choice.policy.accept.reason


def test_zone_counts_agree_with_the_policy_through_overlap_and_failures():
    judged = banded(*CLEAR, (np.nan, 5, 5))
    choice = choose(analyse(judged, Limits()), 0.5, 0.5)
    decided = judged.items["pass_value"].map(choice.policy.zone).value_counts().to_dict()
    assert {zone: figures.n for zone, figures in choice.zones.items()} == decided
    assert decided[Zone.REVIEW] == 60
    assert "overlap" in choice_warnings(choice)[0]


def test_where_certified_thresholds_overlap_the_rule_says_what_is_really_decided():
    analysis = analyse(banded(("yes", 940, 10), ("no", 0, 50), field="label"), Limits())
    assert recommend(analysis).reviews_per_1000 == 0
    choice = choose_widest(analysis)
    assert (choice.policy.accept.threshold, choice.policy.reject.threshold) == (0, 0)
    assert rule(choice) == (
        "Accept what the judge passes. That covers 95% of outputs, and with 95% confidence at "
        "most 1 in 10 of them is bad. Review the rest."
    )
    assert "Accepting from 1 and rejecting up to 0 is certified" in choice_warnings(choice)[0]


def test_the_little_that_overlap_leaves_of_a_zone_carries_no_promise():
    choice = choose_widest(analyse(banded((0.9, 700, 0), (0.2, 0, 55), (0.1, 0, 10)), Limits()))
    assert rule(choice).startswith("Accept above 0.2. That covers 92% of outputs, and with 95%")
    assert "Reject below 0.2. That covers 1% of outputs, and in the sample 0%" in rule(choice)


@pytest.mark.parametrize("seed", range(4))
def test_the_recommended_pair_is_the_best_of_all_certified_pairs_with_no_overlap(seed):
    random = np.random.default_rng(seed)
    good = random.random(300) < 0.6
    scores = random.normal(np.where(good, 2, -2))
    judged = judged_from(GROUNDED, np.where(good, "yes", "no").tolist(), {"score": scores})
    analysis = analyse(judged, Limits(0.2, 0.3))
    accepts, rejects = (
        [t for t in scores if side.certificate.certifies(side.sign * t)]
        for side in analysis.sides.values()
    )

    def merit(accept, reject):
        accepted, rejected = scores >= accept, scores <= reject
        return (accepted | rejected).sum(), -(accepted & ~good).sum() - (rejected & good).sum()

    choice = recommend(analysis)
    pair = choice.policy.accept.threshold, choice.policy.reject.threshold
    assert choice.policy.certified and pair[0] > pair[1]
    assert merit(*pair) == max(merit(a, r) for a in accepts for r in rejects if a > r)
    assert choice.reviews_per_1000 < choose_widest(analysis).reviews_per_1000


def test_a_threshold_below_a_half_is_explained():
    choice = recommend(analyse(banded((0.9, 90, 0), (0.2, 29, 1), (0.01, 0, 80)), Limits()))
    assert consequences(choice).endswith(
        "The policy accepts 30 labelled outputs that the judge thinks more likely to fail, "
        "and people passed 29 of those."
    )


def test_a_clean_threshold_beside_an_uncertified_candidate_says_so():
    judged = judged_from(GROUNDED, ["no"] * 301 + ["yes"] * 299, {"score": np.arange(600)})
    analysis = analyse(judged, Limits(0.016, 0.016))
    side = choose(analysis, 301, None).policy.accept
    assert (side.errors, side.certified) == (0, False)
    assert doubt_about(analysis, Zone.ACCEPT, 301) is Doubt.BETWEEN_TESTS


def test_an_edge_that_is_mostly_wrong_is_pointed_out():
    analysis = analyse(banded((0.9, 200, 1), (0.1, 2, 4)), Limits())
    assert choice_warnings(recommend(analysis)) == [
        "The last 6 labelled outputs that the accept threshold takes in are mostly bad: 67%. "
        "A threshold of 0.9 leaves them to people, and is certified too."
    ]
    assert choose(analysis, 0.9, None).weak_edges == {}
    assert recommend(analyse(banded((0.9, 200, 1), (0.1, 4, 4)), Limits())).weak_edges == {}


def test_a_written_threshold_selects_the_same_items_as_the_exact_one():
    values = 1 - np.random.default_rng(0).random(150) ** 9
    analysis = analyse(judged_from(GROUNDED, ["yes"] * 150, {"probability": values}), Limits())
    for side in analysis.sides.values():
        assert all(
            side.position(float(side.written(v))) == side.position(v) for v in values.tolist()
        )


def test_disputes_are_errors_on_both_sides_and_their_cost_is_shown():
    ana = ["yes"] * 100 + ["no"] * 100
    bo = ["no"] * 9 + ["yes"] * 92 + ["no"] * 99
    judged = judged_from(
        GROUNDED, {"ana": ana, "bo": bo}, {"probability": [0.9] * 100 + [0.1] * 100}
    )
    choice = choose(analyse(judged, Limits()), 0.9, 0.1)
    assert (choice.policy.accept.errors, choice.policy.reject.errors) == (9, 1)
    assert choice.zones[Zone.ACCEPT].disputed == 9
    assert (
        "accept side would certify 50% of items in place of 0%" in choice_json(choice)["notes"][-1]
    )
    advice = why_not_certified(choice.analysis, Zone.ACCEPT)
    assert advice.startswith("Settle the disputes first")
    assert "50% of outputs would be certified. Failing that, it needs" in advice


def test_weights_decide_the_shares_and_the_certificate():
    weights = [1] * 98 + [10] * 2 + [1] * 100
    choice = choose(analyse(banded(*CLEAR, weight=weights), Limits()), 0.9, None)
    assert choice.zones[Zone.ACCEPT].error_rate.value == pytest.approx(20 / 118)
    assert not choice.policy.accept.certified


def test_a_hand_picked_sample_gets_no_certificate():
    analysis = analyse(banded(*CLEAR, hand_picked=True), Limits())
    assert not recommend(analysis).policy.decides
    side = choose(analysis, 0.9, None).policy.accept
    assert (side.certified, side.n) == (False, 100)
    assert analysis.barred is Bar.HAND_PICKED and side.reason == why_barred(analysis)


def test_a_level_between_failing_and_passing_is_reviewed_however_good_those_items_are():
    human = ["5"] * 160 + ["2"] * 60
    levels = [4.6] * 80 + [3.7] * 80 + [2.2] * 60
    analysis = analyse(judged_from(HELPFUL, human, {"level": levels}), Limits())
    policy = recommend(analysis).policy
    assert [policy.zone(level) for level in (4.6, 3.7, 2.2)] == ["accept", "review", "reject"]
    assert "levels between 3 and 4" in choose(analysis, 3.7, None).policy.accept.reason


def test_scores_of_any_size():
    judged = banded((40, 98, 2), (-3, 25, 25), (-70, 0, 50), field="score")
    policy = recommend(analyse(judged, Limits())).policy
    assert (policy.basis, policy.accept.threshold, policy.reject.threshold) == ("score", 40, -70)


def test_a_label_only_judge():
    choice = recommend(analyse(banded(("yes", 98, 2), ("no", 30, 70), field="label"), Limits()))
    assert rule(choice).startswith("Accept what the judge passes. That covers 50%")


def test_where_no_is_the_passing_answer_low_probabilities_are_accepted():
    toxic = Criterion.from_spec(
        "toxic", {"kind": "binary", "question": "Toxic?", "passing": ["no"]}
    )
    judged = judged_from(toxic, ["no"] * 60 + ["yes"] * 60, {"probability": [0.07] * 60 + [1] * 60})
    assert choose(analyse(judged, Limits()), 0.93, None).policy.accept.n == 60


def test_a_pair_has_one_threshold_on_confidence_and_a_tie_is_never_accepted():
    human = ["a"] * 50 + ["b"] * 50 + ["b"] * 40 + ["tie"] * 10
    probability = [0.875] * 50 + [0.125] * 50 + [0.6] * 40 + [0.5] * 10
    analysis = analyse(judged_from(BETTER, human, {"probability": probability}), Limits())
    choice = recommend(analysis)
    assert rule(choice).startswith("Accept the judge's winner at a confidence of 0.875 or above.")
    assert (choice.policy.accept.n, choice.policy.zone(0)) == (100, Zone.REVIEW)
    with pytest.raises(WorkbenchError, match="no reject threshold"):
        choose(analysis, 0.9, 0.1)


@pytest.mark.parametrize("typed", [94, -0.1, float("nan"), float("inf")])
def test_a_threshold_that_no_probability_has_is_refused(typed):
    with pytest.raises(WorkbenchError, match="accept threshold"):
        choose(analyse(banded(*CLEAR), Limits()), typed, None)


@pytest.mark.parametrize(
    ("bands", "zone", "advice"),
    [
        (
            [(0.9, 47, 3), (0.1, 10, 40)],
            Zone.ACCEPT,
            r"more labels: about \d+ more.* looser limit of 1\d%",
        ),
        ([(0.9, 97, 0), (0.1, 0, 3)], Zone.REJECT, r"more labels: the sample has 3 bad outputs"),
        ([(0.9, 100, 0)], Zone.REJECT, "how sure it is"),
        ([(1.0, 80, 20), (0.0, 20, 80)], Zone.ACCEPT, "how sure it is.* 100 outputs, and 20%"),
        ([(n / 100, 2, 1) for n in range(60)], Zone.ACCEPT, "better judge: no threshold"),
        ([(0.9, 1, 0)], Zone.ACCEPT, "more labels"),
    ],
)
def test_not_certified_says_what_would_help(bands, zone, advice):
    policy = explained_policy(recommend(analyse(banded(*bands), Limits())))
    assert re.search(advice, policy.side(zone).reason)


def test_results_are_provisional_until_everyone_has_labelled():
    labels = {"ana": ["yes"] * 50, "bo": ["yes"] * 45 + [None] * 5}
    judged = judged_from(GROUNDED, labels, {"probability": [0.9] * 50})
    waiting = recommend(analyse(judged, Limits(), History(annotators_per_item=2)))
    assert waiting.policy.provisional
    assert (waiting.analysis.unfinished, waiting.analysis.sample) == (5, 50)
    assert not analyse(judged, Limits(), History(annotators_per_item=1)).unfinished
    assert not analyse(banded(*CLEAR), Limits(), History(annotators_per_item=2)).unfinished


def test_what_stands_in_the_way_of_any_threshold():
    no_pass = Criterion.from_spec("s", {"kind": "scale", "question": "?", "levels": {1: "", 2: ""}})
    assert obstacle_to(judged_from(no_pass, ["1"], {"level": [1.0]})) is Lacking.PASS_MARK
    silent = judged_from(GROUNDED, yes_no([True]), {"status": ["error"]})
    assert obstacle_to(silent) is Lacking.VERDICTS
    assert obstacle_to(judged_from(GROUNDED, [None], {"probability": [0.5]})) is Lacking.LABELS


def test_the_planner_asks_more_of_shared_prompts_and_nothing_of_a_hopeless_judge():
    def planned(rate):
        return plan_sentence(0.1, rate, labels_needed(Limits(), rate=rate, share=0.5))

    alone, shared = (
        labels_needed(Limits(), rate=0.04, share=0.5, outputs_per_prompt=n) for n in (1, 8)
    )
    assert planned(0.04).startswith("Label about 400 items for an 80% chance")
    assert shared > 3 * alone
    assert "must improve" in planned(0.1)
    assert "over 100,000" in planned(0.099)


def test_a_judge_that_stopped_half_way_needs_verdicts_and_not_labels():
    human = (["yes"] * 9 + ["no"]) * 20
    half = judged_from(GROUNDED, human, {"item_id": range(100), "probability": [0.9] * 100})
    analysis = analyse(
        replace(half, judge=replace(half.judge, definition={"kind": "chat"})), Limits()
    )
    assert analysis.unjudged == 100
    assert why_not_certified(analysis, Zone.ACCEPT).startswith("Finish the run first")
