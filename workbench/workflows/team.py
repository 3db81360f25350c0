"""Reading who labels a study."""

from workbench.analysis.team import Team, gather_team
from workbench.store import criteria, invites, labels
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import read_evidence


def load_team(access: StudyAccess) -> Team:
    """Counts cover the current version of each criterion, and leave out triage."""
    with access.read() as (session, study, _):
        invited = invites.invited(session, study.id)
        rubric = criteria.current_criteria(session, study.id)
        evidence = [read_evidence(session, study, *each) for each in rubric.items()]
        given = [labels.label_frame(session, key) for key in rubric]
    return gather_team(invited, evidence, given, study.annotators_per_item)
