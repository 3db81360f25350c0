"""Changing the sample without holding up the people who are labelling.

A draw records the chance of every item of the pool, which takes seconds. So one small write records
the changes, and from then on the draw is certain. `pending` then applies them.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row, bindparam, delete, exists, literal, select, update
from sqlmodel import Session

from workbench.store.bulk import (
    BATCH_SIZE,
    batches,
    insert_into,
    insert_new,
    json_text,
    listed,
    table_of,
)
from workbench.store.items import ITEM, PASSED_OVER
from workbench.store.tables.items import Mark
from workbench.store.tables.sample_changes import SampleChangeRow

if TYPE_CHECKING:
    import pandas as pd

_CHANGE = table_of(SampleChangeRow)
_ANY_RECORDED = select(exists().where(_CHANGE.c.study_id == bindparam("study")))
# SQLite rewrites an item with all its text, so even this many can be megabytes.
_ITEMS_REWRITTEN = 200

Change = dict[str, Any]


def changes_to(
    item_ids: Iterable[int],
    mark: Mark | None,
    chance: float | None = None,
    stratum: str | None = None,
) -> list[Change]:
    """Give items the same values. Without a `mark`, they are `UNDRAWN` already and stay so."""
    values = {"mark": mark, "sampling_probability": chance, "stratum": stratum}
    size = BATCH_SIZE if mark is None else _ITEMS_REWRITTEN
    return [{**values, "item_ids": json_text(ids)} for ids in batches(item_ids, size)]


def changes_of(pool: "pd.DataFrame") -> list[Change]:
    """Give each item the values that it has in a `pool_frame`. The sample's come first."""
    is_passed_over = ~pool["in_sample"] & (pool["mark"] == Mark.UNDRAWN)
    changes, columns = [], ["in_sample", "sampling_probability", "stratum"]
    alike: Any = pool.loc[~is_passed_over, columns].fillna({"stratum": ""}).groupby(columns)
    for (is_drawn, chance, stratum), items in alike:
        mark = Mark.DRAWN if is_drawn else Mark.UNDRAWN
        changes += changes_to(items.index.sort_values().tolist(), mark, chance, stratum or None)
    chances: Any = pool.loc[is_passed_over, "sampling_probability"]
    for chance, items in chances.groupby(chances.to_numpy()):
        changes += changes_to(items.index.sort_values().tolist(), None, chance)
    # In the order of the table, so that each page of it is read once and not for each stratum.
    return sorted(changes, key=lambda change: (change["mark"] is not Mark.DRAWN, _last_id(change)))


def _last_id(change: Change) -> int:
    return int(change["item_ids"].strip("[]").rpartition(",")[2])


def record(session: Session, study_id: int, changes: Sequence[Change]) -> None:
    """The first applies at once, so that a new sample is never empty."""
    rows = [{**change, "study_id": study_id} for change in changes]
    insert_new(session, SampleChangeRow, rows[1:])
    for change in changes[:1]:
        _write(session, **change)


def any_recorded(session: Session, study_id: int) -> bool:
    return bool(session.connection().scalar(_ANY_RECORDED, {"study": study_id}))


def pending_writes(session: Session, study_id: int) -> list[Callable[[Session], None]]:
    query = select(_CHANGE).filter_by(study_id=study_id).order_by(_CHANGE.c.id)
    return [partial(_apply, change) for change in session.connection().execute(query)]


def _apply(change: Row[*tuple[Any, ...]], session: Session) -> None:
    _write(session, change.item_ids, change.mark, change.sampling_probability, change.stratum)
    session.connection().execute(delete(_CHANGE).filter_by(id=change.id))


def _write(
    session: Session,
    item_ids: str,
    mark: int | None,
    sampling_probability: float | None,
    stratum: str | None,
) -> None:
    connection, ids, is_drawn = session.connection(), listed(session, item_ids), mark == Mark.DRAWN
    if mark is not None:
        own = {"sampling_probability": sampling_probability if is_drawn else None}
        changed = update(ITEM).where(ITEM.c.id.in_(ids))
        connection.execute(changed.values(mark=mark, stratum=stratum, **own))
    if sampling_probability is None or is_drawn:
        connection.execute(delete(PASSED_OVER).where(PASSED_OVER.c.item_id.in_(ids)))
        return
    # With `IN`, SQLite would first sort the ids into a table of their own.
    (item_id,) = ids.subquery().c
    rows = select(ITEM.c.id, literal(sampling_probability)).where(ITEM.c.id == item_id)
    add = insert_into(PASSED_OVER, connection.dialect.name).from_select(["item_id", "chance"], rows)
    connection.execute(
        add.on_conflict_do_update(index_elements=["item_id"], set_={"chance": add.excluded.chance})
    )
