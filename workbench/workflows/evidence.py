"""Evidence from the database. `read_` works inside a transaction, and `load_` opens one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
from sqlalchemy import Select
from sqlmodel import Session

from workbench.analysis.drawn import sample_labels
from workbench.analysis.evidence import Evidence, Judged, answers_on, gather_evidence, with_judge
from workbench.analysis.systems.sources import without_drawn_ahead
from workbench.domain.derived import JudgeInput, inputs_in
from workbench.domain.errors import WorkbenchError
from workbench.domain.judge import JudgeVersion, default_versions, pick_judge
from workbench.domain.rubric import Criterion, pick_criterion
from workbench.domain.sample import is_pilot
from workbench.domain.study import Study
from workbench.store import confirmations, criteria, exclusions, items, labels, systems, verdicts
from workbench.store.bulk import span_if_dense
from workbench.store.keeping import kept, recall
from workbench.store.samples import asked_of_people, draws
from workbench.store.verdicts import judges_on
from workbench.workflows.access import StudyAccess
from workbench.workflows.drawn import read_draws


def judges_of(access: StudyAccess, criterion: str | None) -> list[JudgeVersion]:
    """The judge versions that have answered the criterion's current text, oldest first."""
    with access.read() as (session, study, _):
        criterion_id, _criterion = _current(session, study, criterion)
        return judges_on(session, study.id, criterion_id)


def judges_of_study(access: StudyAccess) -> list[JudgeVersion]:
    with access.read() as (session, study, _):
        return verdicts.all_judges(session, study.id)


def judge_names(versions: Sequence[JudgeVersion]) -> dict[str, JudgeVersion]:
    """Each judge's default version under its bare name, then the others as `NAME@NUMBER`."""
    defaults = default_versions(versions)
    return defaults | {j.short_reference: j for j in reversed(versions) if defaults[j.name] != j}


def load_evidence(access: StudyAccess, criterion: str | None) -> Evidence:
    with access.read() as (session, study, _):
        return read_evidence(session, study, *_current(session, study, criterion))


def load_judged(
    access: StudyAccess, criterion: str | None, judge: str, *, open_part: bool = False
) -> Judged:
    """`judge` is `NAME` or `NAME@VERSION`."""
    with access.read() as (session, study, _):
        criterion_id, current = _current(session, study, criterion)
        in_use = default_versions(judges_on(session, study.id, criterion_id)).get(judge)
        version = in_use or pick_judge(verdicts.all_judges(session, study.id), judge)
        evidence = read_evidence(session, study, criterion_id, current)
        return read_judged(
            session, criterion_id, evidence.open_part() if open_part else evidence, version
        )


def read_evidence(
    session: Session, study: Study, criterion_id: int, criterion: Criterion
) -> Evidence:
    read = partial(_read_evidence, session, study, criterion_id, criterion)
    return recall(session, (Evidence, criterion_id, repr(criterion)), read, has_labels=True)


def _read_evidence(
    session: Session, study: Study, criterion_id: int, criterion: Criterion
) -> Evidence:
    sample, given = items.item_frame(session, study.id), labels.label_frame(session, criterion_id)
    if comparing := systems.all_draws(session, study.id):
        compared = systems.drawn_frame(session, study.id)
        given = without_drawn_ahead(given, sample.index, comparing, compared)
    if made := confirmations.all_confirmations(session, study.id):
        drawn = pd.Index(confirmations.drawn_ids(session, study.id))
        given = sample_labels(given, sample.index, drawn, made[0].plan.sample)
    evidence = gather_evidence(
        criterion,
        sample,
        given,
        hand_picked=study.hand_picked,
        unknown_weights=items.count_unknown_weights(session, study.id),
        edits=exclusions.count_edits(session, study.id, criterion_id),
    )
    sampled = draws(session, study.id)
    return replace(
        evidence,
        draws=read_draws(session, study, criterion_id, criterion),
        is_pilot=is_pilot(sampled),
        began_as_pilot=is_pilot(sampled[:1]),
    )


def read_judged(
    session: Session, criterion_id: int, evidence: Evidence, judge: JudgeVersion
) -> Judged:
    """`evidence` is on the sample, or on a part of it."""
    said, part = _verdicts_on_sample(session, judge.id, criterion_id), evidence.items["cluster"]
    design = hash(part.index.to_numpy().tobytes() + part.to_numpy().tobytes())
    key = Judged, judge.id, criterion_id, repr(evidence.criterion), design
    answers = recall(session, key, partial(answers_on, evidence, judge, said))
    return with_judge(evidence, judge, said, answers)


def read_inputs(
    session: Session, study: Study, evidence: Evidence, inputs: Sequence[JudgeInput]
) -> list[Judged]:
    """Each input's answers on the sample, beside the evidence on the criterion that it reads."""
    known = verdicts.all_judges(session, study.id)
    rubric = criteria.current_criteria(session, study.id)
    found = []
    for source, name in inputs:
        key, criterion = pick_criterion(rubric, name or evidence.criterion.name)
        is_own = criterion.name == evidence.criterion.name
        beside = evidence if is_own else read_evidence(session, study, key, criterion)
        found.append(read_judged(session, key, beside, pick_judge(known, source)))
    return found


def fitted_inputs(session: Session, study: Study, judged: Judged) -> list[Judged]:
    """Nothing for another kind of judge, or once an input or its criterion has left the study."""
    with suppress(WorkbenchError):
        if judged.judge.is_fitted:
            inputs = inputs_in(judged.judge.definition or {})
            return read_inputs(session, study, judged.evidence, inputs)
    return []


@kept
def _verdicts_on_sample(session: Session, judge_id: int, criterion_id: int) -> pd.DataFrame:
    """Those on a few other items may be among them."""
    return verdicts.verdict_frame(session, judge_id, criterion_id, _asked(session, criterion_id))


@kept
def _asked(session: Session, criterion_id: int) -> Select[int] | range:
    return span_if_dense(session, asked_of_people(session, criterion_id))


def _current(session: Session, study: Study, name: str | None) -> tuple[int, Criterion]:
    return pick_criterion(criteria.current_criteria(session, study.id), name)
