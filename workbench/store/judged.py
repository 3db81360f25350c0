"""Which judges have answered a criterion."""

from sqlalchemy import exists, select
from sqlmodel import Session

from workbench.domain.judge import JudgeVersion
from workbench.store.verdicts import VERDICT, all_judges


def judges_on(session: Session, study_id: int, criterion_id: int) -> list[JudgeVersion]:
    """The judge versions with any verdict on this version of a criterion, oldest first."""
    on_criterion = exists().where(VERDICT.c.criterion_id == criterion_id)
    return [
        judge
        for judge in all_judges(session, study_id)
        if session.scalar(select(on_criterion.where(VERDICT.c.judge_id == judge.id)))
    ]
