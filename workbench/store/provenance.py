"""Queries for the bias checks."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from sqlalchemy import Text, cast
from sqlmodel import Session

from workbench.domain.item import as_text
from workbench.domain.provenance import Provenance
from workbench.store.bulk import batches, stream
from workbench.store.items import ITEM, over_sample
from workbench.store.keeping import kept, kept_until_labelled
from workbench.store.tables.policies import ProvenanceRow

if TYPE_CHECKING:
    import pandas as pd

_DECODED_AT_ONCE = 200


@kept_until_labelled
def get_provenance(session: Session, study_id: int, judge: str) -> Provenance:
    row = session.get(ProvenanceRow, (study_id, judge))
    return Provenance(row.model, row.wrote_outputs, row.training_grader) if row else Provenance()


def set_provenance(session: Session, study_id: int, judge: str, provenance: Provenance) -> None:
    session.merge(ProvenanceRow(study_id=study_id, judge=judge, **asdict(provenance)))


@kept
def output_lengths(session: Session, study_id: int) -> "pd.DataFrame":
    """By row id, the characters in each sample item's outputs `a` and `b`. A lone one is `a`."""
    import pandas as pd

    query = over_sample(session, study_id, ITEM.c.id, cast(ITEM.c.content, Text))
    ids: list[int] = []
    first: list[int] = []
    second: list[int] = []
    for rows in batches(stream(session, query), _DECODED_AT_ONCE):
        row_ids, texts = zip(*rows, strict=True)
        contents = json.loads(f"[{','.join(texts)}]")
        ids += row_ids
        first += (_length(each.get("output", each.get("output_a", ""))) for each in contents)
        second += (_length(each.get("output_b", "")) for each in contents)
    return pd.DataFrame({"a": first, "b": second}, ids, dtype=float)


def _length(output: object) -> int:
    return len(output if isinstance(output, str) else as_text(output))
