"""Creating a study and changing its settings."""

from collections.abc import Iterable, Sequence

from workbench.domain.errors import WorkbenchError
from workbench.domain.names import clean_name
from workbench.domain.rubric import Criterion
from workbench.store import criteria, items, studies
from workbench.workflows.access import Caller, StudyAccess

MAX_ANNOTATORS_PER_ITEM = 20


def create_study(
    caller: Caller, name: str, rubric: Iterable[Criterion] = (), notice: str = ""
) -> StudyAccess:
    name = clean_name(name, "a study")
    with caller.write_as_owner() as session:
        if any(study.name == name for study in studies.all_studies(session)):
            raise WorkbenchError(f'There is already a study "{name}". Choose another name.')
        study_id = studies.add_study(session, name, notice)
        for criterion in rubric:
            criteria.add_version(session, study_id, criterion)
    return StudyAccess(caller, study_id)


def set_labelling(
    access: StudyAccess, *, annotators_per_item: int, shown_metadata: Sequence[str] = ()
) -> None:
    """Say how many people label each item, and which metadata they and judges see."""
    if not 1 <= annotators_per_item <= MAX_ANNOTATORS_PER_ITEM:
        raise WorkbenchError(f"An item can go to 1 to {MAX_ANNOTATORS_PER_ITEM} annotators.")
    with access.write() as (session, study, _):
        studies.update_study(
            session,
            study.id,
            annotators_per_item=annotators_per_item,
            shown_metadata=list(shown_metadata),
        )


def set_hand_picked(access: StudyAccess, hand_picked: bool) -> None:
    with access.write() as (session, study, _):
        studies.update_study(session, study.id, hand_picked=hand_picked)


def metadata_columns(access: StudyAccess) -> list[str]:
    with access.read() as (session, study, _):
        return items.metadata_columns(session, study.id)
