"""A quick look at a study's items, which reads no more of a million than of a few thousand."""

from sqlalchemy import func, select
from sqlmodel import Session

from workbench.store.items import ITEM, PLAIN_ROLES, in_study
from workbench.store.keeping import kept
from workbench.store.tables.items import Mark

_SURVEYED = 2_000


@kept
def roles_in_use(session: Session, study_id: int) -> set[str]:
    """Those of `PLAIN_ROLES` that are filled, going by random items of the sample and the rest."""
    found: set[str] = set()
    for mark in Mark:
        items = select(*ITEM.c[PLAIN_ROLES]).where(*in_study(study_id), ITEM.c.mark == mark)
        some = items.order_by(ITEM.c.shuffle_key).limit(_SURVEYED).subquery()
        counts = session.connection().execute(select(*map(func.count, some.c))).one()
        found.update(role for role, count in zip(PLAIN_ROLES, counts, strict=True) if count)
    return found
