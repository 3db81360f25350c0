"""Queries on regression sets and their checks."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from workbench.domain.errors import WorkbenchError
from workbench.domain.regression_set import Result
from workbench.store.tables.regression_sets import CheckRow, RegressionSetRow

_GONE = "That is not one of this study's regression sets."


@dataclass(frozen=True)
class StoredSet:
    id: int
    judge: str
    item_count: int
    created_at: datetime


@dataclass(frozen=True)
class StoredCheck:
    id: int
    judge: str
    result: str
    created_at: datetime


def add_set(
    session: Session, study_id: int, sha256: str, judge: str, item_count: int, content: bytes
) -> None:
    key: dict[str, Any] = {"study_id": study_id, "sha256": sha256}
    if not session.exec(select(RegressionSetRow.id).filter_by(**key)).first():
        session.add(RegressionSetRow(**key, judge=judge, item_count=item_count, content=content))


def all_sets(session: Session, study_id: int) -> list[StoredSet]:
    """Newest first."""
    row = RegressionSetRow
    query = select(row.id, row.judge, row.item_count, row.created_at).filter_by(study_id=study_id)
    return [StoredSet(*found) for found in session.exec(query.order_by(col(row.id).desc()))]


def content_of(session: Session, study_id: int, set_id: int) -> bytes:
    query = select(RegressionSetRow.content).filter_by(study_id=study_id, id=set_id)
    if (content := session.exec(query).first()) is None:
        raise WorkbenchError(_GONE)
    return content


def add_check(
    session: Session, set_id: int, judge: str, result: Result, candidate: dict[str, Any]
) -> None:
    session.add(CheckRow(regression_set_id=set_id, judge=judge, result=result, candidate=candidate))


def all_checks(session: Session, study_id: int, set_id: int) -> list[StoredCheck]:
    """Oldest first."""
    query = select(CheckRow.id, CheckRow.judge, CheckRow.result, CheckRow.created_at)
    query = query.join(RegressionSetRow).filter_by(study_id=study_id, regression_set_id=set_id)
    return [StoredCheck(*found) for found in session.exec(query.order_by(col(CheckRow.id)))]


def candidate_of(session: Session, study_id: int, check_id: int) -> dict[str, Any]:
    query = select(CheckRow).filter_by(id=check_id).join(RegressionSetRow)
    if (row := session.exec(query.filter_by(study_id=study_id)).first()) is None:
        raise WorkbenchError(_GONE)
    return row.candidate
