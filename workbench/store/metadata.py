"""The sample's metadata, to slice results by."""

import json
from itertools import compress

import pandas as pd
from sqlalchemy import Text, cast
from sqlmodel import Session

from workbench.store.bulk import frame
from workbench.store.items import ITEM, amended_metadata, in_sample, item_frame, over_sample
from workbench.store.keeping import kept

_OWN_COLUMNS = ["system", "system_a", "system_b", "stratum"]


@kept
def metadata_frame(session: Session, study_id: int) -> pd.DataFrame:
    """A row for each item of the sample by row id, with its system and stratum where it has any."""
    items = item_frame(session, study_id)[_OWN_COLUMNS].astype("str").fillna("")
    stored = over_sample(session, study_id, cast(ITEM.c.extra, Text).label("extra"))
    items["extra"] = frame(session, stored, {"extra": "str"})["extra"].array
    if amended := amended_metadata(session, *in_sample(session, study_id)):
        items.loc[list(amended), "extra"] = list(map(json.dumps, amended.values()))
    # Items that are alike in all of these, as most are, are decoded once.
    kinds = items.groupby([*items], sort=False).ngroup()
    rows = [
        dict(compress(zip(_OWN_COLUMNS, own, strict=True), own)) | json.loads(extra)
        for *own, extra in items[~kinds.duplicated()].to_numpy().tolist()
    ]
    distinct = pd.DataFrame(rows, index=range(len(rows)), dtype=object)
    return distinct.take(kinds.to_numpy()).set_axis(items.index.rename(None))
