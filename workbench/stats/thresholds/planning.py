"""How many labels a certificate needs, and what stands in its way."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from workbench.stats.thresholds.certificate import Certificate
from workbench.stats.thresholds.level import at_most, candidate_ranks, errors_allowed, shared_level

POWER = 0.8
MAX_LABELS = 100_000
"""No plan is made past this: nobody would label so many."""
# Every size up to 200, then steps of half a percent.
_ZONE_SIZES = np.unique(np.geomspace(1, MAX_LABELS, 2_400).round().astype(np.int64))
_LEAST_TELLING_ZONE = 5
_LEAST_SATURATED_ZONE = 10
_ZONES_TRIED = 12
_TYPICAL_SAMPLE = 300


@dataclass(frozen=True)
class Plan:
    """A sample that has an 80% chance of certifying a zone."""

    labels: int
    share: float
    """Of the outputs that the zone holds."""
    rate: float
    """The error that the zone is taken to have."""


class Obstacle(Enum):
    FEW_LABELS = auto()
    """Some zone looks good enough, and is too small to prove it."""
    FEW_CASES = auto()
    """So few items belong on this side that even a perfect judge would fail."""
    SATURATED = auto()
    """The surest value that the judge gives is itself wrong too often."""
    WEAK_JUDGE = auto()


def zone_size_needed(rate: float, max_error: float, level: float) -> int | None:
    """The independent items with which a zone that errs at `rate` passes 80% of the time."""
    power = at_most(_errors_allowed_in_each(max_error, level), _ZONE_SIZES, rate)
    enough = _ZONE_SIZES[power >= POWER]
    return int(enough[0]) if rate < max_error and len(enough) else None


def plan_labels(
    *, rate: float, share: float, max_error: float, confidence: float, design_effect: float = 1
) -> Plan | None:
    """Before any labels exist. None where the rate is too near the limit, or past it."""
    labels = _TYPICAL_SAMPLE
    # The level depends on the size of the sample, but so weakly that a second round settles it.
    for _ in range(2):
        level = shared_level(tuple(candidate_ranks(labels).tolist()), max_error, 1 - confidence)
        size = zone_size_needed(rate, max_error, level)
        if size is None or (labels := math.ceil(size * design_effect / share)) > MAX_LABELS:
            return None
    return Plan(labels, share, rate)


def diagnose(certificate: Certificate, labelled: int) -> tuple[Obstacle, Plan | None]:
    """Why nothing was certified on `labelled` items, and the sample that would be enough."""
    curve, limit = certificate.curve, certificate.max_error
    if plan := _cheapest_plan(certificate, labelled):
        return Obstacle.FEW_LABELS, plan
    clearly_wrong = at_most(curve.errors[0] - 1, curve.n[0], limit) > certificate.confidence
    cases = int(curve.n[-1] - curve.errors[-1])
    perfect = zone_size_needed(0, limit, certificate.level) or MAX_LABELS
    saturated = curve.n[0] >= _LEAST_SATURATED_ZONE and curve.rate[0] >= limit
    if cases < perfect and not (saturated and clearly_wrong):
        share = cases / labelled
        return Obstacle.FEW_CASES, Plan(math.ceil(perfect / share), share, 0) if cases else None
    return Obstacle.SATURATED if saturated else Obstacle.WEAK_JUDGE, None


@lru_cache(maxsize=64)
def _errors_allowed_in_each(max_error: float, level: float) -> NDArray[np.int64]:
    return errors_allowed(_ZONE_SIZES, max_error, level)


def _cheapest_plan(certificate: Certificate, labelled: int) -> Plan | None:
    curve, limit, tested = certificate.curve, certificate.max_error, certificate.candidates
    promising = tested[(curve.rate[tested] < limit) & (curve.n[tested] >= _LEAST_TELLING_ZONE)]
    # A zone with no errors so far is not taken to be flawless.
    rates = np.maximum(curve.rate, np.minimum(0.5 / (curve.n + 1), limit / 2))
    evidence = curve.size[promising] * (limit - rates[promising]) ** 2
    plans = []
    for zone in promising[np.argsort(-evidence)[:_ZONES_TRIED]]:
        if size := zone_size_needed(rates[zone], limit, certificate.level):
            # Scaling by the effective size covers the design effect and the zone's share at once.
            labels = max(math.ceil(labelled * size / curve.size[zone]), labelled + 1)
            plans.append(Plan(labels, float(curve.share[zone]), float(rates[zone])))
    cheapest = min(plans, key=lambda plan: plan.labels, default=None)
    return cheapest if cheapest and cheapest.labels <= max(MAX_LABELS, 3 * labelled) else None
