"""One side of a policy, accept or reject, in the judge's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from workbench.analysis.evidence import sampling
from workbench.domain.answer import Basis
from workbench.domain.digits import written_out
from workbench.domain.policy import CertificateMethod, Limits, Zone
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.sample import PILOT_BELOW, pilot_confidence
from workbench.stats.thresholds.certificate import Certificate, certify
from workbench.stats.thresholds.curve import error_curve
from workbench.stats.thresholds.frontier import LIMITS, widest_at_each_limit
from workbench.stats.thresholds.planning import Obstacle, Plan, diagnose

_LEAST_DIGITS = 4
_LEAST_EDGE_ERRORS = 2


class SampleTest(Enum):
    """How much of a side's risk the sample's own test may take."""

    WHOLE = auto()
    PILOT = auto()
    """A small part, until the sample is topped up."""
    SPENT = auto()
    """A pilot's part for good, since a draw has taken the rest."""


class Edge(NamedTuple):
    """The items that a zone takes in beyond a narrower threshold."""

    threshold: float
    n: int
    rate: float
    """The weighted share of errors among them."""


@dataclass(frozen=True, eq=False)
class SideEvidence:
    """The reject side is certified on negated values, which this class hides."""

    method: ClassVar = CertificateMethod.SIMULTANEOUS

    zone: Zone
    certificate: Certificate
    lowest: float
    """No threshold past this, in the certificate's direction, is tested."""
    labelled: int
    ties: Sequence[tuple[float, float]] = ()
    """Spans of pass values that count as one, which a fitted judge's folds have spread out."""
    topped_up_confidence: float | None = None
    """For a pilot, that at which its items would be tested as part of a larger sample."""

    @property
    def sign(self) -> int:
        return _sign(self.zone)

    @property
    def best(self) -> float | None:
        """The threshold that passed its test and decides the most."""
        lowest = self.certificate.recommended
        return None if lowest is None else self.sign * lowest

    @cached_property
    def widest_by_limit(self) -> dict[float, float | None]:
        """The widest certified threshold at each whole-percent limit."""
        thresholds, own = self.certificate.curve.thresholds, self.certificate.max_error
        widest = {
            limit: None if at is None else self.sign * float(thresholds[at])
            for limit, at in zip(LIMITS, widest_at_each_limit(self.certificate), strict=True)
        }
        return widest | {own: self.best} if own in widest else widest

    @cached_property
    def diagnosis(self) -> tuple[Obstacle, Plan | None]:
        """What keeps this side from a certificate, and the labels that might get it one."""
        own, confidence = self.certificate, self.topped_up_confidence
        if confidence is None:
            return diagnose(own, self.labelled)
        whole = certify(
            own.curve, max_error=own.max_error, confidence=confidence, lowest=self.lowest
        )
        obstacle, plan = diagnose(whole, self.labelled)
        return obstacle, plan and replace(plan, labels=max(plan.labels, PILOT_BELOW))

    def untied(self, threshold: float) -> float:
        """One that splits a tie moves inward past it, to decide only what the curve counts."""
        for span in self.ties:
            outer, inner = span[:: self.sign]
            if self.sign * outer < self.sign * threshold <= self.sign * inner:
                return math.nextafter(inner, self.sign * math.inf)
        return threshold

    def position(self, threshold: float | None) -> int | None:
        """The threshold's entry in the curve, or None where it holds no item."""
        return None if threshold is None else self.certificate.curve.position(self.sign * threshold)

    def certifies(self, threshold: float) -> bool:
        return self.certificate.certifies(self.sign * threshold)

    def counts(self, threshold: float) -> tuple[int, int, float]:
        """The labelled items at or beyond a threshold, their errors, and the weighted rate."""
        curve, at = self.certificate.curve, self.position(threshold)
        if at is None:
            return 0, 0, 0.0
        return int(curve.n[at]), int(curve.errors[at]), float(curve.rate[at])

    def share(self, threshold: float | None) -> float:
        position = self.position(threshold)
        return 0.0 if position is None else float(self.certificate.curve.share[position])

    def weak_edge(self, threshold: float | None) -> Edge | None:
        """The outer part of a zone, if most of it is wrong and the rest is certified."""
        curve, end = self.certificate.curve, self.position(threshold)
        inner = np.flatnonzero(self.certificate.holds[: end or 0])
        if end is None or not len(inner):
            return None
        right_less_wrong = np.round(curve.share * (1 - 2 * curve.rate), 9)
        best = inner[::-1][right_less_wrong[inner[::-1]].argmax()]
        n, errors = (int(counts[end] - counts[best]) for counts in (curve.n, curve.errors))
        if right_less_wrong[best] <= right_less_wrong[end] or errors < _LEAST_EDGE_ERRORS:
            return None
        share, wrong = (f[end] - f[best] for f in (curve.share, curve.share * curve.rate))
        return Edge(self.sign * float(curve.thresholds[best]), n, round(float(wrong / share), 9))

    def written(self, threshold: float) -> str:
        """The threshold in few digits, yet such that typing them selects the same items."""
        exact = Decimal(str(self.sign * threshold))
        for digits in range(_LEAST_DIGITS, 18):
            short = self.sign * float(Context(digits, ROUND_FLOOR).plus(exact))
            if self.position(short) == self.position(threshold):
                break
        return written_out(short)

    def candidates(self) -> pd.DataFrame:
        """The tested thresholds, rising, each with its zone's figures."""
        curve, tested = self.certificate.curve, self.certificate.candidates
        columns = {
            "threshold": self.sign * curve.thresholds[tested],
            "n": curve.n[tested],
            "errors": curve.errors[tested],
            "share": curve.share[tested],
            "rate": curve.rate[tested],
            "bound": self.certificate.upper_bounds(),
            "certified": self.certificate.certified,
        }
        return pd.DataFrame(columns).sort_values("threshold", ignore_index=True)


