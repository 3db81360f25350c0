"""Queries on criteria and their versions."""

from collections.abc import Iterable

from sqlmodel import Session, col, exists, select, update

from workbench.domain.rubric import Criterion
from workbench.store.tables.judges import VerdictRow
from workbench.store.tables.labels import ClaimRow, LabelRow
from workbench.store.tables.studies import CriterionRow


def current_criteria(session: Session, study_id: int) -> dict[int, Criterion]:
    """The rubric in order, by the id that labels and verdicts point at."""
    return _criteria(row for row in _rows(session, study_id) if row.is_current)


def all_criteria(session: Session, study_id: int) -> dict[int, Criterion]:
    """Every version of every criterion, retired ones included."""
    return _criteria(_rows(session, study_id))


def add_version(session: Session, study_id: int, criterion: Criterion) -> int:
    """Make this text the criterion's current version, and return its number."""
    rows = _rows(session, study_id)
    earlier = [row for row in rows if row.name == criterion.name]
    retire(session, study_id, criterion.name)
    row = CriterionRow(
        study_id=study_id,
        name=criterion.name,
        version=len(earlier) + 1,
        position=earlier[0].position if earlier else len(rows),
        spec=criterion.to_spec(),
    )
    session.add(row)
    session.flush()
    return row.version


def reword(session: Session, criterion_id: int, criterion: Criterion) -> None:
    """Replace a version's text, keeping its labels and verdicts."""
    session.get_one(CriterionRow, criterion_id).spec = criterion.to_spec()


def is_in_use(session: Session, study_id: int, criterion_id: int) -> bool:
    """Whether a label or verdict answers this version, or someone may have it on screen."""
    uses = (
        exists().where(col(LabelRow.criterion_id) == criterion_id),
        exists().where(col(VerdictRow.criterion_id) == criterion_id),
        exists().where(col(ClaimRow.study_id) == study_id),
    )
    return any(session.scalar(select(use)) for use in uses)


def retire(session: Session, study_id: int, name: str) -> None:
    session.exec(
        update(CriterionRow)
        .where(col(CriterionRow.study_id) == study_id, col(CriterionRow.name) == name)
        .values(is_current=False)
    )


def _rows(session: Session, study_id: int) -> list[CriterionRow]:
    query = select(CriterionRow).where(CriterionRow.study_id == study_id)
    return list(session.exec(query.order_by(col(CriterionRow.position), col(CriterionRow.version))))


def _criteria(rows: Iterable[CriterionRow]) -> dict[int, Criterion]:
    return {row.id: Criterion.from_spec(row.name, row.spec, row.version) for row in rows}
