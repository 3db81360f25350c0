"""Holding a judge's verdicts to a regression set. It needs no database."""

from workbench.analysis.regression.check import Check, compare_runs
from workbench.analysis.regression.classes import FrozenCriterion, frozen_criteria
from workbench.domain.errors import WorkbenchError
from workbench.domain.regression_set import JudgeRun, RegressionSet, Tolerances


def check(frozen: RegressionSet, candidate: JudgeRun, tolerances: Tolerances) -> Check:
    frozen.baseline.require_same_answers(candidate.rubric)
    return compare_runs(frozen, checkable_criteria(frozen), candidate, tolerances)


def checkable_criteria(frozen: RegressionSet) -> list[FrozenCriterion]:
    return require_checkable(frozen.baseline.name, frozen_criteria(frozen))


def require_checkable(judge: str, criteria: list[FrozenCriterion]) -> list[FrozenCriterion]:
    if criteria:
        return criteria
    raise WorkbenchError(
        f'"{judge}" has no verdict that can be right or wrong on an item with a '
        "consensus. Run it on the current criteria. If it only gives scores, save a policy for it "
        "first."
    )
