"""Reading where a study stands."""

import pandas as pd

from workbench.analysis.labelling import count_progress
from workbench.domain.study import Role
from workbench.presentation import status
from workbench.store import criteria, invites, items, systems
from workbench.store.bulk import any_row
from workbench.store.failure_modes import all_modes
from workbench.store.notes import is_noted
from workbench.store.regression_sets import all_sets
from workbench.store.triages import count_open_reviews
from workbench.store.verdicts import judges_on
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.labelling.reading import read_status
from workbench.workflows.labelling.standing import read_standings
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.monitoring.overview import read_watched
from workbench.workflows.thresholds.policies import latest_policies, read_policies
from workbench.workflows.thresholds.rechecking import rechecked_saved
from workbench.workflows.thresholds.standing_draws import standing_draws


def study_status(access: StudyAccess) -> status.StudyStatus:
    with access.read() as transaction:
        session, study, _ = transaction
        rubric = criteria.current_criteria(session, study.id)
        invited = invites.invited(session, study.id).values()
        annotators = sum(has_link and person.role is Role.ANNOTATOR for person, has_link in invited)
        sample = items.count_items(session, study.id, sample_only=True)
        standings = read_standings(transaction)
        labelling = count_progress(standings, rubric, sample)
        judges = sorted({j.name for key in rubric for j in judges_on(session, study.id, key)})
        in_force = latest_policies(read_policies(session, study.id))
        draws = standing_draws(session, study)
        audits = Audits(session, study)
        is_sampled = items.has_draws(session, study.id)
        steps = [
            status.items_step(items.count_items(session, study.id)),
            *([] if rubric else _error_analysis(transaction)),
            status.criteria_step([criterion.name for criterion in rubric.values()]),
            status.labels_step(
                labelling, annotators, study.annotators_per_item, is_sampled=is_sampled
            ),
            status.disputes_step(labelling),
            status.judges_step(judges),
            *([status.confirmation_step(draws, in_force)] if draws else []),
            status.thresholds_step(rechecked_saved(session, study, in_force, audits=audits)),
            status.freezing_step(len(all_sets(session, study.id))),
        ]
        in_use = (
            read_watched(session, study, audits)
            if audits.uses or any(each.policy.on_trial for each in in_force)
            else []
        )
        if in_use:
            steps.append(status.monitor_step(in_use))
        elif not audits.uses:
            steps.append(status.triage_step())
        if reviews := count_open_reviews(session, study.id):
            steps.append(status.reviews_step(reviews))
        steps += _releases(transaction, {c.name: standings[key] for key, c in rubric.items()})
    return status.StudyStatus(steps, labelling, can_compare=bool(labelling.labelled and judges))


def _releases(
    transaction: Transaction, standings: dict[str, pd.DataFrame]
) -> list[status.StudyStep]:
    """The last draw that compares two systems. `standings` are by the criterion's name."""
    session, study, _ = transaction
    draws = systems.all_draws(session, study.id, whole_only=True)
    if not (draws := [each for each in draws if each.criterion in standings]):
        return []
    last = draws[-1]
    asked = [] if last.is_stopped else systems.standing_items(session, study.id, last.number)
    return [status.releases_step(last, len(set(asked) - set(standings[last.criterion].index)))]


def _error_analysis(transaction: Transaction) -> list[status.StudyStep]:
    session, study, _ = transaction
    modes = len(all_modes(session, study.id))
    steps = [status.reading_step(read_status(transaction), modes)]
    if modes or any_row(session, is_noted(study.id)):
        steps.append(status.failure_modes_step(modes))
    return steps
