"""The classes of a regression set's items, and what it means for a judge to be right in each."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import NamedTuple, Self

import pandas as pd

from workbench.analysis.evidence import Evidence, Judged
from workbench.analysis.records import evidence_from, judged_from
from workbench.domain.answer import Answer, answer_of, pass_value, passes
from workbench.domain.policy import Policy, Zone
from workbench.domain.regression_set import JudgeRun, RegressionSet
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Status, Verdict

_ANSWER = ["status", "label", "passed", "zone"]


class ClassKind(StrEnum):
    ALL = auto()
    LABEL = auto()
    PASSED = auto()
    FAILED = auto()
    BAD_NOT_ACCEPTED = auto()
    GOOD_NOT_REJECTED = auto()
    WRONG_WINNER_NOT_ACCEPTED = auto()


class ItemClass(NamedTuple):
    kind: ClassKind
    label: str | None = None


Correct = dict[ItemClass, pd.Series]
"""For each class, whether the judge is right on each of its items."""


@dataclass(frozen=True, eq=False)
class FrozenCriterion:
    """One criterion of a set. Its baseline settles what is compared: labels, passing or zones."""

    criterion: Criterion
    evidence: Evidence
    labelled: pd.DataFrame
    """The labelled items, with the baseline's answers."""
    policy: Policy | None

    @classmethod
    def of(cls, judged: Judged, policy: Policy | None) -> Self:
        items = judged.items
        return cls(judged.criterion, judged.evidence, items[items["labelled"]], policy)

    @property
    def is_checkable(self) -> bool:
        """Whether any item is in a class, which no run's answers can change."""
        return bool(self.correct(pd.DataFrame(None, self.labelled.index, _ANSWER, dtype=object)))

    def without_examples_of(self, run: JudgeRun) -> Self:
        """Here a missing answer is wrong, and an example is neither right nor wrong."""
        own = self.criterion.name, Status.EXAMPLE
        ids = {v.item_id for v in run.verdicts if (v.criterion, v.status) == own}
        return replace(self, labelled=self.labelled[~self.labelled.index.isin(ids)])

    def answers(self, run: JudgeRun, repeat: int | None = None) -> pd.DataFrame:
        """Each labelled item's answer, with None for what it lacks."""
        by_item = defaultdict(list)
        for verdict in run.verdicts:
            if verdict.criterion == self.criterion.name and repeat in (None, verdict.repeat):
                by_item[verdict.item_id].append(verdict)
        ids = self.labelled.index
        rows = [self._row(by_item[item_id]) for item_id in ids]
        return pd.DataFrame(rows, ids, _ANSWER, dtype=object)

    def correct(self, answers: pd.DataFrame) -> Correct:
        """A missing answer is wrong, and a disputed item is in no class."""
        by_label, by_passing = self._by_label(answers), self._by_passing(answers)
        found = by_label or by_passing
        if found:
            found = {ItemClass(ClassKind.ALL): pd.concat(found.values()), **found}
        if self.criterion.kind is not Kind.BINARY:
            found |= by_passing
        return {key: right for key, right in (found | self._by_zone(answers)).items() if len(right)}

    def _row(self, verdicts: list[Verdict]) -> tuple[object, ...]:
        answer = answer_of(verdicts, self.criterion) if verdicts else Answer(Status.ERROR)
        policy = self.policy
        zone = policy and policy.zone(pass_value(answer, self.criterion, policy.basis)).value
        status = answer.status.value if verdicts else "missing"
        return status, answer.label, passes(answer, self.criterion), zone

    def _by_label(self, answers: pd.DataFrame) -> Correct:
        human = self.labelled["human_label"]
        labels = self.criterion.labels if self.labelled["judge_label"].notna().any() else ()
        return {ItemClass(ClassKind.LABEL, k): answers["label"][human == k] == k for k in labels}

    def _by_passing(self, answers: pd.DataFrame) -> Correct:
        if self.labelled["judge_passed"].notna().any():
            passed = answers["passed"]
        elif self.policy and self.policy.decides:
            # A score has no label, so only its zone can be right or wrong.
            passed = answers["zone"].map({Zone.ACCEPT: True, Zone.REJECT: False})
        else:
            return {}
        good = self.labelled["human_passed"]
        return {
            ItemClass(ClassKind.PASSED): passed[good].eq(True),
            ItemClass(ClassKind.FAILED): passed[~good].eq(False),
        }

    def _by_zone(self, answers: pd.DataFrame) -> Correct:
        accepted, rejected = answers["zone"] == Zone.ACCEPT, answers["zone"] == Zone.REJECT
        good, winner = self.labelled["human_passed"], self.labelled["human_label"]
        found = {}
        if self.policy and self.policy.accept.threshold is not None:
            if self.criterion.kind is Kind.PAIRWISE:
                wrongly = (accepted & (answers["label"] != winner))[winner.notna()]
                found[ItemClass(ClassKind.WRONG_WINNER_NOT_ACCEPTED)] = ~wrongly
            else:
                found[ItemClass(ClassKind.BAD_NOT_ACCEPTED)] = ~accepted[~good]
        if self.policy and self.policy.reject.threshold is not None:
            found[ItemClass(ClassKind.GOOD_NOT_REJECTED)] = ~rejected[good]
        return found


def frozen_criteria(frozen: RegressionSet) -> list[FrozenCriterion]:
    """Those on which the baseline can be right or wrong."""
    run, sample, found = frozen.baseline, frozen.items.outlines, []
    for criterion in run.rubric:
        evidence = evidence_from(
            criterion, sample, frozen.labels, frozen.held_out, hand_picked=frozen.hand_picked
        )
        evidence = replace(evidence, is_pilot=frozen.is_pilot)
        judged = judged_from(evidence, run.name, run.version, run.verdicts)
        whole = FrozenCriterion.of(judged, frozen.policy_on(criterion.name))
        found.append(whole.without_examples_of(run))
    return [each for each in found if each.is_checkable]


def checkable_in_study(judged: Iterable[Judged], policies: list[Policy]) -> list[FrozenCriterion]:
    """As `frozen_criteria` would find them in a set, but by the study's own ids."""
    by_name, found = {policy.criterion: policy for policy in policies}, []
    for each in judged:
        whole = FrozenCriterion.of(each, by_name.get(each.criterion.name))
        is_example = whole.labelled["status"].eq(Status.EXAMPLE)
        found.append(replace(whole, labelled=whole.labelled[~is_example]))
    return [each for each in found if each.is_checkable]
