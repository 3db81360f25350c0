"""The sample's metadata, to slice results by."""

import pandas as pd
from sqlalchemy import select
from sqlmodel import Session

from workbench.store.items import ITEM, in_study

_OWN_COLUMNS = ("system", "system_a", "system_b", "stratum")


def metadata_frame(session: Session, study_id: int) -> pd.DataFrame:
    """A row for each item of the sample by row id, with its system and stratum where it has any."""
    query = select(ITEM.c.id, ITEM.c.extra, *ITEM.c[_OWN_COLUMNS])
    query = query.where(*in_study(study_id, sample_only=True)).order_by(ITEM.c.id)
    rows = {
        row_id: {n: value for n, value in zip(_OWN_COLUMNS, own, strict=True) if value} | extra
        for row_id, extra, *own in session.connection().execute(query)
    }
    return pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
