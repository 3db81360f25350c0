"""Planning, making and abandoning confirmation draws."""

from dataclasses import dataclass, replace

import pandas as pd

from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.analysis import Lacking, obstacle_to
from workbench.analysis.thresholds.confirmation import Attempt, attempts_on
from workbench.analysis.thresholds.confirmation_plan import (
    FEW_UNJUDGED,
    Hindrance,
    NoPlan,
    draw_items,
    plan_draw,
)
from workbench.analysis.thresholds.pool import like_the_sample
from workbench.domain.confirmation import (
    MAX_SIZE,
    Confirmation,
    ConfirmationPlan,
    DrawnItem,
    Ending,
)
from workbench.domain.derived import all_inputs
from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.hashing import fingerprint
from workbench.domain.job import JobKind, JobRequest
from workbench.domain.policy import Limits, Zone
from workbench.domain.rubric import Kind, pick_criterion
from workbench.presentation.thresholds.advice import obstacle_sentence
from workbench.presentation.thresholds.confirmation import why_no_plan
from workbench.presentation.thresholds.saved import why_refuted
from workbench.store import confirmations, criteria, verdicts
from workbench.store.tables.base import now
from workbench.workflows import jobs
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import load_judged
from workbench.workflows.long_writes import one_at_a_time
from workbench.workflows.thresholds.policies import load_history
from workbench.workflows.thresholds.pool import load_pool
from workbench.workflows.thresholds.pool_runs import PoolRun, plan_pool_run, run_pool


@dataclass(frozen=True, slots=True)
class Outlook:
    """What asking for a draw would lead to."""

    plan: ConfirmationPlan | NoPlan
    pool_run: PoolRun | None = None
    """What must be asked first. With it, the plan is a guess from the sample."""


def confirmation_outlook(
    access: StudyAccess, criterion: str | None, judge: str, zone: Zone, limits: Limits, size: int
) -> Outlook:
    """What a draw would test, and is likely to certify once the pool has been judged."""
    _check_request(size)
    judged = _load_pilot(access, criterion, judge, zone)
    pool = load_pool(access, judged)
    plan = plan_draw(judged, pool, zone, limits, size)
    if not (isinstance(plan, NoPlan) and plan.cause is Hindrance.POOL_NOT_JUDGED):
        return Outlook(plan)
    if lacking := _only_imported(access, judged, pool.index[pool["is_fresh"]]):
        return Outlook(replace(plan, recorded=lacking))
    guess = plan_draw(judged, like_the_sample(pool, judged), zone, limits, size)
    return Outlook(
        guess, None if isinstance(guess, NoPlan) else plan_pool_run(access, judged.judge)
    )


def start_confirmation(
    access: StudyAccess, criterion: str | None, judge: str, zone: Zone, limits: Limits, size: int
) -> int:
    """Judge the pool and then draw, in a job that outlives its page. Returns the job's id."""
    judged = _load_pilot(access, criterion, judge, zone)
    name, version = judged.criterion.name, judged.judge

    def work(job: jobs.Attempt) -> int:
        run_pool(access, plan_pool_run(access, version), job.on_progress, job.cancel)
        job.stop_if_cancelled()
        return draw_confirmation(access, name, version.reference, zone, limits, size).number

    key = fingerprint([name, version.reference, zone.value], 32)
    title = f"Judging the pool with {version.name}, for a confirmation draw"
    return jobs.start_job(access, JobRequest(JobKind.CONFIRMATION, key, title), work)


