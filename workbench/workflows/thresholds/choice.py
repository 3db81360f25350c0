"""What a given pair of thresholds would do. It is quick enough to follow a slider."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from workbench.domain.answer import Basis
from workbench.domain.errors import WorkbenchError
from workbench.domain.estimate import Estimate
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.policy import Policy, Side, Zone
from workbench.stats.proportion import proportion
from workbench.workflows.evidence import sampling
from workbench.workflows.thresholds.analysis import HAND_PICKED, Analysis
from workbench.workflows.thresholds.sides import SideEvidence
from workbench.workflows.thresholds.wording import at_most, exact_percent, instruction, terms_for

_NO_SUCH_SIDE = "A pairwise criterion has no reject threshold."


@dataclass(frozen=True, slots=True)
class ZoneFigures:
    """The labelled items that end in a zone, once any overlap has gone to review."""

    n: int
    share: Estimate
    errors: int | None
    """None in the review zone, where people decide."""
    error_rate: Estimate | None
    disputed: int


@dataclass(frozen=True, slots=True)
class Choice:
    policy: Policy
    rule: str
    """The policy in plain words."""
    zones: dict[Zone, ZoneFigures]
    bad_accepted: Estimate
    """The share of all bad outputs, or of all misjudged pairs, that would get through."""
    consequences: str
    mistakes: list[int]
    """The ids of the items that would be decided wrongly."""
    warnings: list[str]
    notes: list[str]

    @property
    def automated(self) -> float:
        return 1 - (self.zones[Zone.REVIEW].share.value or 0)

    @property
    def reviews_per_1000(self) -> int:
        return round(1000 * (1 - self.automated))

    def to_json(self) -> dict[str, Any]:
        return self.policy.to_json() | {
            "rule": self.rule,
            "zones": {zone.value: asdict(figures) for zone, figures in self.zones.items()},
            "bad_accepted": asdict(self.bad_accepted),
            "reviews_per_1000": self.reviews_per_1000,
            "warnings": self.warnings,
            "notes": self.notes,
        }


def recommend(analysis: Analysis) -> Choice:
    """The certified thresholds that decide the most, and none on a side that has none."""
    return choose(analysis, analysis.recommended(Zone.ACCEPT), analysis.recommended(Zone.REJECT))


def choose(analysis: Analysis, accept: float | None, reject: float | None) -> Choice:
    """Judge any thresholds, certified or not. None leaves that side to people."""
    policy = Policy(
        criterion=analysis.criterion.name,
        criterion_fingerprint=analysis.criterion.fingerprint,
        judge=analysis.judge.name,
        version=analysis.judge.version,
        basis=analysis.basis,
        confidence=analysis.limits.confidence,
        accept=_side(analysis, Zone.ACCEPT, accept),
        reject=_side(analysis, Zone.REJECT, reject),
        provisional=analysis.provisional,
        held_out=analysis.held_out,
        saved_before=analysis.history.saved_before,
    )
    items = analysis.items
    values = items["pass_value"]
    above = values >= (math.inf if accept is None else accept)
    below = values <= (-math.inf if reject is None else reject)
    members = {
        Zone.ACCEPT: above & ~below,
        Zone.REVIEW: above == below,
        Zone.REJECT: below & ~above,
    }
    zones = {zone: _figures(items, zone, member) for zone, member in members.items()}
    terms = terms_for(Zone.ACCEPT, analysis.criterion)
    bad = items[Zone.ACCEPT]
    bad_accepted = proportion(
        members[Zone.ACCEPT][bad],
        **sampling(items[bad]),
        if_empty=f"No labelled {terms.unit} is {terms.wrong}.",
    )
    return Choice(
        policy=policy,
        rule=_rule(analysis, policy, zones),
        zones=zones,
        bad_accepted=bad_accepted,
        consequences=_consequences(analysis, policy, zones[Zone.REVIEW].share, bad_accepted),
        mistakes=[i for zone in analysis.sides for i in items.index[members[zone] & items[zone]]],
        warnings=[*_on_overlap(analysis, accept, reject), *analysis.warnings],
        notes=analysis.notes,
    )


def _side(analysis: Analysis, zone: Zone, threshold: float | None) -> Side:
    if zone not in analysis.sides:
        if threshold is not None:
            raise WorkbenchError(_NO_SUCH_SIDE)
        return Side(None, False, analysis.limits.max_reject_error, 0, 0, _NO_SUCH_SIDE)
    side = analysis.sides[zone]
    limit, curve = side.certificate.max_error, side.certificate.curve
    if threshold is None:
        reason = analysis.advice.get(zone, "This side was left to people.")
        return Side(None, False, limit, 0, 0, reason)
    check_range(analysis, zone, threshold)
    at = side.position(threshold)
    n, errors = (0, 0) if at is None else (int(curve.n[at]), int(curve.errors[at]))
    doubt = _doubt(analysis, side, threshold)
    return Side(float(threshold) + 0.0, doubt is None, limit, n, errors, doubt)


def check_range(analysis: Analysis, zone: Zone, threshold: float) -> None:
    """Refuse a threshold that no pass value could have, such as 94 for 0.94."""
    if not math.isfinite(threshold):
        raise WorkbenchError(f"The {zone} threshold must be a number.")
    if analysis.basis is Basis.SCORE:
        return
    levels = analysis.criterion.levels if analysis.basis is Basis.LEVEL else (0, 1)
    if levels and not levels[0] <= threshold <= levels[-1]:
        raise WorkbenchError(
            f"The {zone} threshold applies to the judge's {analysis.basis}, "
            f"so it must be from {levels[0]} to {levels[-1]}, not {threshold:g}."
        )


def _doubt(analysis: Analysis, side: SideEvidence, threshold: float) -> str | None:
    """Why a threshold is not certified."""
    if analysis.hand_picked:
        return HAND_PICKED
    certificate, at = side.certificate, side.position(threshold)
    if certificate.certifies(side.sign * threshold):
        return None
    if at is None:
        return "No labelled item reaches this threshold, so nothing is known of its error."
    if certificate.curve.thresholds[at] < side.lowest:
        return "It takes in verdicts on which the judge itself does not take this side."
    rate, limit = certificate.curve.rate[at], exact_percent(certificate.max_error)
    verdict = "over the limit of" if rate > certificate.max_error else "too little evidence for"
    found = (
        f"Its error is {percent(rate)} on {counted(int(certificate.curve.n[at]), 'item')}, "
        f"which is {verdict} {limit}."
    )
    if side.best is None:
        return f"{found} {analysis.advice[side.zone]}"
    return f"{found} The recommended threshold is {side.written(side.best)}."


def _figures(items: pd.DataFrame, zone: Zone, member: pd.Series) -> ZoneFigures:
    inside = items[member]
    share, disputed = proportion(member, **sampling(items)), int(inside["disputed"].sum())
    if zone not in items:
        return ZoneFigures(len(inside), share, None, None, disputed)
    rate = proportion(inside[zone], **sampling(inside), if_empty="The zone is empty.")
    return ZoneFigures(len(inside), share, int(inside[zone].sum()), rate, disputed)


def _rule(analysis: Analysis, policy: Policy, zones: dict[Zone, ZoneFigures]) -> str:
    sentences = [
        _side_rule(analysis, zone, side.threshold, side, zones[zone])
        for zone, side in ((Zone.ACCEPT, policy.accept), (Zone.REJECT, policy.reject))
        if side.threshold is not None
    ]
    if sentences:
        return " ".join([*sentences, "Review the rest."])
    unit = terms_for(Zone.ACCEPT, analysis.criterion).unit
    uncertified = len(analysis.advice) == len(analysis.sides)
    return f"No threshold is {'certified' if uncertified else 'set'}. Review every {unit}."


def _side_rule(
    analysis: Analysis, zone: Zone, threshold: float, side: Side, figures: ZoneFigures
) -> str:
    terms, written = terms_for(zone, analysis.criterion), analysis.sides[zone].written(threshold)
    order = instruction(zone, written, analysis.criterion, analysis.basis)
    covers = f"That covers {percent(figures.share.value or 0)} of {terms.unit}s"
    if side.certified:
        confidence = exact_percent(analysis.limits.confidence)
        promise = at_most(side.max_error, terms.wrong)
        return f"{order}. {covers}, and with {confidence} confidence {promise}."
    if figures.error_rate and figures.error_rate.value is not None:
        covers += (
            f", and in the sample {percent(figures.error_rate.value)} of them were {terms.wrong}"
        )
    return f"{order} (not certified). {covers}."


def _consequences(
    analysis: Analysis, policy: Policy, reviewed: Estimate, bad_accepted: Estimate
) -> str:
    terms = terms_for(Zone.ACCEPT, analysis.criterion)
    if not policy.decides:
        return f"That is 1,000 reviews for each 1,000 {terms.unit}s."
    reviews = with_interval(reviewed, lambda share: f"{share * 1000:,.0f}")
    work = f"People would review {reviews} of each 1,000 {terms.unit}s."
    if not bad_accepted.n or policy.accept.threshold is None:
        return work
    return (
        f"{work} Of all {terms.wrong} {terms.unit}s, "
        f"{with_interval(bad_accepted, percent)} would get through."
    )


def _on_overlap(analysis: Analysis, accept: float | None, reject: float | None) -> list[str]:
    if accept is None or reject is None or accept > reject:
        return []
    low = analysis.sides[Zone.ACCEPT].written(accept)
    high = analysis.sides[Zone.REJECT].written(reject)
    return [
        f"The thresholds overlap, so values from {low} to {high} are reviewed, though each "
        "certificate counts them. Put the accept threshold above the reject one to automate them."
    ]