def weigh_side(
    zone: Zone,
    items: pd.DataFrame,
    errors: pd.Series,
    criterion: Criterion,
    basis: Basis,
    limits: Limits,
    ties: Sequence[tuple[float, float]] = (),
    test: SampleTest = SampleTest.WHOLE,
) -> SideEvidence:
    """Certify one side on labelled items, given which of them it would be wrong to put there."""
    values = items["pass_value"].to_numpy(dtype=float, copy=True)
    for low, high in ties:
        values[(low <= values) & (values <= high)] = low if zone is Zone.ACCEPT else high
    curve = error_curve(_sign(zone) * values, errors, **sampling(items))
    lowest = lowest_tested(zone, criterion, basis)
    whole = limits.confidence
    confidence = whole if test is SampleTest.WHOLE else pilot_confidence(whole)
    certificate = certify(curve, max_error=limits.on(zone), confidence=confidence, lowest=lowest)
    topped_up = whole if test is SampleTest.PILOT else None
    return SideEvidence(zone, certificate, lowest, len(items), ties, topped_up)


def _sign(zone: Zone) -> int:
    return 1 if zone is Zone.ACCEPT else -1


def lowest_tested(zone: Zone, criterion: Criterion, basis: Basis) -> float:
    """In the certificate's direction, so negated on the reject side."""
    if criterion.kind is Kind.PAIRWISE:
        # A tie has a pass value of 0, and no winner to take.
        return float(np.nextafter(0, 1))
    if criterion.kind is Kind.SCALE and basis is Basis.LEVEL:
        failing, passing = border_levels(criterion)
        return passing if zone is Zone.ACCEPT else -failing
    return -np.inf


def border_levels(scale: Criterion) -> tuple[int, int]:
    """The highest level that fails, and the lowest that passes."""
    first_passing = len(scale.levels) - len(scale.passing)
    return scale.levels[first_passing - 1], scale.levels[first_passing]
