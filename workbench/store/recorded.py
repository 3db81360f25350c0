"""Reading every verdict of a judge, to export them or to hold a file against them."""

from collections.abc import Iterator, Mapping

from sqlalchemy import select
from sqlmodel import Session

from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Status, Verdict
from workbench.store.bulk import BATCH_SIZE
from workbench.store.items import ITEM
from workbench.store.verdicts import VERDICT

_ANSWER = ("label", "probability", "level", "score", "rationale", "repeat", "model", "details")


def iter_verdicts(
    session: Session, judge_id: int, criteria: Mapping[int, Criterion]
) -> Iterator[tuple[int, Verdict]]:
    """Verdicts with the id of the criterion version that each answered."""
    query = select(VERDICT, ITEM.c.external_id).join(ITEM).where(VERDICT.c.judge_id == judge_id)
    query = query.order_by(*VERDICT.c["criterion_id", "item_id", "order", "repeat"])
    for row in session.connection().execute(query.execution_options(yield_per=BATCH_SIZE)):
        answer = {name: getattr(row, name) for name in _ANSWER}
        about = (row.external_id, criteria[row.criterion_id].name)
        yield (
            row.criterion_id,
            Verdict(*about, Status(row.status), order=row.order or None, **answer),
        )
