"""A judge against the consensus."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from workbench.analysis.evidence import Judged
from workbench.analysis.matched import PASS_FAIL, Matched, match
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Status
from workbench.stats.kappa import confusion, kappa
from workbench.stats.proportion import proportion


@dataclass(frozen=True, slots=True)
class LabelFigures:
    label: str
    prevalence: Estimate
    """The share of items to which people gave this label."""
    recall: Estimate
    precision: Estimate


@dataclass(frozen=True, slots=True)
class Baseline:
    """What a judge would score by always giving one answer."""

    label: str
    accuracy: Estimate


@dataclass(frozen=True, slots=True)
class Scorecard:
    """A confusion matrix of counts, and the figures that follow from it once weighted."""

    labels: list[str]
    confusion: list[list[int]]
    accuracy: Estimate
    kappa: Estimate
    weighted_kappa: Estimate | None
    by_label: list[LabelFigures]
    baseline: Baseline


@dataclass(frozen=True, slots=True)
class Agreement:
    n: int
    missing: int
    missing_by_status: dict[str, int]
    exact: Scorecard | None
    """None without a single item that has both a consensus and a label from the judge."""
    pass_fail: Scorecard | None


def agreement(judged: Judged) -> Agreement:
    criterion, items = judged.criterion, judged.items
    settled, has_label = (~items[f"{side}_label"].array.isna() for side in ("human", "judge"))
    usable = has_label if has_label.any() else judged.has_status(Status.OK)
    statuses = Counter(items["status"].array[settled & ~usable].tolist())
    return Agreement(
        n=int((settled & usable).sum()),
        missing=statuses.total(),
        missing_by_status={
            "no_label" if status == Status.OK else status: count
            for status, count in statuses.most_common()
        },
        exact=_scorecard(match(judged, False), criterion.levels, _always_passing(criterion)),
        pass_fail=_scorecard(match(judged, True), (), PASS_FAIL[0]),
    )


def _always_passing(criterion: Criterion) -> str | None:
    return criterion.passing[0] if criterion.kind is Kind.BINARY else None


def _scorecard(matched: Matched, levels: tuple[int, ...], always: str | None) -> Scorecard | None:
    """The baseline gives the label `always`, or else the one that people gave most."""
    if not matched.n:
        return None
    labels, design = matched.labels, matched.design
    table = (matched.human, matched.judge, len(labels))
    by_label = [_label_figures(matched, code) for code in range(len(labels))]
    commonest = int(np.bincount(matched.human, design["weights"]).argmax())
    baseline = by_label[commonest if always is None else labels.index(always)]
    return Scorecard(
        labels=list(labels),
        confusion=confusion(*table).tolist(),
        accuracy=proportion(matched.agrees, **design),
        kappa=kappa(*table, **design),
        weighted_kappa=kappa(*table, levels=levels, **design) if levels else None,
        by_label=by_label,
        baseline=Baseline(baseline.label, baseline.prevalence),
    )


def _label_figures(matched: Matched, code: int) -> LabelFigures:
    return LabelFigures(
        label=matched.labels[code],
        prevalence=proportion(matched.human == code, **matched.design),
        recall=matched.accuracy_where(matched.human == code, Undefined.NEVER_BY_PEOPLE),
        precision=matched.accuracy_where(matched.judge == code, Undefined.NEVER_BY_JUDGE),
    )
