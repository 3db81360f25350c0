"""Saved policies in words, with all that now stands against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.recheck import Lapsed
from workbench.domain.phrases import counted, percent
from workbench.domain.policy import CertificateMethod, Lapse, Policy, SavedPolicy, Side, Zone
from workbench.presentation.caveats import excluded_after_verdicts
from workbench.presentation.thresholds.wording import exact_percent


def saved_summary(saved: SavedPolicy, analysis: Analysis | None = None) -> str:
    """The thresholds with every mark against them, written as the analysis writes its own."""
    lapses = [] if saved.stale else lapse_reasons(saved.policy)
    stale = [f"It is stale. {saved.stale}"] if saved.stale else []
    return " ".join([_rules(saved.policy, analysis), *_marks(saved.policy, lapses), *stale])


def saved_beside_choice(saved: SavedPolicy, analysis: Analysis, *, is_chosen: bool) -> str:
    """For under the thresholds on screen, which need no repeating where they are the saved ones."""
    opening = (
        "This is the saved policy."
        if is_chosen
        else f"This is not saved. {_rules(saved.policy, analysis)}"
    )
    return " ".join(filter(None, [opening, *_marks(saved.policy), saved_warning(saved)]))


def _rules(policy: Policy, analysis: Analysis | None) -> str:
    rules = []
    same_judge = analysis and analysis.judge.version == policy.version
    sides = analysis.sides if analysis and same_judge else {}
    for zone, direction in ((Zone.ACCEPT, "above"), (Zone.REJECT, "below")):
        if (threshold := policy.side(zone).threshold) is not None:
            written = sides[zone].written(threshold) if zone in sides else f"{threshold:.6g}"
            rules.append(f"{zone} at {written} or {direction} ({standing(policy.side(zone))})")
    return f"Saved policy: {', '.join(rules) or 'review everything'}."


def _marks(policy: Policy, lapses: Sequence[str] = ()) -> list[str]:
    sentences = ["It is on trial, and decides nothing yet."] if policy.on_trial else []
    sentences += lapses
    if policy.overlap:
        sentences.append("The two overlap, so a value that both claim is reviewed.")
    if policy.provisional:
        sentences.append("It is provisional: labelling was unfinished.")
    if policy.saved_before:
        earlier = counted(policy.saved_before, "earlier policy", "earlier policies")
        sentences.append(f"It follows {earlier} for this judge.")
    return sentences


def standing(side: Side) -> str:
    if side.method is CertificateMethod.CONFIRMATION:
        return "certified by a confirmation draw"
    if side.method is CertificateMethod.AUDITS:
        return "certified by audits"
    return "certified" if side.certified else f"{'no longer' if side.lapse else 'not'} certified"


def lapse_reasons(policy: Policy) -> list[str]:
    sides = (policy.accept, policy.reject)
    return list(dict.fromkeys(side.reason or "" for side in sides if side.lapse))


def lapse_warning(policy: Policy) -> str:
    """For a policy that `has_lapsed`."""
    opening = f'The certificate of "{policy.judge}" on "{policy.criterion}" no longer holds.'
    return " ".join([opening, *lapse_reasons(policy)])


def saved_warning(saved: SavedPolicy) -> str | None:
    """What a lead must know of a saved policy before relying on it."""
    policy = saved.policy
    if saved.stale:
        return f'The policy of "{policy.judge}" on "{policy.criterion}" is stale. {saved.stale}'
    if policy.has_lapsed:
        return lapse_warning(policy)
    if saved.excluded_after_verdicts and (policy.accept.certified or policy.reject.certified):
        opening = f'The certificate of "{policy.judge}" on "{policy.criterion}" may be biased.'
        return f"{opening} {excluded_after_verdicts(saved.excluded_after_verdicts)}"
    return None


def with_lapses(policy: Policy, lapsed: Mapping[Zone, Lapsed]) -> Policy:
    """The policy as it stands today, which is what is shown, frozen and applied."""
    sides: dict[str, Any] = {
        zone.value: replace(
            policy.side(zone),
            certified=False,
            method=None,
            lapse=found.cause,
            reason=_why(zone, policy.side(zone), found),
        )
        for zone, found in lapsed.items()
    }
    return replace(policy, **sides)


def why_refuted(zone: Zone, audits: int, errors: int) -> str:
    return (
        f"Audits raised a breach: {errors:,} of a run of {audits:,} on the {zone} side were wrong "
        f"({percent(errors / max(audits, 1))}). Only fresh audits can certify that side again, at "
        "any threshold."
    )


def _why(zone: Zone, side: Side, found: Lapsed) -> str:
    verdict = "over" if found.rate > side.max_error else "too little evidence for"
    figures = (
        f"the {zone} side has {counted(found.errors, 'error')} in {counted(found.n, 'item')} "
        f"({percent(found.rate)}), which is {verdict} the limit of {exact_percent(side.max_error)}."
    )
    return {
        Lapse.LABELS: f"On today's labels, with disputes as errors, {figures}",
        Lapse.SEAL: f"Part of the sample has been held out since, and on that part {figures}",
        Lapse.AUDITS: why_refuted(zone, found.n, found.errors),
        Lapse.SAMPLING: "The sample is now hand-picked, or lacks weights, so it proves nothing.",
        Lapse.DRAW: f"The confirmation draw for the {zone} side no longer proves it: it was "
        "abandoned, or its labels, items or verdicts have changed.",
        Lapse.NO_EVIDENCE: "The labels or verdicts that proved it no longer apply.",
    }[found.cause]