def draw_confirmation(
    access: StudyAccess,
    criterion: str | None,
    judge: str,
    zone: Zone,
    limits: Limits,
    size: int,
    seed: int = 0,
    *,
    shown: ConfirmationPlan | None = None,
) -> Attempt:
    """Store a plan, and queue its items. Asking again while they wait returns the same draw.

    Args:
        shown: The plan that the lead read. No other is drawn.
    """
    _check_request(size, seed)
    request = size, seed, limits.on(zone), limits.confidence
    with one_at_a_time(access):
        judged = _load_pilot(access, criterion, judge, zone)
        for attempt in attempts_on(judged, zone):
            own = attempt.plan
            is_same = request == (own.size, own.seed, own.max_error, own.confidence)
            if attempt.is_under_way and is_same:
                return attempt
        pool = load_pool(access, judged)
        plan = plan_draw(judged, pool, zone, limits, size, seed)
        if isinstance(plan, NoPlan):
            raise WorkbenchError(why_no_plan(plan, judged, zone, limits))
        if shown and (shown.version, shown.cuts) != (plan.version, plan.cuts):
            raise ChangedMeanwhileError(
                "Nothing was drawn: new labels or verdicts have just changed the plan. "
                "Read it, and draw again."
            )
        _store(access, plan, pool, is_pairwise=judged.criterion.kind is Kind.PAIRWISE)
        made = load_judged(access, plan.criterion, judged.judge.reference)
    return attempts_on(made, zone)[-1]


def abandon_confirmation(access: StudyAccess, number: int) -> Ending:
    """Stop asking for a draw's labels, and give up any certificate from it. It stays on record."""
    with access.write() as (session, study, _):
        made = {each.number: each for each in confirmations.all_confirmations(session, study.id)}
        if number not in made:
            raise WorkbenchError(f"The study has no confirmation draw {number}.")
        if ending := made[number].ending:
            return ending
        was_seen = confirmations.is_labelled(session, study.id, number)
        ending = Ending.ABANDONED if was_seen else Ending.WITHDRAWN
        confirmations.end(session, study.id, number, ending)
    return ending


def _load_pilot(access: StudyAccess, criterion: str | None, judge: str, zone: Zone) -> Judged:
    judged = load_judged(access, criterion, judge)
    if obstacle_to(judged) is Lacking.PASS_MARK:
        raise WorkbenchError(obstacle_sentence(judged))
    if refuted := load_history(access, judged).refutations.get(zone):
        raise WorkbenchError(why_refuted(zone, refuted.breach.audits, refuted.breach.errors))
    return judged


def _only_imported(access: StudyAccess, judged: Judged, fresh: pd.Index) -> tuple[str, ...]:
    """The judge, or those of its inputs, that cannot be asked and have not answered the pool."""
    with access.read() as (session, study, _):
        keys = criteria.current_criteria(session, study.id)
        needed = *all_inputs(judged.judge, verdicts.all_judges(session, study.id)), judged.judge

        def answered(judge_id: int) -> float:
            said = (verdicts.verdict_frame(session, judge_id, key)["item_id"] for key in keys)
            return max(fresh.isin(items).mean() for items in said)

        recorded = (each for each in needed if each.definition is None)
        return tuple(each.name for each in recorded if answered(each.id) < 1 - FEW_UNJUDGED)


def _store(
    access: StudyAccess, plan: ConfirmationPlan, pool: pd.DataFrame, *, is_pairwise: bool
) -> None:
    """The caller is `one_at_a_time`. A draw is small enough for one short write."""
    with access.read() as (session, study, _):
        number = len(confirmations.all_confirmations(session, study.id)) + 1
    taken = draw_items(plan, pool, number)
    taken["winner"] = taken["judge_label"] if is_pairwise else None
    rows = taken[["external_id", "pass_value", "weight", "winner"]].itertuples(index=False)
    drawn = [DrawnItem(*row) for row in rows]
    row_ids = dict(zip(taken["external_id"], taken.index.tolist(), strict=True))
    with access.write() as (session, study, person):
        _, current = pick_criterion(criteria.current_criteria(session, study.id), plan.criterion)
        if current.fingerprint != plan.criterion_fingerprint:
            raise WorkbenchError("Nothing was drawn: the criterion has just changed.")
        made = Confirmation(number, plan, person.name, now())
        confirmations.add_confirmation(session, study.id, made, drawn, row_ids)


def _check_request(size: int, seed: int = 0) -> None:
    if not 1 <= size <= MAX_SIZE:
        raise WorkbenchError(f"A draw has from 1 to {MAX_SIZE:,} items, not {size:,}.")
    if seed < 0:
        raise WorkbenchError(f"A seed is a whole number from 0 up, not {seed}.")
