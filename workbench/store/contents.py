"""Queries on a study as a whole."""

from sqlalchemy import delete, func, select
from sqlmodel import Session

from workbench.store.bulk import table_of
from workbench.store.labels import LABEL, NOT_ON_TRIAGED
from workbench.store.tables.judges import JudgeRow
from workbench.store.tables.studies import CriterionRow, StudyRow
from workbench.store.verdicts import VERDICT

_STUDY, _CRITERION, _JUDGE = table_of(StudyRow), table_of(CriterionRow), table_of(JudgeRow)


def count_labels(session: Session, study_id: int) -> int:
    """The current answers, on any version of any criterion."""
    query = select(func.count()).select_from(LABEL.join(_CRITERION))
    answered = (LABEL.c.is_current, LABEL.c.label.is_not(None), NOT_ON_TRIAGED)
    return session.scalar(query.where(_CRITERION.c.study_id == study_id, *answered)) or 0


def count_verdicts(session: Session, study_id: int) -> int:
    query = select(func.count()).select_from(VERDICT.join(_JUDGE))
    return session.scalar(query.where(_JUDGE.c.study_id == study_id)) or 0


def delete_study(session: Session, study_id: int) -> None:
    """Every row that belongs to the study goes with it."""
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        # Otherwise the text stays readable in the file's free pages.
        connection.exec_driver_sql("PRAGMA secure_delete=ON")
    connection.execute(delete(_STUDY).where(_STUDY.c.id == study_id))
