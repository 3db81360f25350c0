"""Queries on saved policies."""

from datetime import datetime

from sqlmodel import Session, col, select

from workbench.domain.policy import Policy
from workbench.store.keeping import kept_until_labelled
from workbench.store.tables.policies import PolicyRow


def add_policy(session: Session, study_id: int, policy: Policy, saved_by: str) -> None:
    session.add(PolicyRow(study_id=study_id, policy=policy.to_json(), saved_by=saved_by))


@kept_until_labelled
def all_policies(session: Session, study_id: int) -> list[tuple[Policy, str, datetime]]:
    """Every policy of the study, oldest first, with who saved it and when."""
    query = select(PolicyRow).where(PolicyRow.study_id == study_id).order_by(col(PolicyRow.id))
    return [(Policy.from_json(r.policy), r.saved_by, r.saved_at) for r in session.exec(query)]
