"""What freezing a study now would give."""

from dataclasses import dataclass
from typing import Self

from workbench.analysis.regression.classes import FrozenCriterion
from workbench.domain.regression_set import RegressionSet


@dataclass(frozen=True)
class SetPreview:
    """What a lead is told of a set. It takes a fraction of the time that the set itself does."""

    judge: str
    item_count: int
    policy_count: int
    criteria: list[FrozenCriterion]
    disputed: int
    unlabelled: int
    """Items of the sample that were left out."""
    excluded_after_verdicts: int


@dataclass(frozen=True)
class SetDraft(SetPreview):
    frozen: RegressionSet

    @classmethod
    def of(
        cls,
        frozen: RegressionSet,
        criteria: list[FrozenCriterion],
        unlabelled: int = 0,
        excluded_after_verdicts: int = 0,
    ) -> Self:
        return cls(
            judge=frozen.baseline.name,
            item_count=len(frozen.items),
            policy_count=len(frozen.policies),
            criteria=criteria,
            disputed=len({agreed.item_id for agreed in frozen.consensus if agreed.label is None}),
            unlabelled=unlabelled,
            excluded_after_verdicts=excluded_after_verdicts,
            frozen=frozen,
        )
