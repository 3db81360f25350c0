"""The rule that turns measured drops into pass, fail or inconclusive."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from workbench.domain.phrases import counted, percent
from workbench.domain.regression_set import Result, Tolerances
from workbench.stats.gate import Drop

FALSE_ALARMS = 0.05


@dataclass(frozen=True)
class ClassResult:
    criterion: str
    name: str
    result: Result
    n: int
    before: float
    """The share of the class that the baseline got right."""
    after: float
    worse: int
    better: int
    upper_bound: float
    """With 95% confidence, the drop is no larger."""
    p_value: float
    detectable: float
    """About the smallest drop that would fail four times in five."""

    @property
    def sentence(self) -> str:
        return (
            f"{self.name} ({self.criterion}): right on {percent(self.after)} of "
            f"{counted(self.n, 'item')}, against {percent(self.before)} before; "
            f"{self.worse:,} got worse and {self.better:,} better."
        )


@dataclass(frozen=True)
class Measured:
    criterion: str
    name: str
    is_overall: bool
    before: float
    drop: Drop

    def judged(self, level: float, limits: Tolerances, *, has_changes: bool) -> ClassResult:
        drop, overall = self.drop, self.is_overall
        floor = limits.floor if overall else limits.class_floor
        if drop.p_value <= level and drop.value >= floor:
            result = Result.FAIL
        elif not has_changes or drop.upper < (limits.margin if overall else limits.class_margin):
            result = Result.PASS
        else:
            result = Result.INCONCLUSIVE
        return ClassResult(
            criterion=self.criterion,
            name=self.name,
            result=result,
            n=drop.n,
            before=self.before,
            after=round(self.before - drop.value, 12),
            worse=drop.worse,
            better=drop.better,
            upper_bound=drop.upper,
            p_value=drop.p_value,
            detectable=drop.detectable(level, floor),
        )


def judge_classes(
    measured: Sequence[Measured], tolerances: Tolerances, changed: Container[str]
) -> list[ClassResult]:
    """The classes share one allowance of false alarms. `changed` names the criteria that moved."""
    level = FALSE_ALARMS / len(measured)
    return [row.judged(level, tolerances, has_changes=row.criterion in changed) for row in measured]


def overall_result(classes: Sequence[ClassResult]) -> Result:
    results = {each.result for each in classes}
    return next(r for r in (Result.FAIL, Result.INCONCLUSIVE, Result.PASS) if r in results)
