"""Queries that share the sample out among annotators."""

from sqlalchemy import delete
from sqlmodel import Session

from workbench.store.bulk import table_of
from workbench.store.tables.labels import ClaimRow

CLAIM = table_of(ClaimRow)


def release(session: Session, study_id: int, annotator: str) -> None:
    held = delete(CLAIM).where(CLAIM.c.study_id == study_id, CLAIM.c.annotator == annotator)
    session.connection().execute(held)
