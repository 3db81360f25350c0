"""Queries on the sample and the draws that made it."""

from sqlalchemy import select
from sqlmodel import Session

from workbench.store.items import ITEM
from workbench.store.labels import LABEL


def labelled_outside_sample(session: Session, criterion_id: int) -> list[int]:
    query = select(LABEL.c.item_id).join(ITEM).where(LABEL.c.criterion_id == criterion_id)
    return list(session.scalars(query.where(~ITEM.c.in_sample).distinct()))
