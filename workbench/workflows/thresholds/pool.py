"""Reading the pool that a confirmation draw would come from."""

from collections.abc import Iterator

import pandas as pd
from sqlalchemy import Select
from sqlmodel import Session

from workbench.analysis.drawn import in_zone
from workbench.analysis.evidence import Judged
from workbench.analysis.thresholds.pool import describe_pool, pool_answers
from workbench.domain.confirmation import Ending
from workbench.domain.rubric import Kind, pick_criterion
from workbench.store import confirmations, criteria, samples, systems, verdicts
from workbench.store.items import count_items
from workbench.store.keeping import recall
from workbench.workflows.access import StudyAccess

_ITEMS_TO_FORECAST = 10_000
_SHUFFLE_KEYS = 2**63


def load_pool(access: StudyAccess, judged: Judged) -> pd.DataFrame:
    """The study's items that the criterion applies to, as `plan_draw` takes them."""
    with access.read() as (session, study, _):
        return _read_pool(session, study.id, judged)


def pool_to_forecast(access: StudyAccess, judged: Judged) -> pd.DataFrame:
    """`load_pool`, or a random part of a large pool. Nothing may be drawn from it."""
    with access.read() as (session, study, _):
        rest = count_items(session, study.id) - count_items(session, study.id, sample_only=True)
        share = _ITEMS_TO_FORECAST / max(rest, _ITEMS_TO_FORECAST)
        return _read_pool(session, study.id, judged, share).assign(counts_as=1 / share)


def _read_pool(session: Session, study_id: int, judged: Judged, share: float = 1) -> pd.DataFrame:
    criterion, below = judged.criterion, int(share * _SHUFFLE_KEYS)
    key, _current = pick_criterion(criteria.current_criteria(session, study_id), criterion.name)
    # All the sample is read, since it says which prompts are no longer fresh.
    among = samples.asked_of_people(session, key, or_below=below) if share < 1 else None

    def read() -> tuple[pd.DataFrame, pd.DataFrame, list[pd.Index]]:
        pairs = criterion.kind is Kind.PAIRWISE
        items = samples.weighted_pool(session, study_id, pairs=pairs, among=among)
        said = verdicts.verdict_frame(session, judged.judge.id, key, among)
        zones = list(_earlier_zones(session, study_id, items.index, among))
        zones += map(pd.Index, systems.drawn_among(session, study_id))
        return items, pool_answers(items.index, said, criterion, judged.basis), zones

    about = _read_pool, judged.judge.id, key, repr(criterion), judged.basis, share
    items, answers, zones = recall(session, about, read)
    drawn = confirmations.drawn_ids(session, study_id)
    drawn += systems.drawn_frame(session, study_id)["item_id"].tolist()
    pool = describe_pool(items, samples.labelled_items(session, study_id), drawn, zones).join(
        answers
    )
    return pool if among is None else pool[items["shuffle_key"] < below]


def _earlier_zones(
    session: Session, study_id: int, pool: pd.Index, among: Select[int] | None
) -> Iterator[pd.Index]:
    judges = {(j.name, j.version): j.id for j in verdicts.all_judges(session, study_id)}
    rubric = criteria.all_criteria(session, study_id)
    keys = {(each.name, each.fingerprint): key for key, each in rubric.items()}
    for made in confirmations.all_confirmations(session, study_id):
        plan = made.plan
        judge_id = judges.get((plan.judge, plan.version))
        key = keys.get((plan.criterion, plan.criterion_fingerprint))
        if judge_id and key and made.ending is not Ending.WITHDRAWN:
            said = verdicts.verdict_frame(session, judge_id, key, among)
            values = pool_answers(pool, said, rubric[key], plan.basis)["pass_value"]
            yield pool[in_zone(plan, values)]
