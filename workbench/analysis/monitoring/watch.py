"""What the audits of one side of a policy prove: that it keeps its limit, or has broken it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.evidence import clusters
from workbench.analysis.triage.audit import errors_among
from workbench.domain.breach import Breach, BreachRecord
from workbench.domain.estimate import Estimate
from workbench.domain.hashing import fingerprint
from workbench.domain.policy import CertificateMethod, Policy, Side, Zone
from workbench.stats.design import Floats
from workbench.stats.proportion import proportion
from workbench.stats.watching import (
    audits_to_go,
    breach_readings,
    concluded_at,
    proof_readings,
    run_start,
)


class WatchState(StrEnum):
    GATHERING = auto()
    CONFIRMED = auto()
    BREACHED = auto()


@dataclass(frozen=True, eq=False)
class Watch:
    key: str
    zone: Zone
    error: Estimate
    """Among the audits that the test for a breach has taken."""
    errors: int
    breach_readings: Floats
    breach: Breach | None
    proof_readings: Floats
    proof_errors: int
    to_go: int | None
    """About how many more audits a proof takes, if errors keep their rate."""
    unanswered: int
    """Audits on which people could not tell."""
    unlabelled: int
    held_up: int
    """Labelled audits that cannot count yet, as one drawn before them is unlabelled."""
    held_up_by: int | None
    """The batch of the first unlabelled audit."""
    record: BreachRecord | None
    """The last breach that was stored for it."""
    restarts: Sequence[BreachRecord]
    last_drawn_at: datetime | None

    @property
    def state(self) -> WatchState:
        if self.breach:
            return WatchState.BREACHED
        return WatchState.CONFIRMED if concluded_at(self.proof_readings) else WatchState.GATHERING

    @property
    def refutation(self) -> Breach | None:
        """Its last breach, cleared or not, unless the audits since then confirm it."""
        if self.state is WatchState.CONFIRMED:
            return None
        return self.breach or (self.restarts[-1].breach if self.restarts else None)

    @property
    def is_recorded(self) -> bool:
        """Whether the stored breach, or the lack of one, is what the labels say today."""
        return bool(self.breach) == bool(self.record and self.record.stands)


def side_key(policy: Policy, zone: Zone, origin: str) -> str:
    """Audits count for every policy that makes this very promise, whatever its other side does."""
    side = policy.side(zone)
    about = [policy.criterion, policy.criterion_fingerprint, policy.judge, origin, policy.basis]
    promise = [float(side.threshold or 0), side.max_error, policy.confidence, policy.overlap]
    return fingerprint([about, zone, promise], 32)


def watch_side(
    policy: Policy, zone: Zone, key: str, audits: pd.DataFrame, stored: Sequence[BreachRecord]
) -> Watch:
    """`audits` are all that were drawn under this promise, in the columns of `reviewed`.

    A dispute is an error. "Can't tell" is one against a proof, and is passed over for a breach,
    so neither test concludes for want of an answer.
    """
    own = [each for each in stored if each.side == key]
    restarts, record = [each for each in own if each.cleared_at], own[-1] if own else None
    drawn = _in_order(audits, restarts[-1].cleared_at if restarts else None)
    is_counted = drawn["is_seen"].cummin().astype(bool)
    counted, later = drawn[is_counted], drawn[~is_counted]
    limit, held_up = policy.side(zone).max_error, int(later["is_seen"].sum())

    wrong = errors_among(counted[counted["is_answered"]])
    readings = breach_readings(wrong, limit)
    breach = _breach(wrong, readings)
    # Sending an old batch late puts unlabelled audits before those that raised the breach.
    if breach is None and record and record.stands and held_up:
        breach = record.breach

    first_ever = counted[~pd.Series(clusters(counted["group"])).duplicated().to_numpy()]
    doubts = errors_among(first_ever[~first_ever["saw_verdict"]])
    return Watch(
        key=key,
        zone=zone,
        error=proportion(wrong, if_empty="No audit has been labelled yet."),
        errors=int(wrong.sum()),
        breach_readings=readings,
        breach=breach,
        proof_readings=proof_readings(doubts, limit, policy.confidence),
        proof_errors=int(doubts.sum()),
        to_go=audits_to_go(len(doubts), int(doubts.sum()), limit, policy.confidence),
        unanswered=len(counted) - len(wrong),
        unlabelled=len(later) - held_up,
        held_up=held_up,
        held_up_by=int(later["batch"].iloc[0]) if len(later) else None,
        record=record,
        restarts=restarts,
        last_drawn_at=audits["decided_at"].max() if len(audits) else None,
    )


def newly_proved(policy: Policy, watches: Sequence[Watch]) -> list[Watch]:
    """The sides that audits have confirmed, and that lack a certificate."""
    confirmed = (each for each in watches if each.state is WatchState.CONFIRMED)
    return [each for each in confirmed if not policy.side(each.zone).certified]


def certified_by_audits(policy: Policy, watches: Sequence[Watch]) -> Policy:
    """The policy to put in force. A side that its trial has not proved is left to people."""
    sides: dict[str, Any] = {
        zone.value: Side(None, False, policy.side(zone).max_error, 0, 0)
        for zone in policy.deciding_zones
        if policy.on_trial and not policy.side(zone).certified
    }
    for each in newly_proved(policy, watches):
        side, counts = policy.side(each.zone), (len(each.proof_readings), each.proof_errors)
        sides[each.zone.value] = Side(
            side.threshold, True, side.max_error, *counts, method=CertificateMethod.AUDITS
        )
    policy = replace(policy, on_trial=False, **sides)
    return replace(policy, provisional=policy.provisional and policy.rests_on_sample)


def _in_order(audits: pd.DataFrame, since: datetime | None) -> pd.DataFrame:
    """The first drawn for each prompt in each batch.

    A prompt that comes back another day is traffic anew. Were it passed over, a service whose
    users repeat themselves would soon not be watched at all.
    """
    drawn = audits[audits["decided_at"] > since] if since else audits
    drawn = drawn.sort_values(["decided_at", "queue_rank"])
    return drawn[drawn["group"].isna() | ~drawn.duplicated(["batch", "group"])]


def _breach(wrong: np.ndarray, readings: Floats) -> Breach | None:
    if (end := concluded_at(readings)) is None:
        return None
    start = run_start(readings, end)
    return Breach(end - start, int(wrong[start:end].sum()))
