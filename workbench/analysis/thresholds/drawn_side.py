"""A side of a policy that a confirmation draw decides, in place of the sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.confirmation import Attempt, attempts_on
from workbench.analysis.thresholds.sides import Edge, SideEvidence
from workbench.domain.policy import CertificateMethod, Limits, SavedPolicy, Zone
from workbench.stats.thresholds.planning import Obstacle, Plan


@dataclass(frozen=True, eq=False)
class DrawnSide(SideEvidence):
    """Only the draw's own cuts can be certified. Their shares are of the whole pool."""

    method: ClassVar = CertificateMethod.CONFIRMATION

    attempt: Attempt = field(kw_only=True)
    sample: SideEvidence = field(kw_only=True)
    """It describes any other threshold."""

    @cached_property
    def diagnosis(self) -> tuple[Obstacle, Plan | None]:
        return self.sample.diagnosis

    def untied(self, threshold: float) -> float:
        return threshold if self._is_cut(threshold) else self.sample.untied(threshold)

    def certifies(self, threshold: float) -> bool:
        return threshold in self.attempt.confirmed

    def counts(self, threshold: float) -> tuple[int, int, float]:
        is_cut = self._is_cut(threshold)
        return super().counts(threshold) if is_cut else self.sample.counts(threshold)

    def weak_edge(self, threshold: float | None) -> Edge | None:
        among_drawn = SideEvidence(self.zone, self.attempt.certificate, self.lowest, self.labelled)
        return among_drawn.weak_edge(threshold)

    def written(self, threshold: float) -> str:
        is_cut = self._is_cut(threshold)
        return repr(threshold).removesuffix(".0") if is_cut else self.sample.written(threshold)

    def candidates(self) -> pd.DataFrame:
        if self.attempt.is_under_way:
            return self.sample.candidates().assign(certified=False)
        return super().candidates().query("n > 0").reset_index(drop=True)

    def _is_cut(self, threshold: float) -> bool:
        return threshold in self.attempt.plan.cuts


def deciding_side(
    sample: SideEvidence, attempts: Sequence[Attempt], limits: Limits, share: float
) -> SideEvidence:
    """The side as a draw decides it, or else as the sample does, which certifies `share`."""
    max_error = limits.on(sample.zone)
    attempt = deciding_attempt(attempts, max_error, limits.confidence, share)
    if attempt is None:
        return sample
    curve = replace(attempt.certificate.curve, share=np.array(attempt.plan.shares))
    certificate = replace(attempt.certificate, curve=curve, max_error=max_error)
    return DrawnSide(
        sample.zone, certificate, sample.lowest, attempt.labelled, attempt=attempt, sample=sample
    )


def deciding_attempt(
    attempts: Sequence[Attempt], max_error: float, confidence: float, sample_share: float
) -> Attempt | None:
    """Which of one side's draws decides it, if any.

    Making a draw fixes the method at the limit and confidence that it was made for, whatever it
    comes to show. At looser ones, a confirmed draw gives way to a sample that certifies more.
    Draws share one risk, so the widest of them may be taken.
    """
    meeting = [
        each
        for each in attempts
        if each.stands and each.plan.max_error <= max_error and each.plan.confidence >= confidence
    ]
    best = max(reversed(meeting), key=lambda each: each.share, default=None)
    own = [a for a in meeting if (a.plan.max_error, a.plan.confidence) == (max_error, confidence)]
    if best and best.share and (own or best.share >= sample_share):
        return best
    return own[-1] if own else None


def standing_cuts(attempts: Iterable[Attempt], limits: Limits) -> set[float]:
    """The thresholds that these draws certify today, within these limits."""
    return {cut for each in attempts if each.plan.meets(limits) for cut in each.confirmed}


def limits_in_view(judged: Judged, saved: SavedPolicy | None) -> Limits:
    """Those that the lead last worked to, in a saved policy or a draw."""
    limits = saved.policy.limits if saved else Limits()
    for zone in (Zone.ACCEPT, Zone.REJECT):
        for attempt in attempts_on(judged, zone):
            if attempt.stands and not (saved and saved.saved_at > attempt.drawn_at):
                limits = limits.with_limit(zone, attempt.plan.max_error)
                limits = replace(limits, confidence=attempt.plan.confidence)
    return limits
