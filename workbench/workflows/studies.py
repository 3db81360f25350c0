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


def set_annotators_per_item(access: StudyAccess, count: int) -> None:
    if not 1 <= count <= MAX_ANNOTATORS_PER_ITEM:
        raise WorkbenchError(f"An item can go to 1 to {MAX_ANNOTATORS_PER_ITEM} annotators.")
    with access.write() as (session, study, _):
        studies.update_study(session, study.id, annotators_per_item=count)


def set_hand_picked(access: StudyAccess, hand_picked: bool) -> None:
    with access.write() as (session, study, _):
        studies.update_study(session, study.id, hand_picked=hand_picked)


def show_metadata(access: StudyAccess, columns: Sequence[str]) -> None:
    """Choose the metadata columns that annotators and judges see."""
    with access.write() as (session, study, _):
        studies.update_study(session, study.id, shown_metadata=list(columns))


def metadata_columns(access: StudyAccess) -> list[str]:
    with access.read() as (session, study, _):
        return items.metadata_columns(session, study.id)
