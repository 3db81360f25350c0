import shutil
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest

from tests.support.calibrated import (
    BELIEFS,
    calibrated_study,
    labelled_study,
    save_thresholds,
    verdicts_on,
)
from tests.support.monitoring import breaching_batch
from tests.support.studies import GROUNDED, add_verdicts
from workbench.analysis.regression.classes import ClassKind, ItemClass
from workbench.domain.errors import WorkbenchError
from workbench.domain.regression_set import Tolerances
from workbench.domain.verdict import Status, Verdict
from workbench.presentation.regression import ci_files
from workbench.presentation.regression.check import findings, summary
from workbench.presentation.regression.differences import differences
from workbench.workflows.access import Caller
from workbench.workflows.regression.check import check
from workbench.workflows.regression.freezing import draft_set


def checked(frozen, verdicts, tolerances=Tolerances(), **changes):  # noqa: B008
    return check(frozen, replace(frozen.baseline, verdicts=verdicts, **changes), tolerances)


def failing(found):
    return [test.item_class for test in found.tests if test.result == "fail"]


def flipped(verdict):
    return replace(verdict, label=None, probability=1 - verdict.probability)


@pytest.fixture(scope="module")
def nq301(tmp_path_factory, dataset_file):
    path = shutil.copy(dataset_file("nq301"), tmp_path_factory.mktemp("check"))
    study = Caller.owner(path).study("nq301")
    save_thresholds(study, "bem", accept=0.9403, reject=None, criterion="acceptable")
    return draft_set(study, "bem").frozen


@pytest.fixture
def small(sqlite_owner):
    return draft_set(calibrated_study(sqlite_owner)[0], "jev").frozen


def test_the_same_verdicts_pass(nq301):
    found = checked(nq301, nq301.baseline.verdicts)
    assert (found.result, found.changed) == ("pass", [])
    assert differences(nq301.baseline, found.candidate) == []
    assert (found.tests[0].drop.n, found.tests[0].before) == (1490, pytest.approx(1200 / 1490))


def test_saying_yes_to_everything_fails(nq301):
    found = checked(nq301, [Verdict(i.id, "acceptable", probability=1.0) for i in nq301.items])
    assert found.result == "fail"
    assert failing(found) == [
        ItemClass(ClassKind.ALL),
        ItemClass(ClassKind.LABEL, "no"),
        ItemClass(ClassKind.BAD_NOT_ACCEPTED),
    ]


def test_losing_a_third_of_the_verdicts_fails(nq301):
    found = checked(nq301, [v for n, v in enumerate(nq301.baseline.verdicts) if n % 3])
    assert found.result == "fail"
    assert (len(found.changed), found.changed[0].after.status) == (496, "missing")
    assert (found.missing, found.many_are_missing) == ({"acceptable": 496}, True)
    suite = ElementTree.fromstring(ci_files.to_junit(found))
    for shown in (summary(found), suite.find(".//failure").get("message")):
        assert "496 of 1,490" in shown.split(".")[0] and "judge got worse" not in shown


def test_missing_verdicts_lead_only_where_they_are_many_or_decide_the_result(nq301):
    verdicts = nq301.baseline.verdicts
    errors = [replace(v, status=Status.ERROR) for v in verdicts[:60]]
    deciding = checked(nq301, errors + verdicts[60:])
    assert (deciding.result, deciding.many_are_missing) == ("fail", True)
    beside_the_point = checked(nq301, errors + list(map(flipped, verdicts[60:])))
    assert (beside_the_point.missing.total(), beside_the_point.many_are_missing) == (60, False)
    few = checked(nq301, verdicts[3:])
    assert (few.result, few.many_are_missing) == ("pass", False)
    assert any("3 of 1,490" in line for line in findings(few))


@pytest.mark.parametrize("seed", range(10))
def test_flipping_one_verdict_in_a_hundred_does_not_fail(nq301, seed):
    chosen = Random(seed).sample(nq301.baseline.verdicts, 15)
    found = checked(nq301, [flipped(v) if v in chosen else v for v in nq301.baseline.verdicts])
    assert found.result != "fail"
    assert {change.item_id for change in found.changed} == {v.item_id for v in chosen}


def test_bad_items_entering_the_accept_zone_fail_though_no_label_changed(small):
    found = checked(small, verdicts_on(small.items, BELIEFS | {"unsure": 0.95}))
    assert failing(found) == [ItemClass(ClassKind.BAD_NOT_ACCEPTED)]
    assert [(c.before.certified, c.certified) for c in found.certificates] == [(True, False)]
    assert [change.direction for change in found.changed] == ["worse"] * 10 + ["neither"] * 10


