"""Trying thresholds that a lead has named."""

import math
from dataclasses import replace
from typing import Any

from workbench.analysis.monitoring.watch import side_key
from workbench.analysis.thresholds import choice
from workbench.analysis.thresholds.analysis import Analysis
from workbench.domain.answer import Basis
from workbench.domain.errors import WorkbenchError
from workbench.domain.policy import Policy, SavedPolicy, Zone
from workbench.presentation.thresholds.rule import explained_policy
from workbench.presentation.thresholds.wording import NO_SUCH_SIDE


def choose(
    analysis: Analysis,
    accept: float | None,
    reject: float | None,
    in_force: SavedPolicy | None = None,
) -> choice.Choice:
    """What these thresholds would do, with a policy that is ready to save."""
    for zone, threshold in ((Zone.ACCEPT, accept), (Zone.REJECT, reject)):
        if threshold is not None:
            check_range(analysis, zone, threshold)
    chosen = choice.choose(analysis, accept, reject)
    return replace(chosen, policy=_with_audited_sides(explained_policy(chosen), in_force))


def _with_audited_sides(policy: Policy, in_force: SavedPolicy | None) -> Policy:
    """The sample cannot show what audits have proved, so the same promise keeps that proof."""
    if in_force is None:
        return policy
    saved = in_force.policy
    proved_again = [zone for zone in in_force.refutations if saved.side(zone).certified]
    sides: dict[str, Any] = {
        zone.value: saved.side(zone)
        for zone in saved.audited_zones + proved_again
        if zone in policy.deciding_zones
        and side_key(policy, zone, policy.version) == side_key(saved, zone, saved.version)
    }
    policy = replace(policy, **sides)
    return replace(policy, provisional=policy.provisional and policy.rests_on_sample)


def check_range(analysis: Analysis, zone: Zone, threshold: float) -> None:
    """Refuse a threshold that no pass value could have, such as 94 for 0.94."""
    if zone not in analysis.sides:
        raise WorkbenchError(NO_SUCH_SIDE)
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
