"""Reading every system's outputs, and the prompts on which one fell behind another."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
from sqlmodel import Session

from workbench.analysis.fitting.prompts import regrouped
from workbench.analysis.systems.comparison import Comparison
from workbench.analysis.systems.figures import SystemsEvidence
from workbench.analysis.systems.outputs import gather_outputs, uncorrected
from workbench.analysis.systems.report import SystemsReport
from workbench.analysis.systems.sources import Source, progress_of
from workbench.domain.errors import WorkbenchError
from workbench.domain.fit import fit_in
from workbench.domain.hashing import fingerprint
from workbench.domain.item import Item
from workbench.domain.judge import default_versions, pick_judge, versions_tried
from workbench.domain.rubric import Kind, pick_criterion
from workbench.domain.systems import DEFAULT_MARGIN, measures_of
from workbench.domain.verdict import Verdict
from workbench.formats.quoting import quote
from workbench.presentation.items import GivenLabel
from workbench.store import criteria, improving, items, labels, systems, verdicts
from workbench.store.bulk import batches
from workbench.workflows.access import StudyAccess
from workbench.workflows.browsing.finding import being_confirmed
from workbench.workflows.browsing.reading import open_item
from workbench.workflows.evidence import read_evidence

_ITEMS_A_READ = 500


@dataclass(frozen=True, slots=True)
class ReadOutput:
    item: Item
    labels: list[GivenLabel]
    verdicts: list[Verdict]


def count_systems(access: StudyAccess, criterion: str | None) -> int:
    """Those that a criterion applies to. Outputs with no name are one system."""
    with access.read() as (session, study, _):
        _key, current = pick_criterion(criteria.current_criteria(session, study.id), criterion)
        is_pairwise = current.kind is Kind.PAIRWISE
        pool = systems.system_frame(session, study.id, pairs=is_pairwise)
    if is_pairwise:
        return int(pd.concat([pool["system_a"], pool["system_b"]]).nunique())
    return int(pool["system"].nunique(dropna=False))


def load_systems(access: StudyAccess, criterion: str | None, judge: str) -> SystemsEvidence:
    """`judge` is `NAME` or `NAME@VERSION`."""
    with access.read() as (session, study, _):
        key, current = pick_criterion(criteria.current_criteria(session, study.id), criterion)
        if not measures_of(current):
            raise WorkbenchError(
                f"{quote(current.name)} has no pass rate. Say which of its answers pass."
            )
        tried = verdicts.judges_on(session, study.id, key)
        version = default_versions(tried).get(judge)
        version = version or pick_judge(verdicts.all_judges(session, study.id), judge)
        pool = _read_pool(session, study.id, pairs=current.kind is Kind.PAIRWISE)
        corrected = improving.finals_before_correction(session, key)
        given = uncorrected(labels.label_frame(session, key), corrected)
        said = verdicts.verdict_frame(session, version.id, key)
        # These have no label that a draw of another kind brought ahead of its turn.
        reached = read_evidence(session, study, key, current).labels["item_id"]
        draws = systems.all_draws(session, study.id, whole_only=True)
        drawn = systems.drawn_frame(session, study.id)
        confirming = frozenset(being_confirmed(session, study))
    if fit := fit_in(version.definition, current.name):
        # Their values may come from a model that saw their prompt's labels.
        said = said[~said["item_id"].isin(regrouped(fit, pool))]
    outputs = gather_outputs(current, pool, given, said)
    return SystemsEvidence(
        current,
        version,
        outputs,
        Source(pool.loc[pool.index.isin(reached), "sampling_probability"].fillna(1)),
        [progress_of(draw, drawn, outputs) for draw in draws if draw.criterion == current.name],
        study.hand_picked,
        len(versions_tried(tried, version.name, current.name)),
        confirming,
    )


def report_on(
    evidence: SystemsEvidence, pair: tuple[str, str] | None = None, margin: float = DEFAULT_MARGIN
) -> SystemsReport:
    """`pair` names a baseline, and then a candidate."""
    if not 0 <= margin < 1:
        raise WorkbenchError(f"A margin is a share from 0 to 1, such as 0.02, and not {margin:g}.")
    if pair is None:
        return SystemsReport(evidence)
    if unknown := [name for name in pair if name not in evidence.names]:
        known = ", ".join(evidence.names) or "none yet"
        raise WorkbenchError(f"The study has no system {quote(unknown[0])}. Its systems: {known}.")
    if pair[0] == pair[1]:
        raise WorkbenchError("The baseline and the candidate are the same system. Choose two.")
    compared = Comparison(evidence, *pair, margin)
    if compared.rows[0].empty:
        raise WorkbenchError(f"No pair sets {quote(pair[0])} against {quote(pair[1])}.")
    return SystemsReport(evidence, compared)


def last_compared(access: StudyAccess, judges: Mapping[str, str]) -> list[Comparison]:
    """The systems of each criterion's last draw. `judges` names a judge for each criterion."""
    with access.read() as (session, study, _):
        draws = systems.all_draws(session, study.id, whole_only=True)
    found = []
    for name, (baseline, candidate) in {draw.criterion: draw.outputs for draw in draws}.items():
        # Its pass mark or its outputs may have gone since.
        with suppress(WorkbenchError):
            if name in judges:
                evidence = load_systems(access, name, judges[name])
                found.append(report_on(evidence, (baseline, candidate)).comparison)
    return list(filter(None, found))


def read_output(access: StudyAccess, evidence: SystemsEvidence, row_id: int) -> ReadOutput | None:
    """None for an item that has since been held out, or removed."""
    if (opened := open_item(access, row_id)) is None:
        return None
    with access.read() as (session, study, _):
        rubric = criteria.current_criteria(session, study.id)
        key, current = pick_criterion(rubric, evidence.criterion.name)
        said = verdicts.verdicts_on(session, evidence.judge.id, key, [row_id])
    given = [label for each in opened.answers if each.criterion == current for label in each.labels]
    return ReadOutput(opened.listed.item, given, said.get(row_id, []))


def _read_pool(session: Session, study_id: int, *, pairs: bool) -> pd.DataFrame:
    """The texts are read only if groups leave some output without another system's."""
    pool = systems.system_frame(session, study_id, pairs=pairs)
    systems_in_group = pool.groupby("group")["system"].nunique(dropna=False)
    is_paired = pool["group"].notna().all() and (pairs or systems_in_group.gt(1).all())
    unread = pool.index[:0] if is_paired else pool.index
    marks = {
        row_id: (fingerprint(item.task, 16), fingerprint(item.context, 16))
        for batch in batches(unread.tolist(), _ITEMS_A_READ)
        for row_id, item in items.get_items(session, study_id, batch).items()
        if item.task
    }
    read = pd.DataFrame(list(marks.values()), list(marks), ["task", "context"], dtype="str")
    return pool.assign(task=read["task"], context=read["context"])
