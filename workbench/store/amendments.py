"""Queries on the columns that imports gave to items that were already stored."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, func, select, update
from sqlmodel import Session

from workbench.domain.imports import IMPORTED, Amendment
from workbench.domain.item import TEXT_ROLES
from workbench.store.bulk import batches, count_rows, insert_columns, json_text
from workbench.store.items import AMENDMENT, ITEM, PLAIN_ROLES, in_sample
from workbench.store.standing import IMPORT, JUDGE, LABEL, STORED_VERDICT, ImportState
from workbench.store.tables.imports import AmendmentRow

# SQLite rewrites an item with all its text, so even this many can be megabytes.
_ITEMS_A_WRITE = 200
_ANY_PENDING = select(exists().where(IMPORT.c.study_id == bindparam("study"), IMPORT.c.is_pending))


def add_amendments(session: Session, import_id: int, amendments: list[Amendment]) -> None:
    rows = [_row(import_id, amendment) for amendment in amendments]
    insert_columns(session, AmendmentRow, {name: [row[name] for row in rows] for name in rows[0]})


def mark_pending(session: Session, import_id: int, is_pending: bool = True) -> None:
    marked = update(IMPORT).filter_by(id=import_id).values(is_pending=is_pending)
    session.connection().execute(marked)


def any_pending(session: Session, study_id: int) -> bool:
    return bool(session.connection().scalar(_ANY_PENDING, {"study": study_id}))


def pending_writes(session: Session, study_id: int) -> Iterator[Callable[[Session], None]]:
    """All of them again, after a kill, since each can be repeated."""
    judge_ids = _run_here(session, study_id)
    pending = select(IMPORT).filter_by(study_id=study_id, is_pending=True)
    for record in session.connection().execute(pending).all():
        amended = select(AMENDMENT.c.item_id).filter_by(import_id=record.id)
        for item_ids in batches(session.scalars(amended.order_by("item_id")), _ITEMS_A_WRITE):
            yield partial(_apply, record, judge_ids, item_ids)
        yield partial(mark_pending, import_id=record.id, is_pending=False)


def _apply(
    record: Row[*tuple[Any, ...]], judge_ids: list[int], item_ids: list[int], session: Session
) -> None:
    """Copy the columns that queries filter by, or take them back, and drop outdated verdicts."""
    # Adding 0 keeps SQLite from reading all of the import's rows to find these few.
    these = AMENDMENT.c.import_id + 0 == record.id, AMENDMENT.c.item_id.in_(item_ids)
    formerly = {role: None for role in PLAIN_ROLES if role in record.amended}
    renamed = {"external_id": AMENDMENT.c.former_external_id} if "id" in record.amended else {}
    for name, former in (formerly | renamed).items():
        value = AMENDMENT.c[name] if record.state == ImportState.WHOLE else former
        given = *these, AMENDMENT.c.item_id == ITEM.c.id, AMENDMENT.c[name].is_not(None)
        session.connection().execute(update(ITEM).where(*given).values({name: value}))
    if judge_ids:
        session.connection().execute(delete(STORED_VERDICT).where(*_outdated(judge_ids, *these)))


def count_labels_on(session: Session, import_id: int, *, since: bool) -> int:
    """The answers given in the app on items whose text it changes, before it or since."""
    before = (IMPORT.c.state != ImportState.WHOLE) | (LABEL.c.labelled_at < IMPORT.c.imported_at)
    return count_rows(session, *_answers(), IMPORT.c.id == import_id, ~before if since else before)


def labelled_before(session: Session, study_id: int, criterion_id: int) -> int:
    """The sample's answers that were given in the app before a text was added to their item."""
    query = select(func.count(LABEL.c.id.distinct())).where(
        *_answers(),
        *in_sample(session, study_id),
        ITEM.c.id == AMENDMENT.c.item_id,
        IMPORT.c.study_id == study_id,
        IMPORT.c.state == ImportState.WHOLE,
        # The sum keeps SQLite from starting at all the criterion's labels.
        LABEL.c.criterion_id + 0 == criterion_id,
        LABEL.c.labelled_at < IMPORT.c.imported_at,
    )
    return session.scalar(query) or 0


def count_verdicts_on(session: Session, study_id: int, import_id: int) -> int:
    """The verdicts of judges that are run here, on items whose text it changes."""
    its_own = AMENDMENT.c.import_id == import_id
    return count_rows(session, *_outdated(_run_here(session, study_id), its_own))


def _run_here(session: Session, study_id: int) -> list[int]:
    judges = select(JUDGE.c.id, JUDGE.c.definition).where(JUDGE.c.study_id == study_id)
    return [key for key, definition in session.connection().execute(judges) if definition]


def _outdated(judge_ids: list[int], *amended: ColumnElement[bool]) -> list[ColumnElement[bool]]:
    seen = select(AMENDMENT.c.item_id).where(*amended, AMENDMENT.c.is_seen)
    return [STORED_VERDICT.c.item_id.in_(seen), (STORED_VERDICT.c.judge_id + 0).in_(judge_ids)]


def _answers() -> list[ColumnElement[bool]]:
    return [
        AMENDMENT.c.import_id == IMPORT.c.id,
        AMENDMENT.c.is_seen,
        LABEL.c.item_id == AMENDMENT.c.item_id,
        LABEL.c.is_current,
        LABEL.c.label.is_not(None),
        LABEL.c.source != IMPORTED,
    ]


def _row(import_id: int, amendment: Amendment) -> Mapping[str, Any]:
    fields, new_id = amendment.fields, amendment.fields.get("id")
    return {
        "item_id": amendment.row_id,
        "import_id": import_id,
        "is_seen": amendment.is_seen,
        "external_id": new_id,
        "former_external_id": new_id and amendment.item_id,
        **{role: fields.get(role) for role in PLAIN_ROLES},
        "extra": json_text(amendment.metadata),
        "content": json_text({role: fields[role] for role in TEXT_ROLES if role in fields}),
    }
