"""Queries on systems, and on the draws that compare two of them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from sqlalchemy import Select, bindparam, false, func, select, update
from sqlmodel import Session

from workbench.domain.systems import SystemDraw
from workbench.store.bulk import frame, insert_new, stream, table_of
from workbench.store.items import ITEM, in_study, membership
from workbench.store.tables.system_draws import ComparedItemRow, SystemDrawRow

if TYPE_CHECKING:
    import pandas as pd

_DRAW, _COMPARED = table_of(SystemDrawRow), table_of(ComparedItemRow)
COMPARED = select(_COMPARED.c.item_id).correlate(None)
"""The row ids of the items of every such draw."""
_OWN = _COMPARED.alias("own")
_IS_WHOLE = _DRAW.c["items"] == (
    select(func.count()).where(_OWN.c.draw_id == _DRAW.c.id).correlate(_DRAW).scalar_subquery()
)
"""Undoing an import takes its items out of a draw, which then says nothing."""
_ASKED = select(_DRAW.c.criterion, _DRAW.c.id).where(
    _DRAW.c.study_id == bindparam("study"), _DRAW.c.is_stopped == false(), _IS_WHOLE
)


def system_frame(session: Session, study_id: int, *, pairs: bool) -> "pd.DataFrame":
    """The pool's pairs, or its single outputs, by row id."""
    columns = ITEM.c[
        "id", "external_id", "import_id", "system", "system_a", "system_b", "group", "weight"
    ]
    query = select(*columns, *membership(session, study_id), ITEM.c.held_out)
    query = query.where(*in_study(study_id), ITEM.c.is_pair == pairs).order_by(ITEM.c.id)
    types = {"id": int, "in_sample": bool, "held_out": bool}
    types |= dict.fromkeys(("import_id", "weight", "sampling_probability"), float)
    return frame(session, query).astype(types).set_index("id").rename_axis("item_id")


def all_draws(session: Session, study_id: int, *, whole_only: bool = False) -> list[SystemDraw]:
    """Oldest first."""
    query = select(*(_DRAW.c[field.name] for field in fields(SystemDraw)))
    query = query.where(_DRAW.c.study_id == study_id, *[_IS_WHOLE] * whole_only)
    return [SystemDraw(*row) for row in stream(session, query.order_by(_DRAW.c.number))]


def add_draw(
    session: Session,
    study_id: int,
    draw: SystemDraw,
    drawn: Iterable[tuple[int, float, bool]],
    person: str,
) -> None:
    """`drawn` holds each item's row id, its chance, and whether anyone has responded to it."""
    row = SystemDrawRow(study_id=study_id, drawn_by=person, **asdict(draw))
    session.add(row)
    session.flush()
    rows = (
        {"draw_id": row.id, "item_id": item_id, "chance": chance, "was_begun": was_begun}
        for item_id, chance, was_begun in drawn
    )
    insert_new(session, ComparedItemRow, rows)


def stop(session: Session, study_id: int, number: int) -> None:
    own = update(_DRAW).filter_by(study_id=study_id, number=number)
    session.connection().execute(own.values(is_stopped=True))


def drawn_frame(session: Session, study_id: int) -> "pd.DataFrame":
    """A row for each draw's `number` and `item_id`, each draw in the order of the queue."""
    query = (
        select(_DRAW.c.number, *_COMPARED.c["item_id", "chance", "was_begun"])
        .select_from(_COMPARED.join(_DRAW).join(ITEM, ITEM.c.id == _COMPARED.c.item_id))
        .where(_DRAW.c.study_id == study_id)
        .order_by(_DRAW.c.number, ITEM.c.shuffle_key)
    )
    return frame(session, query).astype({"item_id": int, "chance": float, "was_begun": bool})


def standing_items(session: Session, study_id: int, number: int) -> list[int]:
    """The row ids of a draw's items, but for the excluded."""
    own = COMPARED.join(_DRAW).where(_DRAW.c.study_id == study_id, _DRAW.c.number == number)
    return list(session.scalars(select(ITEM.c.id).where(ITEM.c.id.in_(own), *in_study(study_id))))


def asked_draws(session: Session, study_id: int) -> dict[str, list[int]]:
    """The row ids of the draws that belong in the queue, by the name of their criterion."""
    found: dict[str, list[int]] = {}
    for criterion, row_id in session.connection().execute(_ASKED, {"study": study_id}):
        found.setdefault(criterion, []).append(row_id)
    return found


def items_of(draw_ids: Collection[int]) -> Select[int]:
    return COMPARED.where(_COMPARED.c.draw_id.in_(draw_ids))


def drawn_for(session: Session, study_id: int, criterion: str) -> list[int]:
    """The row ids of the items whose labels on this criterion a comparison may use."""
    query = COMPARED.join(_DRAW).where(_DRAW.c.study_id == study_id, _DRAW.c.criterion == criterion)
    return list(session.scalars(query))


def drawn_among(session: Session, study_id: int) -> Iterator[list[int]]:
    """For each system that a draw has taken from, the row ids of its items."""
    taken = select(*ITEM.c["system", "system_a", "system_b"]).distinct()
    taken = taken.where(ITEM.c.id.in_(COMPARED), ITEM.c.study_id == study_id)
    for system, a, b in session.connection().execute(taken).all():
        alike = select(ITEM.c.id).filter_by(system=system, system_a=a, system_b=b)
        yield list(session.scalars(alike.where(*in_study(study_id))))
