"""Several judges on the same items, with paired intervals on their differences."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.evidence import Sampling, sampling
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.matched import Matched, match, pass_ranking
from workbench.analysis.thresholds.zones import zone_members
from workbench.domain.derived import is_derived
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.policy import DEFAULT_MAX_ERROR, Limits, Zone
from workbench.domain.run import JudgeUsage
from workbench.domain.verdict import Status
from workbench.stats.kappa import kappa, kappa_difference
from workbench.stats.proportion import proportion, share_difference


@dataclass(frozen=True, slots=True)
class Standing:
    """One judge's figures. Each difference is this judge less the reference, item by item."""

    judge: str
    accuracy: Estimate
    kappa: Estimate
    auroc: Estimate | None
    """How well it ranks passes above fails, which a judge of scores can be compared on too."""
    automated: Estimate
    """The share decided alone at the recommended thresholds for `max_error`.

    It is over the items that certify them, disputed and unanswered ones included."""
    accuracy_difference: Estimate | None
    kappa_difference: Estimate | None
    automated_difference: Estimate | None
    cost_per_1000: float | None
    latency: float | None
    """Mean seconds a call. Like the cost, it is over all the judge's runs."""


@dataclass(frozen=True, slots=True)
class Comparison:
    reference: str
    on_passing: bool
    max_error: float
    n: int
    left_out: int
    """Items with a consensus that some of the judges did not answer."""
    standings: list[Standing]
    """Highest kappa first."""

    @property
    def by_ranking(self) -> list[Standing]:
        """Highest AUROC first, where that is the only figure that the judges share. Else none."""
        unlabelled = any(s.kappa.reason is Undefined.NO_SUCH_LABELS for s in self.standings)
        ranked = sorted(self.standings, key=_area, reverse=True)
        return ranked if unlabelled and _area(ranked[0]) >= 0 else []

    @property
    def rivals(self) -> list[str] | None:
        """The judges that cannot be told from the leader. None where no gap from it is known."""
        if ranked := self.by_ranking:
            least = (ranked[0].auroc and ranked[0].auroc.low) or 0
            return [s.judge for s in ranked[1:] if _area(s) >= least]
        best, *others = self.standings
        gaps = {s.judge: s.kappa_difference.high for s in others if s.kappa_difference}
        if best.judge != self.reference or not gaps:
            return None
        return [name for name, high in gaps.items() if high is None or high >= 0]


@dataclass(frozen=True, eq=False)
class _Entrant:
    matched: Matched | None
    decided: NDArray[np.bool_]
    """For each labelled item of the certifying part."""
    kappa: Estimate
    auroc: Estimate | None


def compare(
    reports: Mapping[str, JudgeReport],
    *,
    on_passing: bool = False,
    reference: str | None = None,
    max_error: float = DEFAULT_MAX_ERROR,
) -> Comparison:
    """Compare judges, by the name to show. The reference defaults to the highest kappa."""
    items = next(iter(reports.values())).judged.items
    settled = items["human_passed" if on_passing else "human_label"].notna().to_numpy()
    matches = {name: match(report.judged, on_passing) for name, report in reports.items()}
    shared = settled.copy()
    for name, each in matches.items():
        judged = reports[name].judged
        usable = each.ids if each.n else judged.items.index[judged.has_status(Status.OK)]
        shared &= items.index.isin(usable)
    held_out = items["held_out"].to_numpy()
    certifying = items["labelled"].to_numpy() & (held_out | (not held_out.any()))
    ids = items.index[shared], items.index[certifying]
    designs = sampling(items, shared), sampling(items, certifying)
    limits = Limits(max_error, max_error)
    entrants = {name: _entrant(reports[name], matches[name], *ids, limits) for name in reports}
    ranked = sorted(entrants, key=lambda name: _merit(entrants[name]), reverse=True)
    reference = reference or ranked[0]
    standings = [
        _standing(name, entrants[name], entrants[reference], *designs, _usage(reports[name]))
        for name in ranked
    ]
    return Comparison(
        reference=reference,
        on_passing=on_passing,
        max_error=max_error,
        n=int(shared.sum()),
        left_out=int((settled & ~shared).sum()),
        standings=standings,
    )


def _entrant(
    report: JudgeReport, matched: Matched, shared: pd.Index, certifying: pd.Index, limits: Limits
) -> _Entrant:
    judged, decided = report.judged, np.zeros(len(certifying), dtype=bool)
    if choice := report.recommended_at(limits):
        values, policy = judged.items["pass_value"].reindex(certifying), choice.policy
        zones = zone_members(values, policy.accept.threshold, policy.reject.threshold)
        decided = ~zones[Zone.REVIEW]
    is_shared = judged.items.index.isin(shared)
    area = pass_ranking(judged.items, is_shared)
    if not matched.n:
        return _Entrant(
            None, decided, Estimate.undefined(len(shared), Undefined.NO_SUCH_LABELS), area
        )
    own = matched.where(is_shared[matched.rows])
    return _Entrant(own, decided, kappa(own.human, own.judge, len(own.labels), **own.design), area)


def _usage(report: JudgeReport) -> JudgeUsage | None:
    """A derived judge's own run is free, and says nothing of what its inputs cost."""
    return None if is_derived(report.judge) else report.usage


def _merit(entrant: _Entrant) -> tuple[float, float, int]:
    value = entrant.kappa.value
    area = entrant.auroc.value or 0 if entrant.auroc else 0
    return -np.inf if value is None else value, area, int(entrant.decided.sum())


def _standing(
    name: str,
    own: _Entrant,
    other: _Entrant,
    design: Sampling,
    certifying: Sampling,
    usage: JudgeUsage | None,
) -> Standing:
    mine, theirs = own.matched, other.matched
    accuracy_difference = by_kappa = automated_difference = None
    decided, rival = own.decided, other.decided
    if own is not other and (decided.any() or rival.any()):
        automated_difference = share_difference(decided, rival, **certifying)
    if own is not other and mine and theirs:
        accuracy_difference = share_difference(mine.agrees, theirs.agrees, **design)
        by_kappa = kappa_difference(
            mine.human, mine.judge, theirs.judge, len(mine.labels), **design
        )
    return Standing(
        judge=name,
        accuracy=proportion(mine.agrees, **design) if mine else own.kappa,
        kappa=own.kappa,
        auroc=own.auroc,
        automated=proportion(decided, **certifying),
        accuracy_difference=accuracy_difference,
        kappa_difference=by_kappa,
        automated_difference=automated_difference,
        cost_per_1000=usage.cost_per_1000_items if usage else None,
        latency=usage.latency if usage else None,
    )


def _area(standing: Standing) -> float:
    return -1 if standing.auroc is None or standing.auroc.value is None else standing.auroc.value
