"""Queries on saved policies, and on whether a sample can be certified."""

from datetime import datetime

from sqlmodel import Session, col, func, select

from workbench.domain.policy import Policy
from workbench.store.items import ITEM, in_study
from workbench.store.tables.policies import PolicyRow


def add_policy(session: Session, study_id: int, policy: Policy, saved_by: str) -> None:
    session.add(PolicyRow(study_id=study_id, policy=policy.to_json(), saved_by=saved_by))


def all_policies(session: Session, study_id: int) -> list[tuple[Policy, str, datetime]]:
    """Every policy of the study, oldest first, with who saved it and when."""
    query = select(PolicyRow).where(PolicyRow.study_id == study_id).order_by(col(PolicyRow.id))
    return [(Policy.from_json(r.policy), r.saved_by, r.saved_at) for r in session.exec(query)]


def count_unknown_weights(session: Session, study_id: int) -> int:
    """The sample's items that were imported without a weight, where others have one."""
    counts = select(func.count(), func.count(ITEM.c.weight)).where(*in_study(study_id, True))
    total, weighted = session.exec(counts).one()
    return total - weighted if weighted else 0
