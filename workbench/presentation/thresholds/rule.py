"""A policy in plain words."""

import math
from dataclasses import replace

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.choice import Choice, Doubt, doubt_about
from workbench.analysis.thresholds.zones import ZoneFigures
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.policy import Policy, Zone
from workbench.presentation.thresholds.advice import why_not_certified
from workbench.presentation.thresholds.wording import (
    NO_SUCH_SIDE,
    always_reviewed,
    at_most,
    exact_percent,
    instruction,
    terms_for,
)


def rule(choice: Choice) -> str:
    """What is really decided: where the thresholds overlap, each zone ends at the other's."""
    analysis, policy, zones = choice.analysis, choice.policy, choice.zones
    if not policy.decides:
        state = "certified" if len(analysis.uncertified) == len(analysis.sides) else "set"
        unit = terms_for(Zone.ACCEPT, analysis.criterion).unit
        return f"No threshold is {state}. Review every {unit}."
    overlap = policy.overlap
    edges = {zone: policy.side(zone).threshold for zone in analysis.sides}
    if overlap:
        edges = {Zone.ACCEPT: overlap[1], Zone.REJECT: overlap[0]}
    sentences = [
        _side_rule(analysis, policy, zone, edge, zones[zone])
        for zone, edge in edges.items()
        if edge is not None and (zones[zone].n or not overlap)
    ]
    return " ".join([*sentences, "Review the rest." if sentences else "Review everything."])


def consequences(choice: Choice) -> str:
    terms = terms_for(Zone.ACCEPT, choice.analysis.criterion)
    if not choice.policy.decides:
        return f"That is 1,000 reviews for each 1,000 {terms.unit}s."
    reviews = with_interval(choice.zones[Zone.REVIEW].share, lambda share: f"{share * 1000:,.0f}")
    sentences = [f"People would review {reviews} of each 1,000 {terms.unit}s."]
    # The figure is the sample's, and would contradict a draw or a breach.
    policy, refuted = choice.policy, choice.analysis.history.refutations
    by_sample = set(policy.deciding_zones) - {*policy.confirmed_zones, *refuted}
    if choice.bad_accepted.n and Zone.ACCEPT in by_sample:
        through = with_interval(choice.bad_accepted, percent)
        sentences.append(f"Of all {terms.wrong} {terms.unit}s, {through} would get through.")
    # A threshold far from 0.5 can be right: the labels set it, and not the judge's scale.
    for zone, (n, right) in choice.overruled.items():
        judge, people = ("fail", "passed") if zone is Zone.ACCEPT else ("pass", "failed")
        sentences.append(
            f"The policy {zone}s {counted(n, 'labelled output')} that the judge thinks "
            f"more likely to {judge}, and people {people} {right:,} of those."
        )
    return " ".join(sentences)


def explained_policy(choice: Choice) -> Policy:
    """The policy as it is stored and exported, with the reason for each uncertified side."""
    policy = choice.policy
    accept, reject = (
        policy.side(zone)
        if policy.side(zone).certified
        else replace(policy.side(zone), reason=_reason(choice, zone))
        for zone in (Zone.ACCEPT, Zone.REJECT)
    )
    return replace(policy, accept=accept, reject=reject)


def _side_rule(
    analysis: Analysis, policy: Policy, zone: Zone, edge: float, figures: ZoneFigures
) -> str:
    side, evidence, terms = (
        policy.side(zone),
        analysis.sides[zone],
        terms_for(zone, analysis.criterion),
    )
    trimmed = policy.overlap is not None
    other = Zone.REJECT if zone is Zone.ACCEPT else Zone.ACCEPT
    written = analysis.sides[other if trimmed else zone].written(edge)
    order = instruction(zone, written, analysis.criterion, analysis.basis, beyond=trimmed)
    order += "" if side.certified else " (not certified)"
    covers = f"{order}. That covers {percent(figures.share.value or 0)} of {terms.unit}s"
    # What overlap leaves of a certified zone may be too small to carry the promise itself.
    beyond = math.nextafter(edge, evidence.sign * math.inf)
    if side.certified and (not trimmed or evidence.certifies(beyond)):
        promise = at_most(side.max_error, terms.wrong)
        return f"{covers}, and with {exact_percent(policy.confidence)} confidence {promise}."
    if refuted := analysis.history.refutations.get(zone):
        if (at := refuted.curve.position(evidence.sign * edge)) is None:
            return f"{covers}, and since the breach none of them has been audited."
        audited = f"{refuted.curve.errors[at]:,} of {refuted.curve.n[at]:,} audited"
        return f"{covers}, and since things went wrong {audited} were {terms.wrong}."
    if figures.error_rate is None or figures.error_rate.value is None:
        return f"{covers}."
    seen = percent(figures.error_rate.value)
    return f"{covers}, and in the sample {seen} of them were {terms.wrong}."


def _reason(choice: Choice, zone: Zone) -> str | None:
    analysis, threshold = choice.analysis, choice.policy.side(zone).threshold
    if zone not in analysis.sides:
        return NO_SUCH_SIDE
    advice = why_not_certified(analysis, zone) if zone in analysis.uncertified else ""
    if threshold is None:
        return advice or "This side was left to people."
    side, doubt = analysis.sides[zone], doubt_about(analysis, zone, threshold)
    match doubt:
        case None | Doubt.BARRED:
            return doubt and advice
        case Doubt.NOT_CONFIRMED:
            found = "A confirmation draw decides this side, and has not certified this threshold."
        case Doubt.NO_ITEMS:
            return "No labelled item reaches this threshold, so nothing is known of its error."
        case Doubt.ALWAYS_REVIEWED:
            reviewed = always_reviewed(analysis.criterion, analysis.basis)
            return f"It would decide {reviewed}, which are for review."
        case Doubt.BETWEEN_TESTS:
            found = "It lies between two tested thresholds, and needs both of them to be certified."
        case _:
            curve, at = side.certificate.curve, side.position(threshold) or 0
            verdict = "too little evidence for" if doubt is Doubt.TOO_FEW else "over the limit of"
            found = (
                f"Its error is {percent(curve.rate[at])} on {counted(int(curve.n[at]), 'item')}, "
                f"which is {verdict} {exact_percent(side.certificate.max_error)}."
            )
    if (recommended := analysis.recommended(zone)) is not None:
        advice = f"The recommended threshold is {side.written(recommended)}."
    return f"{found} {advice}".strip()
