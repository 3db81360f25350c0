"""Whether a saved certificate still stands on today's evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from workbench.analysis.evidence import Judged
from workbench.analysis.monitoring.watch import Watch, WatchState
from workbench.analysis.thresholds.analysis import Analysis, Bar, analyse, obstacle_to
from workbench.analysis.thresholds.choice import Doubt, doubt_about
from workbench.analysis.thresholds.drawn_side import standing_cuts
from workbench.domain.breach import Breach
from workbench.domain.policy import Lapse, Policy, Zone


class Lapsed(NamedTuple):
    cause: Lapse
    n: int = 0
    """The labelled or audited items in the zone today."""
    errors: int = 0
    rate: float = 0.0


def lapses(
    policy: Policy,
    judged: Judged | None,
    watches: Iterable[Watch],
    refutations: Mapping[Zone, Breach],
) -> dict[Zone, Lapsed]:
    """The sides that have lost a certificate. `judged` is None where its evidence is gone.

    After a breach that includes a threshold that was moved, and so saved without one.
    """
    certified = [zone for zone in (Zone.ACCEPT, Zone.REJECT) if policy.side(zone).certified]
    by_labels = [zone for zone in certified if zone not in policy.audited_zones]
    found: dict[Zone, Lapsed | None] = {}
    if judged is None:
        found = dict.fromkeys(certified, Lapsed(Lapse.NO_EVIDENCE))
    elif obstacle_to(judged) or judged.basis is not policy.basis:
        found = dict.fromkeys(by_labels, Lapsed(Lapse.NO_EVIDENCE))
    elif by_labels:
        analysis = analyse(judged, policy.limits)
        found = {zone: _on_labels(policy, analysis, zone) for zone in by_labels}
    for watch in watches:
        if watch.zone in certified or (watch.zone in refutations and not policy.on_trial):
            found[watch.zone] = _on_audits(policy, watch, refutations) or found.get(watch.zone)
    return {zone: lapsed for zone, lapsed in found.items() if lapsed}


def _on_audits(policy: Policy, watch: Watch, refutations: Mapping[Zone, Breach]) -> Lapsed | None:
    """Once breached, a side has no certificate until the audits since then confirm it."""
    if watch.state is WatchState.CONFIRMED:
        return None
    if breach := refutations.get(watch.zone):
        return Lapsed(Lapse.AUDITS, breach.audits, breach.errors)
    return Lapsed(Lapse.NO_EVIDENCE) if watch.zone in policy.audited_zones else None


def _on_labels(policy: Policy, analysis: Analysis, zone: Zone) -> Lapsed | None:
    """A side is held to the method that certified it, so a later draw takes nothing from it."""
    threshold = policy.side(zone).threshold or 0.0
    if zone in policy.confirmed_zones:
        if analysis.barred not in (None, Bar.MANY_INPUTS):
            return Lapsed(Lapse.SAMPLING)
        stands = threshold in standing_cuts(analysis.attempts[zone], policy.limits)
        return None if stands else Lapsed(Lapse.DRAW)
    on_sample = replace(analysis, sides=analysis.sampled)
    if (doubt := doubt_about(on_sample, zone, threshold)) is None:
        return None
    cause = Lapse.SEAL if analysis.held_out and not policy.held_out else Lapse.LABELS
    cause = Lapse.SAMPLING if doubt is Doubt.BARRED else cause
    return Lapsed(cause, *analysis.sampled[zone].counts(threshold))
