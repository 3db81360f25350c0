import numpy as np
import pytest

from tests.support.databases import sqlite_alone
from tests.support.planted_bias import judged_from
from tests.support.studies import BETTER, GROUNDED, HELPFUL, add_labels, add_verdicts, make_study
from workbench.analysis.groups.ranking import rank_on_criterion
from workbench.domain.estimate import Undefined
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Status, Verdict
from workbench.workflows.groups import inspect_group, load_grades, worst_groups
from workbench.workflows.thresholds.held_out import seal

# For each output: people's level, the grader's, and whether both find it grounded.
OUTPUTS = {
    "right": [("5", 5, "yes"), ("1", 2, "no")],
    "reversed": [("2", 5, "yes"), ("5", 1, "yes"), ("3", None, "yes")],
    "flat": [("4", 3, "yes"), ("4", 3, "yes")],
}


@pytest.fixture
def study(owner):
    rows = [(f"{g}{n}", g, *row) for g, outputs in OUTPUTS.items() for n, row in enumerate(outputs)]
    access = make_study(
        owner, (HELPFUL, GROUNDED), [Item(r[0], output="…", group=r[1]) for r in rows]
    )
    labels, verdicts = [], []
    for item, _, human, level, grounded in rows:
        labels += [Label(item, "helpful", "ana", human), Label(item, "grounded", "ana", grounded)]
        status = Status.OK if level else Status.SKIPPED
        verdicts += [
            Verdict(item, "helpful", status, level=level, rationale=f"Why {item}."),
            Verdict(item, "grounded", label=grounded),
        ]
    add_labels(access, labels)
    add_verdicts(access, "grader", verdicts)
    return access


@sqlite_alone
def test_the_reward_is_ranked_and_the_worst_group_comes_first(study):
    grades = load_grades(study, "grader")
    rankings = grades.reward, *grades.criteria.values()
    assert [ranking.concordance.value for ranking in rankings] == [0.5, 0.5, 1]
    assert list(worst_groups(grades).index) == ["reversed", "right", "flat"]

    outputs = inspect_group(study, grades, "reversed")
    assert [(o.item.id, o.human_rank, o.grader_rank, o.reward, o.advantage) for o in outputs] == [
        ("reversed1", 1, 2, 0.5, -1),
        ("reversed2", 2, None, None, None),
        ("reversed0", 3, 1, 1, 1),
    ]
    helpful = outputs[0].criteria["helpful"]
    assert (helpful.human, helpful.grader, helpful.verdicts[0].rationale) == (
        1,
        0,
        "Why reversed1.",
    )


@sqlite_alone
def test_held_out_groups_are_neither_counted_nor_shown(study):
    seal(study, 0.34)
    grades = load_grades(study, "grader")
    (held_out,) = set(OUTPUTS) - set(worst_groups(grades).index)
    assert grades.reward.groups == 2
    assert inspect_group(study, grades, held_out) == []


def test_every_group_is_accounted_for_and_skipping_is_warned_of():
    human = ["5", "1", "5", "1", "3", "3", "5", None, "5", "1", "4"]
    levels = [5, 1, 3, 3, 4, 2, 4, 2, 4, np.nan, 4]
    ranking = rank_on_criterion(
        judged_from(HELPFUL, human, {"level": levels}, group=list("aabbccddeef"))
    )
    assert (ranking.groups, ranking.concordance.n, ranking.concordance.value) == (5, 2, 0.75)
    assert (ranking.grader_tied, ranking.people_tied, ranking.unlabelled, ranking.skipped) == (
        1,
    ) * 4
    assert (ranking.unscored, ranking.outputs, ranking.skips_many_outputs) == (1, 10, True)
    assert (ranking.missed, ranking.misses_many) == (1, True)


def test_people_are_ordered_by_their_mean_and_prompts_by_their_weight():
    human = {"ana": ["4", "4", "5", "1"], "bo": ["5", "4", "5", "1"]}
    judged = judged_from(
        HELPFUL, human, {"score": [90, 10, 0, 50]}, group=list("aabb"), weight=[3, 3, 1, 1]
    )
    assert rank_on_criterion(judged).concordance.value == 0.75


@pytest.mark.parametrize(
    ("human", "verdicts"),
    [([None, None], {"level": [1, 2]}), (["1", "2"], {"status": ["skipped"] * 2})],
)
def test_nothing_to_compare_is_undefined(human, verdicts):
    ranking = rank_on_criterion(judged_from(HELPFUL, human, verdicts, group="a"))
    assert ranking.concordance.value is None
    assert ranking.concordance.reason is Undefined.NO_ORDERED_GROUP


def test_lone_outputs_and_pairs_are_not_ranked():
    assert rank_on_criterion(judged_from(HELPFUL, ["1", "2"], {"level": [1, 2]})) is None
    assert (
        rank_on_criterion(judged_from(BETTER, ["a", "b"], {"label": ["a", "b"]}, group="a")) is None
    )
