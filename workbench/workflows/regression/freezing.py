"""From a study to a regression set."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

import pandas as pd
from sqlmodel import Session

from workbench.analysis.evidence import Evidence
from workbench.analysis.regression.classes import checkable_in_study
from workbench.analysis.regression.draft import SetDraft, SetPreview
from workbench.domain.derived import all_inputs
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.judge import JudgeVersion
from workbench.domain.label import Label
from workbench.domain.regression_set import Consensus, JudgeRun, RegressionSet, SetItems
from workbench.domain.study import Study
from workbench.store import criteria, items, regression_sets, verdicts
from workbench.store.bulk import batches
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import read_evidence, read_judged
from workbench.workflows.regression.check import checkable_criteria, require_checkable
from workbench.workflows.thresholds.policies import pick_deciding_judge, policies_for
from workbench.workflows.thresholds.rechecking import rechecked

_ITEMS_AT_A_TIME = 100


def preview_set(access: StudyAccess, judge: str) -> SetPreview:
    """The counts and criteria of `draft_set`, from the frames that other pages share."""
    with access.read() as (session, study, _):
        version = pick_deciding_judge(session, study.id, judge)
        evidence, labelled = _labelled_sample(session, study)
        judged = [read_judged(session, key, each, version) for key, each in evidence.items()]
        policies = rechecked(session, study, policies_for(session, study.id, version).values())
    split = [each.items["labelled"] & each.items["human_label"].isna() for each in judged]
    whole = judged[0].evidence
    return SetPreview(
        judge=version.name,
        item_count=len(labelled),
        policy_count=len(policies),
        criteria=require_checkable(version.name, checkable_in_study(judged, policies)),
        disputed=int(pd.concat(split, axis=1).any(axis=1).sum()),
        unlabelled=len(whole.items) - len(labelled),
        excluded_after_verdicts=whole.edits.excluded_after_verdicts,
    )


def draft_set(access: StudyAccess, judge: str) -> SetDraft:
    with access.read() as (session, study, _):
        version = pick_deciding_judge(session, study.id, judge)
        by_key, labelled = _labelled_sample(session, study)
        evidence = list(by_key.values())
        kept = _weighted_items(session, access, labelled)
        baseline = recorded_run(session, study, version, set(labelled["external_id"]), by_key)
        policies = rechecked(session, study, policies_for(session, study.id, version).values())
        excluded = evidence[0].edits.excluded_after_verdicts
    frozen = RegressionSet(
        baseline=baseline,
        policies=policies,
        items=kept,
        held_out=frozenset(labelled.loc[labelled["held_out"], "external_id"]),
        labels=[label for each in evidence for label in _labels(each, labelled)],
        consensus=[agreed for each in evidence for agreed in _consensus(each)],
        notice=study.notice,
        hand_picked=study.hand_picked,
        high_stakes=study.high_stakes,
        shown_metadata=study.shown_metadata,
        is_pilot=evidence[0].is_pilot,
    )
    unlabelled = len(evidence[0].items) - len(labelled)
    return SetDraft.of(frozen, checkable_criteria(frozen), unlabelled, excluded)


def _labelled_sample(session: Session, study: Study) -> tuple[dict[int, Evidence], pd.DataFrame]:
    """The evidence by criterion version, and the items that have a label on any."""
    rubric = criteria.current_criteria(session, study.id)
    evidence = {key: read_evidence(session, study, key, each) for key, each in rubric.items()}
    samples = [each.items for each in evidence.values()]
    if not any(each["labelled"].any() for each in samples):
        raise WorkbenchError(
            "No item of the sample has a label yet, so there is nothing to freeze."
        )
    has_label = pd.concat([each["labelled"] for each in samples], axis=1).any(axis=1)
    return evidence, samples[0][has_label]


def _weighted_items(session: Session, access: StudyAccess, labelled: pd.DataFrame) -> SetItems:
    sample = regression_sets.sample_outlines(session, access.study_id)
    drawn = labelled.loc[labelled["sampling_probability"].notna(), "weight"].to_dict()
    row_ids = {sample[key].id: key for key in labelled.index}

    def weighted(key: int, item: Item) -> Item:
        return replace(item, weight=drawn.get(key, item.weight))

    def read(ids: Iterable[str]) -> Iterator[Item]:
        with access.read() as (later, study, _):
            for keys in batches(map(row_ids.__getitem__, ids), _ITEMS_AT_A_TIME):
                found = items.get_items(later, study.id, keys)
                if len(found) < len(keys):
                    raise WorkbenchError("Items were removed from the study meanwhile. Try again.")
                yield from (weighted(key, found[key]) for key in keys)

    return SetItems([weighted(key, sample[key]) for key in labelled.index], read)


def recorded_run(
    session: Session, study: Study, judge: JudgeVersion, ids: set[str], wordings: Container[int]
) -> JudgeRun:
    """A judge's stored verdicts on some items and criterion versions, under today's rubric."""
    known = verdicts.all_judges(session, study.id)
    current = criteria.current_criteria(session, study.id)
    every = verdicts.iter_verdicts(session, judge.id, criteria.all_criteria(session, study.id))
    return JudgeRun(
        judge.name,
        judge.version,
        judge.definition,
        rubric=[replace(criterion, version=1) for criterion in current.values()],
        verdicts=[said for key, said in every if key in wordings and said.item_id in ids],
        sources={source.reference: source.definition for source in all_inputs(judge, known)},
    )


def _labels(evidence: Evidence, kept: pd.DataFrame) -> list[Label]:
    rows = _with_none(evidence.labels.join(kept["external_id"], on="item_id", how="inner"))
    columns = rows[["external_id", "annotator", "label", "note", "final", "blind"]]
    name = evidence.criterion.name
    return [Label(item_id, name, *rest) for item_id, *rest in columns.itertuples(index=False)]


def _consensus(evidence: Evidence) -> list[Consensus]:
    rows = evidence.items.loc[
        evidence.items["labelled"], ["external_id", "human_label", "human_passed"]
    ]
    return [
        Consensus(item_id, evidence.criterion.name, label, passed)
        for item_id, label, passed in _with_none(rows).itertuples(index=False)
    ]


def _with_none(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(object).where(frame.notna(), None)
