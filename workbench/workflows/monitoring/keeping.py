"""Keeping reviewed outputs: in the study's sample, or as a regression set of their own."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pandas as pd
from sqlmodel import Session

from workbench.analysis.consensus import consensus
from workbench.analysis.monitoring.keeping import evened, labelled_sample, verdict_behind
from workbench.analysis.regression.draft import SetDraft
from workbench.analysis.triage.batch import BatchEvidence
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import TEXT_ROLES, Item
from workbench.domain.kept_reviews import KeptReviews
from workbench.domain.label import Label
from workbench.domain.policy import Policy
from workbench.domain.regression_set import Consensus, RegressionSet, SetItems, Tolerances
from workbench.domain.verdict import Verdict
from workbench.formats.roles import RowKind
from workbench.presentation.monitoring.keeping import left_out
from workbench.store import criteria, imports, items, seals, triages, verdicts
from workbench.store.tables.triages import TriageRow
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing.keys import Keys
from workbench.workflows.importing.labels import stage_labels
from workbench.workflows.importing.staging import Staging, staging
from workbench.workflows.regression.check import check, checkable_criteria
from workbench.workflows.regression.freezing import recorded_run
from workbench.workflows.regression.loading import stage_sample
from workbench.workflows.thresholds.policies import pick_deciding_judge, policies_for
from workbench.workflows.thresholds.rechecking import rechecked
from workbench.workflows.triage.evidence import load_outputs, read_batch

_SOURCE = "reviewed outputs"
_NOT_PROVED = "The items of this set do not prove it by themselves."


@dataclass(frozen=True, eq=False)
class _Reviewed:
    row: TriageRow
    batch: BatchEvidence
    sample: pd.DataFrame
    names: dict[int, str]
    """The id that each output of `sample` takes outside its batch."""

    def outputs(self, access: StudyAccess, row_ids: list[int]) -> Iterator[Item]:
        for key, item in zip(row_ids, load_outputs(access, self.row.id, row_ids), strict=True):
            yield replace(item, id=self.names[key], weight=1 / self.sample["chance"][key])

    def labels(self, row_ids: Collection[int], criterion_ids: Collection[int]) -> Iterator[Label]:
        given = self.batch.labels
        given = given[given["item_id"].isin(row_ids) & given["criterion_id"].isin(criterion_ids)]
        for row in given.astype(object).where(given.notna(), None).to_dict("records"):
            name = self.batch.criteria[row["criterion_id"]].name
            said = (row[column] for column in ("annotator", "label", "note", "final", "blind"))
            yield Label(self.names[row["item_id"]], name, *said)

    def verdicts(self, row_ids: Iterable[int]) -> Iterator[tuple[int, Verdict]]:
        """Each with its criterion's id."""
        for row_id in row_ids:
            outcomes = self.batch.decisions["outcomes"][row_id]
            for key, policy in self.batch.policies.items():
                about = self.names[row_id], self.batch.criteria[key], policy.basis
                outcome = outcomes.get(policy.criterion)
                if outcome and (verdict := verdict_behind(*about, outcome)):
                    yield key, verdict


def add_reviews(access: StudyAccess, batch_ids: Collection[int] = ()) -> KeptReviews:
    """Add a fair sample of each finished batch to the study, as one import that can be undone.

    Without `batch_ids`, it takes every batch. Each added item weighs as the sample's average one.
    """
    kept = KeptReviews()
    with staging(access, _SOURCE) as staged:
        with access.read() as (session, study, _):
            chosen = []
            for each in _finished(session, _rows(session, study.id, batch_ids), kept):
                if items.kept_row_ids(session, study.id, each.names.values()):
                    kept.added_before.append(each.row.id)
                else:
                    chosen.append((each, evened(each.sample, each.row.fingerprint)))
            for read in (seals.current_cutoff, items.has_draws, criteria.current_criteria):
                staged.relies_on(read, session)
            cutoff, (weight, chance) = (
                seals.current_cutoff(session, study.id),
                _usual(session, study.id),
            )
        if not chosen:
            raise WorkbenchError(f"There are no reviewed outputs to add. {left_out(kept)}".strip())
        outputs = (replace(i, weight=weight) for r, ids in chosen for i in r.outputs(access, ids))
        stage_sample(staged, outputs, cutoff, chance)
        _stage_answers(staged, chosen)
        with staged.steps.write(changes=True) as (session, _, _):
            for finish in staged.finishing:
                finish(session)
            imports.show_import(session, staged.id, added=staged.outcome.added)
    reviewed = sum(len(each.sample) for each, _ in chosen)
    return replace(
        kept, reviewed=reviewed, kept=staged.outcome.added[RowKind.ITEMS], import_id=staged.id
    )


