"""What a lead does with a policy at work: try it, put it in force, or go on after a breach."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from workbench.analysis.monitoring.trend import Watched
from workbench.analysis.monitoring.watch import Watch, certified_by_audits
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.policy import Policy
from workbench.store import breaches
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.monitoring.overview import read_watched
from workbench.workflows.thresholds.policies import add_policy, replace_policy


def put_on_trial(access: StudyAccess, policy: Policy, *, seen: int | None = None) -> Policy:
    """Save a policy that decides nothing until people's reviews have proved it."""
    if not policy.decides:
        raise WorkbenchError(
            "No threshold is near enough to its limit to be worth a trial. Name one yourself, "
            "or loosen the limit."
        )
    if policy.certified:
        raise WorkbenchError("These thresholds are certified, so they need no trial. Save them.")
    if policy.overlap:
        raise WorkbenchError("The thresholds of a trial must not overlap. Move one of them.")
    with access.write() as transaction:
        saved = replace_policy(transaction, _on_trial(policy), seen)
        _watch_afresh(transaction, Audits(transaction.session, transaction.study).watches(saved))
    return saved


def put_in_force(access: StudyAccess, seen: Policy) -> Policy:
    """Certify the sides of the policy that the lead saw, as far as its audits have proved them."""
    with access.write() as transaction:
        watched = _today(transaction, seen)
        policy = watched.policy
        if policy.claim != seen.claim and policy.audited_zones and not policy.on_trial:
            return policy
        _require_same(watched, seen)
        if not watched.is_ready:
            raise WorkbenchError(
                "The audits have not proved this policy yet, so nothing was changed."
            )
        return add_policy(transaction, certified_by_audits(policy, watched.watches))


def clear_breach(access: StudyAccess, seen: Policy, *, on_trial: bool) -> None:
    """Watch the breached sides afresh, with the policy deciding again or else on trial."""
    with access.write() as transaction:
        watched = _today(transaction, seen)
        if not watched.breached:
            if watched.policy.on_trial != on_trial:
                raise ChangedMeanwhileError(
                    "The breach has just been ended in another way, so nothing was done. "
                    "Look again."
                )
            return
        _require_same(watched, seen)
        _watch_afresh(transaction, watched.watches)
        if on_trial:
            add_policy(transaction, _on_trial(watched.policy))


def _watch_afresh(transaction: Transaction, watches: Iterable[Watch]) -> None:
    session, study, lead = transaction
    for watch in watches:
        if watch.breach:
            breaches.record_breach(session, study.id, watch.key, watch.breach)
            breaches.clear_breach(session, study.id, watch.key, lead.name)


def _on_trial(policy: Policy) -> Policy:
    unproved: dict[str, Any] = {
        zone.value: replace(policy.side(zone), lapse=None) for zone in policy.deciding_zones
    }
    return replace(policy, on_trial=True, **unproved)


def _today(transaction: Transaction, seen: Policy) -> Watched:
    session, study, _ = transaction
    for each in read_watched(session, study, Audits(session, study)):
        policy = each.policy
        if (policy.judge, policy.version, policy.criterion) == (
            seen.judge,
            seen.version,
            seen.criterion,
        ):
            return each
    raise ChangedMeanwhileError("That policy is no longer in use, so nothing was changed.")


def _require_same(watched: Watched, seen: Policy) -> None:
    if watched.policy.claim != seen.claim:
        raise ChangedMeanwhileError("The policy has just changed, so nothing was done. Look again.")
