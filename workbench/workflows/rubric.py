"""Writing and revising a study's criteria."""

from workbench.domain.rubric import Criterion
from workbench.store import criteria
from workbench.workflows.access import StudyAccess


def current_rubric(access: StudyAccess) -> list[Criterion]:
    with access.read() as (session, study, _):
        return list(criteria.current_criteria(session, study.id).values())
