"""Keeping a triaged batch, and choosing which of its outputs people will see."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from random import Random

from workbench.domain.decision import DEFAULT_AUDIT_SHARE, Outcome, combined
from workbench.domain.hashing import fingerprint
from workbench.domain.item import Item
from workbench.domain.policy import Zone
from workbench.domain.verdict import Status, Verdict
from workbench.store import items as stored_items
from workbench.store import triages
from workbench.store.tables.triages import TriageRow
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import load_judged
from workbench.workflows.triage.deciding import Triager, roles_in
from workbench.workflows.triage.drift import drift_warning

_RISKIEST_FIRST = (Zone.REJECT, Zone.REVIEW, Zone.ACCEPT)
_BATCH_RANKS = 2**32


@dataclass(frozen=True)
class Batch:
    id: int
    name: str
    created_at: datetime


def stored_id(triage_id: int, item_id: str) -> str:
    """New outputs may reuse the ids of the study's items, or of earlier batches."""
    return f"triage {triage_id}\x1f{item_id}"


def triage(
    access: StudyAccess,
    triager: Triager,
    name: str,
    items: Sequence[Item],
    verdicts: Sequence[Verdict],
    audit_share: float = DEFAULT_AUDIT_SHARE,
) -> int:
    """Decide on each item, keep the batch, and return its id. The same batch is kept once."""
    outcomes = triager.outcomes(items, verdicts)
    decisions = [combined(each) for each in outcomes]
    policies = {str(key): policy.to_json() for key, policy in triager.policies.items()}
    high_stakes = triager.study.high_stakes
    reasons = [decision.reason for decision in decisions]
    mark = fingerprint([list(map(repr, items)), reasons, policies, high_stakes, audit_share], 32)
    places = _queue_places(
        [each.action for each in decisions], audit_share, high_stakes, Random(mark)
    )
    warnings = _silence(verdicts) or _drift(access, triager, items, outcomes)
    warnings += filter(None, [triager.lacking(roles_in(items)), *triager.warnings])
    with access.write() as (session, study, _):
        for earlier in triages.all_triages(session, study.id):
            if earlier.fingerprint == mark:
                return earlier.id
        batch = TriageRow(
            study_id=study.id,
            fingerprint=mark,
            name=name,
            judge_id=triager.judge.id,
            policies=policies,
            high_stakes=high_stakes,
            warnings=warnings,
        )
        key = triages.add_triage(session, batch)
        renamed = (replace(item, id=stored_id(key, item.id)) for item in items)
        rows = (
            {
                "item_id": row_id,
                "study_id": study.id,
                "zone": decisions[n].action.value,
                "reason": decisions[n].reason,
                "outcomes": {criterion: asdict(each) for criterion, each in outcomes[n].items()},
                "queue_rank": key * _BATCH_RANKS + places[n] if n in places else None,
            }
            for n, row_id in enumerate(
                stored_items.add_triaged_items(session, study.id, key, renamed)
            )
        )
        triages.add_decisions(session, rows)
    return key


def list_batches(access: StudyAccess) -> list[Batch]:
    """Newest first."""
    with access.read() as (session, study, _):
        return [Batch(r.id, r.name, r.created_at) for r in triages.all_triages(session, study.id)]


def queue_batch(access: StudyAccess, triage_id: int) -> None:
    """Put the outputs to review before the annotators, with the audits mixed in unmarked."""
    with access.write() as (session, study, _):
        triages.open_queue(session, triages.get_triage(session, study.id, triage_id))


def delete_batch(access: StudyAccess, triage_id: int) -> None:
    with access.write() as (session, study, _):
        triages.delete_triage(session, study.id, triage_id)


def _queue_places(
    zones: Sequence[Zone], audit_share: float, high_stakes: bool, random: Random
) -> dict[int, int]:
    """The place in the queue of each output that people are to see, by its place in the file.

    Within a zone the order is random, so a half-finished queue is still a fair sample of it.
    """
    queue: list[int] = []
    for zone in _RISKIEST_FIRST:
        members = [n for n, each in enumerate(zones) if each is zone]
        share = 1 if high_stakes or zone is Zone.REVIEW else audit_share
        queue += random.sample(members, math.ceil(round(share * len(members), 9)))
    if not high_stakes:
        random.shuffle(queue)
    return {n: place for place, n in enumerate(queue)}


def _silence(verdicts: Sequence[Verdict]) -> list[str]:
    if any(verdict.status is Status.OK for verdict in verdicts):
        return []
    [(reason, _)] = Counter(v.rationale[:300] for v in verdicts).most_common(1) or [("", 0)]
    return [f"The judge answered none of these outputs, so all go to review. {reason}".strip()]


def _drift(
    access: StudyAccess, triager: Triager, items: Sequence[Item], outcomes: list[dict[str, Outcome]]
) -> list[str]:
    warnings = []
    for policy in triager.policies.values():
        judged = load_judged(access, policy.criterion, triager.judge.reference)
        now = [
            (each[policy.criterion].pass_value, item.group)
            for item, each in zip(items, outcomes, strict=True)
            if policy.criterion in each
        ]
        warnings.append(drift_warning(judged, policy, now))
    return [warning for warning in warnings if warning]
