"""What a given pair of thresholds would do. It is quick enough to follow a slider."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from workbench.analysis.evidence import sampling
from workbench.analysis.remembering import remembered
from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.sides import Edge
from workbench.analysis.thresholds.zones import (
    Members,
    ZoneFigures,
    confirmed_figures,
    with_the_rest,
    zone_figures,
    zone_members,
)
from workbench.domain.answer import Basis
from workbench.domain.estimate import Estimate, Undefined
from workbench.domain.policy import Policy, Side, Zone
from workbench.domain.rubric import Kind
from workbench.stats.proportion import proportion


class Doubt(StrEnum):
    """Why a threshold is not certified."""

    BARRED = auto()
    NO_ITEMS = auto()
    ALWAYS_REVIEWED = auto()
    OVER_LIMIT = auto()
    BETWEEN_TESTS = auto()
    TOO_FEW = auto()
    NOT_CONFIRMED = auto()
    """A draw decides the side, and this is none of the thresholds that it has certified."""


@dataclass(frozen=True, eq=False)
class Choice:
    analysis: Analysis
    policy: Policy
    """Its sides' reasons are for presentation to fill in."""
    zones: dict[Zone, ZoneFigures]
    bad_accepted: Estimate
    """The share of all bad outputs, or of all misjudged pairs, that would get through."""
    mistakes: list[int]
    """The ids of the items that would be decided wrongly."""
    weak_edges: dict[Zone, Edge]
    overruled: dict[Zone, tuple[int, int]]
    """The items put in a zone against the judge's own odds, and how many of them rightly."""

    @property
    def automated(self) -> float:
        return 1 - (self.zones[Zone.REVIEW].share.value or 0)

    @property
    def rests_on_sample(self) -> bool:
        return self.policy.rests_on_sample

    @property
    def reviews_per_1000(self) -> int:
        return round(1000 * (1 - self.automated))


@remembered
def recommend(analysis: Analysis) -> Choice:
    """The certified thresholds that decide the most, and none on a side that has none."""
    return choose(analysis, analysis.recommended(Zone.ACCEPT), analysis.recommended(Zone.REJECT))


def choose_widest(analysis: Analysis) -> Choice:
    """Each side's widest certified threshold. It is the recommendation unless they overlap."""
    widest = analysis.widest(Zone.ACCEPT), analysis.widest(Zone.REJECT)
    is_recommended = widest == (
        analysis.recommended(Zone.ACCEPT),
        analysis.recommended(Zone.REJECT),
    )
    return recommend(analysis) if is_recommended else choose(analysis, *widest)


def choose(analysis: Analysis, accept: float | None, reject: float | None) -> Choice:
    """Judge any thresholds, certified or not. None leaves that side to people."""
    accept, reject = (
        None if threshold is None else analysis.sides[zone].untied(threshold)
        for zone, threshold in ((Zone.ACCEPT, accept), (Zone.REJECT, reject))
    )
    policy = Policy(
        criterion=analysis.criterion.name,
        criterion_fingerprint=analysis.criterion.fingerprint,
        judge=analysis.judge.name,
        version=analysis.judge.version,
        basis=analysis.basis,
        confidence=analysis.limits.confidence,
        accept=_side(analysis, Zone.ACCEPT, accept),
        reject=_side(analysis, Zone.REJECT, reject),
        provisional=False,
        held_out=analysis.held_out,
        saved_before=analysis.history.saved_before,
    )
    if policy.rests_on_sample:
        policy = replace(policy, provisional=analysis.unfinished > 0)
    items = analysis.items
    members = zone_members(items["pass_value"], accept, reject)
    wrong = {zone: items[zone].to_numpy(bool) for zone in analysis.sides}
    bad, is_pairwise = wrong[Zone.ACCEPT], analysis.criterion.kind is Kind.PAIRWISE
    return Choice(
        analysis=analysis,
        policy=policy,
        zones=_zones(analysis, policy, members),
        bad_accepted=proportion(
            members[Zone.ACCEPT][bad],
            **sampling(items, bad),
            if_empty=Undefined.NO_MISJUDGED_PAIR if is_pairwise else Undefined.NO_BAD_OUTPUT,
        ),
        mistakes=[i for zone in wrong for i in items.index[members[zone] & wrong[zone]].tolist()],
        weak_edges=_weak_edges(analysis, policy),
        overruled={} if is_pairwise else _overruled(analysis, members),
    )


def doubt_about(analysis: Analysis, zone: Zone, threshold: float) -> Doubt | None:
    side = analysis.sides[zone]
    certificate, at = side.certificate, side.position(threshold)
    if analysis.bar_on(zone):
        return Doubt.BARRED
    if side.certifies(threshold):
        return None
    if analysis.draw_on(zone):
        return Doubt.NOT_CONFIRMED
    if at is None:
        return Doubt.NO_ITEMS
    if certificate.curve.thresholds[at] < side.lowest:
        return Doubt.ALWAYS_REVIEWED
    if certificate.curve.rate[at] > certificate.max_error:
        return Doubt.OVER_LIMIT
    return Doubt.BETWEEN_TESTS if certificate.fails_by_neighbour(at) else Doubt.TOO_FEW


def _zones(analysis: Analysis, policy: Policy, members: Members) -> dict[Zone, ZoneFigures]:
    """A draw says nothing of what an overlap leaves of its zone."""
    sampled = zone_figures(analysis.items, members)
    confirmed = {
        zone: confirmed_figures(attempt, policy.side(zone).threshold or 0.0)
        for zone in policy.confirmed_zones
        if (attempt := analysis.draw_on(zone)) and not policy.overlap
    }
    return with_the_rest(sampled | confirmed) if confirmed else sampled


def _overruled(analysis: Analysis, members: Members) -> dict[Zone, tuple[int, int]]:
    items, found = analysis.items, {}
    for zone, side in analysis.sides.items():
        against_odds = side.sign * (items["pass_value"].to_numpy() - 0.5) < 0
        wrong = items[zone].to_numpy(bool)[members[zone] & against_odds]
        if len(wrong) and analysis.basis is Basis.PROBABILITY:
            found[zone] = len(wrong), int((~wrong).sum())
    return found


def _weak_edges(analysis: Analysis, policy: Policy) -> dict[Zone, Edge]:
    """None with an overlap, which sends each zone's edge to review."""
    return {
        zone: edge
        for zone, side in analysis.sides.items()
        if policy.side(zone).certified
        and not policy.overlap
        and (edge := side.weak_edge(policy.side(zone).threshold))
    }


def _side(analysis: Analysis, zone: Zone, threshold: float | None) -> Side:
    limit = analysis.limits.on(zone)
    if threshold is None:
        return Side(None, False, limit, 0, 0)
    n, errors, _ = analysis.sides[zone].counts(threshold)
    method = None if doubt_about(analysis, zone, threshold) else analysis.sides[zone].method
    return Side(float(threshold) + 0.0, method is not None, limit, n, errors, method=method)
