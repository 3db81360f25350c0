"""Queries on labels."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from sqlalchemy import Row, Select, bindparam, exists, func, select, update
from sqlmodel import Session

from workbench.domain.label import LabelStatus
from workbench.store.bulk import BATCH_SIZE, batches, frame, insert_new
from workbench.store.items import EXCLUDED, ITEM, UNDONE
from workbench.store.keeping import kept_until_labelled, recall
from workbench.store.standing import LABEL, STORED_LABEL, supersedes
from workbench.store.tables.labels import LabelRow

if TYPE_CHECKING:
    import pandas as pd

NOT_ON_TRIAGED = LABEL.c.item_id.not_in(
    select(ITEM.c.id).where(ITEM.c.triage_id.is_not(None)).correlate(None).union_all(UNDONE)
)
_SUPERSEDE = (
    update(STORED_LABEL)
    .where(
        STORED_LABEL.c.is_current,
        exists().where(*supersedes(STORED_LABEL.alias("newer"), STORED_LABEL)),
        STORED_LABEL.c.item_id.in_(bindparam("items", expanding=True)),
    )
    .values(is_current=False)
)


class NewLabel(TypedDict):
    """The columns of `LabelRow` that a writer supplies."""

    item_id: int
    criterion_id: int
    annotator: str
    status: LabelStatus
    label: str | None
    note: str
    final: bool
    blind: bool | None
    source: str
    submission: str
    labelled_at: datetime


def add_labels(session: Session, labels: Sequence[NewLabel], import_id: int | None = None) -> int:
    """Append the labels whose submissions are new, and return how many those were."""
    rows = ({**label, "is_current": True, "import_id": import_id} for label in labels)
    added = insert_new(session, LabelRow, rows)
    if added:
        _supersede(session, {label["item_id"] for label in labels})
    return added


@kept_until_labelled
def label_frame(
    session: Session,
    criterion_id: int,
    *,
    contested: bool = False,
    among: Select[int] | None = None,
) -> "pd.DataFrame":
    """Each person's current label on one criterion version; `label` is missing for a skip.

    With `contested`, only on items that have no final answer and no unanimous answer.
    `among` selects the row ids of the only items that are wanted.
    """
    import pandas as pd

    if contested or among is not None:
        return _current(session, criterion_id, contested, among).reset_index(drop=True)
    # Labels are only ever appended, so only the items that have new ones are read again.
    known = recall(session, (_current, criterion_id), partial(_current, session, criterion_id))
    is_new = STORED_LABEL.c.id > int(known.index.to_numpy().max(initial=0))
    # The sum keeps SQLite from starting at all the criterion's labels.
    touched = (
        select(STORED_LABEL.c.item_id)
        .where(is_new, STORED_LABEL.c.criterion_id + 0 == criterion_id)
        .correlate(None)
    )
    if items := session.scalars(touched).all():
        fresh = _current(session, criterion_id, among=touched)
        known = pd.concat([known[~known["item_id"].isin(items)], fresh]).sort_index()
    return known.reset_index(drop=True)


def _current(
    session: Session, criterion_id: int, contested: bool = False, among: Select[int] | None = None
) -> "pd.DataFrame":
    columns = LABEL.c["id", "item_id", "annotator", "label", "final", "blind", "source", "note"]
    standing = (
        LABEL.c.criterion_id == criterion_id,
        LABEL.c.is_current,
        LABEL.c.status != LabelStatus.WITHDRAWN,
    )
    query = select(*columns).where(*standing, NOT_ON_TRIAGED, LABEL.c.item_id.not_in(EXCLUDED))
    if among is not None:
        query = query.where(LABEL.c.item_id.in_(among))
    if contested:
        by_item = select(LABEL.c.item_id).where(*standing).group_by(LABEL.c.item_id)
        split = (
            func.count(LABEL.c.label.distinct()) != 1,
            func.count(LABEL.c.label).filter(LABEL.c.final) == 0,
        )
        query = query.where(LABEL.c.item_id.in_(by_item.having(*split).correlate(None)))
    texts = dict.fromkeys(("annotator", "label", "source", "note"), "str")
    types: dict[str, Any] = {"id": int, "item_id": int, "final": bool, "blind": object, **texts}
    return frame(session, query, types).set_index("id").sort_index()


def label_history(
    session: Session, criterion_ids: Iterable[int], batch: int | None = None
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Every label ever given on these criteria, with the item's id as `external_id`.

    They are those on the study's own items, or else on one batch's outputs.
    """
    among = NOT_ON_TRIAGED if batch is None else ITEM.c.triage_id == batch
    query = select(LABEL, ITEM.c.external_id).join(ITEM)
    query = query.where(LABEL.c.criterion_id.in_(criterion_ids), among).order_by(LABEL.c.id)
    yield from session.connection().execute(query.execution_options(yield_per=BATCH_SIZE))


def _supersede(session: Session, item_ids: Iterable[int]) -> None:
    for batch in batches(item_ids):
        session.connection().execute(_SUPERSEDE, {"items": batch})
