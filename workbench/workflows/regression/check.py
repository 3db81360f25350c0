"""Holding a judge's verdicts to a regression set. It needs no database."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from workbench.domain.phrases import counted, percent
from workbench.domain.regression_set import JudgeRun, RegressionSet, Result, Tolerances
from workbench.stats.gate import paired_drop
from workbench.workflows.regression.certificates import (
    Certificate,
    recheck_certificate,
    stability_note,
)
from workbench.workflows.regression.changes import Change, changes
from workbench.workflows.regression.differences import differences
from workbench.workflows.regression.rule import ClassResult, Measured, judge_classes, overall_result
from workbench.workflows.regression.yardstick import Yardstick, yardsticks


@dataclass(frozen=True)
class Check:
    result: Result
    summary: str
    judge: str
    baseline: str
    differences: list[str]
    tests: list[ClassResult]
    certificates: list[Certificate]
    notes: list[str]
    changed: list[Change]

    def to_json(self) -> dict[str, Any]:
        """These keys are a public promise: add to them, and keep them."""
        return asdict(self)


def check(frozen: RegressionSet, candidate: JudgeRun, tolerances: Tolerances) -> Check:
    found = differences(frozen.baseline, candidate)
    sticks = yardsticks(frozen)
    changed = [change for each in sticks for change in changes(each, frozen.baseline, candidate)]
    measured = [row for each in sticks for row in _measure(each, frozen.baseline, candidate)]
    tests = judge_classes(measured, tolerances, {change.criterion for change in changed})
    result = overall_result(tests)
    certificates = [c for each in sticks if (c := recheck_certificate(each, candidate))]
    summary = _summary(result, tests, len({change.item_id for change in changed}))
    if result is not Result.FAIL and any(c.was_certified > c.certified for c in certificates):
        summary += " But the frozen thresholds are no longer certified: choose them again."
    notes = [
        frozen.notice,
        _sensitivity(tests),
        *(stability_note(each, candidate) for each in sticks),
    ]
    return Check(
        result=result,
        summary=summary,
        judge=candidate.reference,
        baseline=frozen.baseline.reference,
        differences=found,
        tests=tests,
        certificates=certificates,
        notes=[note for note in notes if note],
        changed=changed,
    )


def _measure(yardstick: Yardstick, baseline: JudgeRun, candidate: JudgeRun) -> list[Measured]:
    """Equal repeats are compared run for run. Otherwise each side's repeats are merged first."""
    paired = len(baseline.repeats) == len(candidate.repeats)
    before, after = (
        [yardstick.classes(yardstick.answers(run, r)) for r in (run.repeats if paired else [None])]
        for run in (baseline, candidate)
    )
    measured = []
    for position, of in enumerate(before[0]):
        was, now = (
            np.sum([classes[position].right.to_numpy(int) for classes in side], axis=0)
            for side in (before, after)
        )
        groups = yardstick.people.loc[of.right.index, "cluster"]
        drop = paired_drop(was - now, groups, len(before))
        right = was.mean() / len(before)
        measured.append(Measured(yardstick.criterion.name, of.name, of.is_overall, right, drop))
    return measured


def _summary(result: Result, tests: list[ClassResult], changed: int) -> str:
    deciding = [test for test in tests if test.result is result]
    if result is Result.FAIL:
        worst = max(deciding, key=lambda test: test.before - test.after)
        return f"Fail: the judge got worse. {worst.sentence}"
    if result is Result.INCONCLUSIVE:
        widest = max(deciding, key=lambda test: test.upper_bound)
        return (
            f"Inconclusive: no drop is proven, but one of {percent(widest.upper_bound)} cannot be "
            f"ruled out. {widest.sentence} Read the changed items, or label more and freeze again."
        )
    if changed:
        return f"Pass: {counted(changed, 'item')} changed, and a drop that matters is ruled out."
    return "Pass: no item changed."


def _sensitivity(tests: list[ClassResult]) -> str:
    best, worst = (pick(tests, key=lambda test: test.detectable) for pick in (min, max))
    return (
        f"This set can detect a drop of about {percent(best.detectable)} at best ({best.name}), "
        f"and {percent(worst.detectable)} at worst ({worst.name}, {counted(worst.n, 'item')}). "
        "Smaller drops will often go unnoticed."
    )
