"""Reports on a study in the database."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from sqlmodel import Session

from workbench.analysis.bias.checks import NO_LENGTHS
from workbench.analysis.bias.least_biased import LeastBiased, least_biased
from workbench.analysis.calibration import DEFAULT_EDGES
from workbench.analysis.evidence import Evidence
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.report import CriterionReport, Report
from workbench.analysis.slices import slice_names, slicings_of, within_slice
from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.remedies import Remedies, sides_to_remedy
from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import pick_judge, versions_tried
from workbench.domain.rubric import pick_criterion
from workbench.domain.study import Study
from workbench.store import criteria, provenance, verdicts
from workbench.store.items import has_groups
from workbench.store.keeping import kept
from workbench.store.metadata import metadata_frame
from workbench.store.runs import usage_by_judge
from workbench.store.verdicts import judges_on
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import (
    fitted_inputs,
    judges_of,
    load_evidence,
    read_evidence,
    read_judged,
)
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.monitoring.overview import load_trends
from workbench.workflows.systems.comparing import last_compared
from workbench.workflows.thresholds.policies import (
    latest_policies,
    policy_in_force,
    read_history,
    read_policies,
)
from workbench.workflows.thresholds.pool import pool_to_forecast
from workbench.workflows.thresholds.rechecking import rechecked_saved


def load_report(
    access: StudyAccess,
    *,
    criterion: str | None = None,
    judges: Sequence[str] = (),
    slice_by: Sequence[str] = (),
    edges: Sequence[float] = DEFAULT_EDGES,
    with_trends: bool = True,
) -> Report:
    """By default: every criterion, each judge's newest version, and columns with few values."""
    with access.read() as (session, study, _):
        rubric = criteria.current_criteria(session, study.id)
        if criterion is not None:
            rubric = dict([pick_criterion(rubric, criterion)])
        metadata = metadata_frame(session, study.id)
        if unknown := [name for name in slice_by if name not in metadata]:
            raise WorkbenchError(
                f'The items have no column "{unknown[0]}" to slice by. '
                f"Their columns: {', '.join(metadata.columns) or 'none'}."
            )
        lengths = provenance.output_lengths(session, study.id)
        options = {"edges": edges, "slicings": slicings_of(metadata, slice_by), "lengths": lengths}
        parts, saved = [], latest_policies(read_policies(session, study.id))
        for key, current in rubric.items():
            evidence = read_evidence(session, study, key, current)
            reports = _judge_reports(session, study, key, evidence, judges, **options)
            stale = [each for each in saved if each.stale and each.policy.criterion == current.name]
            stale = rechecked_saved(session, study, stale)
            parts.append(
                CriterionReport(evidence, reports, stale, partial(pool_to_forecast, access))
            )
    if not with_trends:
        return Report(study.name, parts, study.notice, (), study.high_stakes)
    leaders = {p.criterion.name: p.judges[p.leader].judge.reference for p in parts if p.judges}
    releases = last_compared(access, leaders)
    return Report(study.name, parts, study.notice, load_trends(access), study.high_stakes, releases)


def load_judge_reports(
    access: StudyAccess, evidence: Evidence, judges: Sequence[str] = (), with_lengths: bool = False
) -> dict[str, JudgeReport]:
    """For evidence that is already loaded. Only the bias checks need the outputs' lengths."""
    with access.read() as (session, study, _):
        rubric = criteria.current_criteria(session, study.id)
        key, _current = pick_criterion(rubric, evidence.criterion.name)
        lengths = provenance.output_lengths(session, study.id) if with_lengths else NO_LENGTHS
        return _judge_reports(session, study, key, evidence, judges, lengths=lengths)


def load_remedies(access: StudyAccess, analysis: Analysis) -> list[Remedies]:
    if not sides_to_remedy(analysis):
        return []
    evidence = analysis.judged.evidence
    reports = load_judge_reports(access, evidence)
    return CriterionReport(evidence, reports, (), partial(pool_to_forecast, access)).remedies_for(
        analysis
    )


def load_least_biased(
    access: StudyAccess, criterion: str, only: tuple[str, str] | None = None
) -> LeastBiased | None:
    """On the open part. `only` is a column and one of its values."""
    if len({judge.name for judge in judges_of(access, criterion)}) < 2:
        return None
    evidence = load_evidence(access, criterion).open_part()
    reports = load_judge_reports(access, evidence, with_lengths=True)
    if only:
        names = load_slice_names(access, only[0])
        reports = {
            name: replace(report, judged=within_slice(report.judged, names, only[1]))
            for name, report in reports.items()
        }
    return least_biased(reports)


def load_slice_choices(access: StudyAccess) -> list[tuple[str, str]]:
    """Each value of each column that has only a few."""
    with access.read() as (session, study, _):
        slicings = _usual_slicings(session, study.id)
    return [(column, v) for column, names in slicings.items() for v in sorted(names.unique())]


def load_slice_columns(access: StudyAccess) -> tuple[list[str], list[str]]:
    """Every column of the sample, and those that are worth slicing by without being asked."""
    with access.read() as (session, study, _):
        return list(metadata_frame(session, study.id).columns), list(
            _usual_slicings(session, study.id)
        )


def load_slice_names(access: StudyAccess, column: str) -> pd.Series:
    with access.read() as (session, study, _):
        return _slice_names(session, study.id, column)


def load_graders(access: StudyAccess) -> Report:
    """The report for the Groups page, which is empty where no outputs share a prompt."""
    with access.read() as (session, study, _):
        grouped = has_groups(session, study.id)
        rubric = criteria.current_criteria(session, study.id).items() if grouped else ()
        evidence = [read_evidence(session, study, *each).open_part() for each in rubric]
    return Report("", [CriterionReport(e, load_judge_reports(access, e)) for e in evidence])


@kept
def _usual_slicings(session: Session, study_id: int) -> dict[str, pd.Series]:
    return slicings_of(metadata_frame(session, study_id))


@kept
def _slice_names(session: Session, study_id: int, column: str) -> pd.Series:
    return slice_names(metadata_frame(session, study_id)[column])


def _judge_reports(
    session: Session,
    study: Study,
    criterion_id: int,
    evidence: Evidence,
    wanted: Sequence[str],
    **options: Any,
) -> dict[str, JudgeReport]:
    answered = judges_on(session, study.id, criterion_id)
    chosen = {judge.name: judge for judge in answered}
    if wanted:
        known = verdicts.all_judges(session, study.id)
        picked = {name: chosen.get(name) or pick_judge(known, name) for name in wanted}
        chosen = {name: judge for name, judge in picked.items() if judge in answered}
    saved, criterion = read_policies(session, study.id), evidence.criterion.name
    usage, audits = usage_by_judge(session, study.id), Audits(session, study)
    reports = {}
    for name, judge in chosen.items():
        judged = read_judged(session, criterion_id, evidence, judge)
        in_force = policy_in_force(saved, criterion, judge)
        reports[name] = JudgeReport(
            judged=judged,
            versions_tried=len(versions_tried(answered, judge.name, criterion)),
            history=read_history(session, study, criterion_id, judged, in_force, audits),
            saved=in_force and rechecked_saved(session, study, [in_force], judged, audits)[0],
            provenance=provenance.get_provenance(session, study.id, judge.name),
            usage=usage.get(judge.id),
            inputs=fitted_inputs(session, study, judged),
            **options,
        )
    return reports
