"""Applying policies to a new output."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from workbench.domain.answer import answer_of, pass_value, passes
from workbench.domain.errors import WorkbenchError
from workbench.domain.policy import Policy, Zone
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Status, Verdict

DEFAULT_AUDIT_SHARE = 0.1
_NO_ANSWER = {
    Status.ABSTAINED: "the judge abstained",
    Status.SKIPPED: "the judge skipped it",
    Status.REFUSED: "the judge refused to answer",
    Status.ERROR: "the judge gave no usable answer",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the policy on one criterion says of one output."""

    zone: Zone
    reason: str
    pass_value: float | None = None
    label: str | None = None
    passed: bool | None = None
    """What the judge itself said, before any threshold."""


@dataclass(frozen=True, slots=True)
class Decision:
    action: Zone
    """Equal to "accept", "review" or "reject"."""
    reason: str


def require_version(policy: Policy, version: str) -> None:
    if version != policy.version:
        raise WorkbenchError(
            f'The policy is for version {policy.version} of "{policy.judge}", and this is version '
            f"{version}. Thresholds do not carry over: calibrate this version and save its policy."
        )


def checked_verdict(
    criterion: Criterion,
    status: str,
    label: str | None,
    probability: float | None,
    level: float | None,
    score: float | None,
) -> Verdict:
    """A verdict from a program's own values. NaN is taken for a missing number."""
    if status not in tuple(Status):
        raise WorkbenchError(f"A status is one of {', '.join(Status)}, not {status!r}.")
    if label is not None and str(label) not in criterion.labels:
        raise WorkbenchError(f"A label is one of {', '.join(criterion.labels)}, not {label!r}.")
    levels = criterion.levels
    return Verdict(
        "",
        criterion.name,
        Status(status),
        label=None if label is None else str(label),
        probability=_number("probability", probability, 0, 1),
        level=_number("level", level, levels[0], levels[-1]) if levels else None,
        score=_number("score", score, -math.inf, math.inf),
    )


def apply_policy(policy: Policy, criterion: Criterion, verdicts: Sequence[Verdict]) -> Outcome:
    """`verdicts` are all that the judge said on one output and this criterion."""
    if not verdicts:
        return Outcome(Zone.REVIEW, "there is no verdict")
    answer = answer_of(verdicts, criterion)
    if answer.status is not Status.OK:
        return Outcome(Zone.REVIEW, _NO_ANSWER[answer.status])
    value = pass_value(answer, criterion, policy.basis)
    zone = policy.zone(value)
    reason = f"the verdict has no {policy.basis}" if value is None else _reason(policy, zone, value)
    if criterion.kind is Kind.PAIRWISE and answer.label:
        reason = f"the judge chose {answer.label}; {reason}"
    return Outcome(zone, reason, value, answer.label, passes(answer, criterion))


def combined(outcomes: Mapping[str, Outcome]) -> Decision:
    """Reject if any criterion rejects, accept if every one accepts, and otherwise review."""
    zones = {outcome.zone for outcome in outcomes.values()}
    zone = next((z for z in (Zone.REJECT, Zone.REVIEW, Zone.ACCEPT) if z in zones), Zone.REVIEW)
    reasons = [f"{name}: {each.reason}." for name, each in outcomes.items() if each.zone is zone]
    return Decision(zone, " ".join(reasons) or "No policy fits this kind of item.")


def final(advice: Decision, *, high_stakes: bool) -> Decision:
    """Where the stakes are high, people decide everything."""
    if not high_stakes or advice.action is Zone.REVIEW:
        return advice
    return Decision(Zone.REVIEW, f"High stakes; the policy would {advice.action}. {advice.reason}")


def _reason(policy: Policy, zone: Zone, value: float) -> str:
    found = f"pass value {value:.6g}"
    if zone is Zone.REVIEW:
        return f"{found} is in the review zone"
    side = policy.side(zone)
    mark = "" if side.certified else " (not certified)"
    direction = "above" if zone is Zone.ACCEPT else "below"
    return f"{found} is at or {direction} the threshold of {side.threshold:.6g}{mark}"


def _number(name: str, value: object, least: float, most: float) -> float | None:
    number = float(value) if isinstance(value, Real) else math.inf
    if value is None or math.isnan(number):
        return None
    if math.isinf(number) or not least <= number <= most:
        raise WorkbenchError(f"A {name} is a number from {least} to {most}, not {value!r}.")
    return number