def test_a_check_does_not_call_thresholds_certified_after_a_breach(sqlite_owner):
    study, items = calibrated_study(sqlite_owner)
    breaching_batch(study)
    [said, *_] = findings(checked(draft_set(study, "jev").frozen, verdicts_on(items)))
    assert said.endswith("but audits of new outputs had raised a breach.")


def test_a_pass_that_loses_the_certificate_says_so_first(small):
    found = checked(small, verdicts_on(small.items, BELIEFS | {"good": 0.8}))
    assert found.result == "pass" and "no longer certified" in summary(found)
    assert "accept 0 items with 0 errors, against 80 with 0" in findings(found)[0]


def test_a_few_losses_on_a_small_set_are_inconclusive_unless_the_margins_allow_them(small):
    verdicts = [flipped(v) if n < 5 else v for n, v in enumerate(small.baseline.verdicts)]
    assert checked(small, verdicts).result == "inconclusive"
    assert checked(small, verdicts, Tolerances(margin=0.1)).result == "pass"


def test_repeats_are_not_counted_as_more_items(sqlite_owner):
    study, items = labelled_study(sqlite_owner)
    thrice = [replace(v, repeat=repeat) for v in verdicts_on(items) for repeat in range(3)]
    add_verdicts(study, "jev", thrice)
    frozen = draft_set(study, "jev").frozen
    found = checked(frozen, [flipped(v) if v.item_id in ("i0", "i1", "i2") else v for v in thrice])
    assert (found.tests[0].drop.worse, found.tests[0].drop.p_value) == (3, pytest.approx(0.125))
    assert found.flip_rates["grounded"].value == 0


def test_scores_are_held_to_their_zones(sqlite_owner):
    study, items = labelled_study(sqlite_owner)
    scores = [replace(v, probability=None, score=10 * v.probability) for v in verdicts_on(items)]
    add_verdicts(study, "jev", scores)
    save_thresholds(study, accept=9, reject=1)
    frozen = draft_set(study, "jev").frozen
    assert checked(frozen, [replace(v, score=v.score + 0.1) for v in scores]).result == "pass"
    assert checked(frozen, [replace(v, score=5.0) for v in scores]).result == "fail"


@pytest.mark.parametrize(
    ("name", "judge", "constant"),
    [("llmbar", "gpt-4/vanilla", "a"), ("cebab-stars", "gpt-4o", "5")],
)
def test_pairs_and_scales_are_checked(dataset, name, judge, constant):
    frozen = draft_set(dataset(name), judge).frozen
    verdicts = frozen.baseline.verdicts
    assert checked(frozen, verdicts).result == "pass"
    assert checked(frozen, [replace(v, label=constant) for v in verdicts]).result == "fail"


def test_it_says_what_differs_from_the_baseline(small):
    def run(model, prompt, answering):
        verdicts = [replace(v, model=answering) for v in small.baseline.verdicts]
        definition = {"model": model, "prompt": prompt}
        return replace(small.baseline, version=model, definition=definition, verdicts=verdicts)

    frozen = replace(small, baseline=run("one", "Judge it.", "one-2026"))
    reworded = [replace(GROUNDED, question="Is it backed?")]
    found = check(
        frozen, replace(run("two", "Judge it well.", "two-2027"), rubric=reworded), Tolerances()
    )
    assert differences(frozen.baseline, found.candidate) == [
        'The text of the criterion "grounded" has changed, and the labels answered the old text.',
        'The model was "one", and is "two".',
        "The prompt has changed (prompt).",
        "The model that really answered was one-2026, and is two-2027.",
    ]
    with pytest.raises(WorkbenchError, match="takes other answers"):
        checked(small, small.baseline.verdicts, rubric=[replace(GROUNDED, passing=("no",))])


def test_a_users_text_stays_text_in_junit_and_markdown(small):
    errors = [replace(v, status=Status.ERROR) for v in small.baseline.verdicts]
    found = checked(small, errors, name="![x](y) <b>|\x1b")
    suite = ElementTree.fromstring(ci_files.to_junit(found)).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("5", "3")
    assert "![x](y) <b>|" in suite.findtext("system-out")
    assert r"\!\[x\](y) \<b\>\|" in ci_files.to_markdown(found)