def draft_reviewed_set(
    access: StudyAccess, judge: str, batch_ids: Collection[int] = ()
) -> tuple[SetDraft, KeptReviews]:
    """Every output that was labelled by design, weighted by the inverse of its chance.

    Without `batch_ids`, it takes every batch that this version of the judge decided.
    """
    kept = KeptReviews()
    with access.read() as (session, study, _):
        version, rows = (
            pick_deciding_judge(session, study.id, judge),
            _rows(session, study.id, batch_ids),
        )
        if batch_ids and (others := [row.id for row in rows if row.judge_id != version.id]):
            raise WorkbenchError(f"Batch {others[0]} was not decided by {version.reference}.")
        found = list(_finished(session, [row for row in rows if row.judge_id == version.id], kept))
        rubric = criteria.current_criteria(session, study.id)
        run = recorded_run(session, study, version, set(), rubric)
        policies = rechecked(session, study, policies_for(session, study.id, version).values())
    if not found:
        raise WorkbenchError(f"There are no reviewed outputs to freeze. {left_out(kept)}".strip())
    said = [v for each in found for key, v in each.verdicts(each.names) if key in rubric]
    frozen = RegressionSet(
        baseline=replace(run, verdicts=said),
        policies=policies,
        items=_set_items(access, found),
        held_out=frozenset(),
        labels=[label for each in found for label in each.labels(list(each.names), list(rubric))],
        consensus=[agreed for each in found for key in rubric for agreed in _consensus(each, key)],
        notice=study.notice,
        hand_picked=False,
        high_stakes=study.high_stakes,
        shown_metadata=study.shown_metadata,
    )
    frozen = replace(frozen, policies=_as_the_set_proves(frozen))
    size = len(frozen.items)
    return SetDraft.of(frozen, checkable_criteria(frozen)), replace(kept, reviewed=size, kept=size)


def _rows(session: Session, study_id: int, batch_ids: Collection[int]) -> list[TriageRow]:
    if not batch_ids:
        return triages.all_triages(session, study_id)[::-1]
    return [triages.numbered_triage(session, study_id, each) for each in sorted(set(batch_ids))]


def _finished(session: Session, rows: list[TriageRow], kept: KeptReviews) -> Iterator[_Reviewed]:
    for row in rows:
        batch = read_batch(session, row)
        if (sample := labelled_sample(batch)) is None or sample.empty:
            kept.unfinished.append(row.id)
            continue
        own = {key: name for name, key, _ in triages.every_output(session, row)}
        names = {key: f"batch-{row.id}/{own[key]}" for key in sample.index}
        yield _Reviewed(
            row, replace(batch, decisions=batch.decisions.loc[sample.index]), sample, names
        )


def _usual(session: Session, study_id: int) -> tuple[float | None, float | None]:
    """The imported weight and the sampling probability of the sample's average item."""
    weight, drawn = items.mean_weights(session, study_id)
    return weight, drawn and 1 / drawn


def _stage_answers(staged: Staging, chosen: list[tuple[_Reviewed, list[int]]]) -> None:
    with staged.access.read() as (session, study, _):
        keys, rubric = Keys(session, study.id), criteria.current_criteria(session, study.id)
    given = (label for each, ids in chosen for label in each.labels(ids, list(rubric)))
    # Undated, a "can't tell" would be taken for an empty cell.
    stage_labels(staged, keys, (replace(label, labelled_at=staged.began_at) for label in given))
    for each, ids in chosen:
        rows = ((keys.item_id(said.item_id), key, said) for key, said in each.verdicts(ids))
        for some in staged.steps.batches(rows):
            with staged.steps.write() as (session, _, _):
                added = verdicts.add_verdicts(session, each.row.judge_id, some, staged.id)
                staged.outcome.added[RowKind.VERDICTS] += added


def _set_items(access: StudyAccess, found: list[_Reviewed]) -> SetItems:
    places = {name: (each, key) for each in found for key, name in each.names.items()}

    def read(ids: Iterable[str]) -> Iterator[Item]:
        for each, run in groupby(map(places.__getitem__, ids), key=lambda place: place[0]):
            yield from each.outputs(access, [key for _, key in run])

    def outline(item: Item) -> Item:
        texts: dict[str, Any] = dict.fromkeys(TEXT_ROLES) | {
            "output_a": "" if item.is_pair else None
        }
        return replace(item, metadata={}, **texts)

    return SetItems(list(map(outline, read(places))), read)


def _consensus(each: _Reviewed, key: int) -> Iterator[Consensus]:
    criterion, given = each.batch.criteria[key], each.batch.labels_on(key)
    agreed = consensus(given[given["item_id"].isin(each.names)], criterion)[["label", "passed"]]
    for row_id, label, passed in agreed.astype(object).where(agreed.notna(), None).itertuples():
        yield Consensus(each.names[row_id], criterion.name, label, passed)


def _as_the_set_proves(frozen: RegressionSet) -> list[Policy]:
    """The study's sample is not in this set, so a check could never find its certificate again."""
    again = check(frozen, frozen.baseline, Tolerances()).certificates
    tested = {each.before.criterion: each.now for each in again if each.now}

    def held(policy: Policy) -> Policy:
        now = tested.get(policy.criterion, policy)
        sides: dict[str, Any] = {
            zone.value: replace(side, reason=None if side.certified else _NOT_PROVED)
            for zone in policy.deciding_zones
            if policy.side(zone).certified and (side := now.side(zone))
        }
        return replace(policy, held_out=False, **sides)

    return list(map(held, frozen.policies))
