"""Queries on the held-out part of a study."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, false, func, select, update
from sqlmodel import Session

from workbench.domain.hashing import shuffle_key
from workbench.domain.item import Item
from workbench.store.bulk import batches, table_of
from workbench.store.items import ITEM, in_sample, kept_in
from workbench.store.keeping import kept
from workbench.store.tables.base import now
from workbench.store.tables.judges import JudgeRow
from workbench.store.tables.policies import SealRow

_SEAL, _JUDGE = table_of(SealRow), table_of(JudgeRow)
IS_OPEN = ITEM.c.held_out == false()
"""For any query whose items a lead may tune a judge on."""


def group_keys(session: Session, study_id: int) -> list[int]:
    """The sample's groups, in the order in which they are held out."""
    query = select(ITEM.c.group, ITEM.c.external_id).where(*in_sample(session, study_id))
    return sorted({_key(*names) for names in session.connection().execute(query)})


def add_seal(session: Session, study_id: int, cutoff: int) -> None:
    session.add(SealRow(study_id=study_id, cutoff=cutoff))
    session.flush()
    apply_seal(session, study_id)


def cutoff_covering(items: Iterable[Item]) -> int:
    """The smallest seal that holds out these items."""
    return 1 + max(_key(item.group, item.id) for item in items)


def covers(cutoff: int, item: Item) -> bool:
    return _key(item.group, item.id) < cutoff


def apply_seal(session: Session, study_id: int) -> None:
    """Mark the items that the seal covers. The pool is marked too, so later draws need nothing."""
    cutoff = current_cutoff(session, study_id)
    if cutoff is None:
        return
    query = select(ITEM.c.id, ITEM.c.group, ITEM.c.external_id).where(
        ITEM.c.study_id == study_id, IS_OPEN
    )
    connection = session.connection()
    covered = [row for row, *names in connection.execute(query) if _key(*names) < cutoff]
    for batch in batches(covered):
        connection.execute(update(ITEM).where(ITEM.c.id.in_(batch)).values(held_out=True))


def open_seal(session: Session, study_id: int) -> None:
    sealed = update(_SEAL).where(*_in_place(study_id))
    session.connection().execute(sealed.values(opened_at=now()))
    held = update(ITEM).where(ITEM.c.study_id == study_id, ITEM.c.held_out)
    session.connection().execute(held.values(held_out=False))


def current_cutoff(session: Session, study_id: int) -> int | None:
    return session.scalar(select(_SEAL.c.cutoff).where(*_in_place(study_id)))


@kept
def times_opened(session: Session, study_id: int) -> int:
    opened = select(func.count(_SEAL.c.opened_at)).where(_SEAL.c.study_id == study_id)
    return session.scalar(opened) or 0


@kept
def judges_under_seal(session: Session, study_id: int) -> set[int]:
    """The ids of the judge versions that were made while the present seal was in place."""
    query = select(_JUDGE.c.id).join(_SEAL, _SEAL.c.study_id == _JUDGE.c.study_id)
    made_since = _JUDGE.c.created_at > _SEAL.c.sealed_at
    return set(session.scalars(query.where(*_in_place(study_id), made_since)))


def held_out_ids(session: Session, study_id: int) -> set[str]:
    """The ids that users know, in the pool too."""
    if current_cutoff(session, study_id) is None:
        return set()
    query = select(ITEM.c.external_id).where(*kept_in(study_id), ITEM.c.held_out)
    return set(session.scalars(query))


@kept
def count_held_out(session: Session, study_id: int) -> int:
    """In the sample."""
    held = *in_sample(session, study_id), ITEM.c.held_out
    return session.scalar(select(func.count()).where(*held)) or 0


def _in_place(study_id: int) -> list[ColumnElement[bool]]:
    return [_SEAL.c.study_id == study_id, _SEAL.c.opened_at.is_(None)]


def _key(group: str | None, item_id: str) -> int:
    # There is no seed, so sealing again cannot be used to look for a luckier split.
    return shuffle_key("held out", *(("item", item_id) if group is None else ("group", group)))
