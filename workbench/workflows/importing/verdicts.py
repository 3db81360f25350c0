"""Storing verdicts recorded elsewhere. One version of a judge has one answer to each question."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from math import isclose
from typing import Any

from sqlmodel import Session

from workbench.domain.confidence import count_contradictions
from workbench.domain.imports import ImportCode, ImportNote
from workbench.domain.judge import JudgeVersion
from workbench.domain.pass_mark import as_given, given_under, restated
from workbench.domain.verdict import Status, Verdict
from workbench.formats.quoting import quote
from workbench.formats.records.problems import Problems
from workbench.formats.records.verdicts import RecordedVerdict
from workbench.formats.roles import RowKind
from workbench.store import exclusions, imports, items, verdicts
from workbench.store.releases import release_ids
from workbench.workflows.importing.keys import Keys
from workbench.workflows.importing.staging import Staging

_NEW_VERSION = "Name a new version in a judge_version column (--set judge_version=NAME)."


def stage_verdicts(
    staging: Staging, keys: Keys, given: Iterable[RecordedVerdict], file: str
) -> None:
    by_judge = defaultdict(list)
    for entry in given:
        by_judge[entry.judge, entry.judge_version].append(entry)
    failures, outcome = 0, staging.outcome
    # Where the file's items clash with the study's, so do its verdicts, and that goes unsaid.
    clashes = Problems() if staging.problems else staging.problems
    for (name, version), entries in by_judge.items():
        with staging.access.read() as (session, study, _):
            known = {(j.name, j.version): j for j in verdicts.all_judges(session, study.id)}
            judge = known.get((name, version))
            stored = _stored(session, keys, judge) if judge else {}
            renamed = release_ids(session, study.id) if stored else {}
        new, older = [], {}
        for entry in entries:
            verdict = entry.verdict
            criterion_id = keys.criterion_id(verdict.criterion, entry.criterion_version)
            item_id = keys.item_id(verdict.item_id)
            earlier = stored.get((item_id, criterion_id, verdict.order, verdict.repeat))
            if earlier and _same_answer(verdict, earlier):
                outcome.unchanged[RowKind.VERDICTS] += 1
            elif earlier and _same_answer(verdict, as_given(earlier)):
                outcome.unchanged[RowKind.VERDICTS] += 1
                older[criterion_id] = given_under(earlier, keys.criteria[criterion_id])
            elif judge and (earlier or judge.definition is not None):
                sharing = [system for system, ids in renamed.items() if verdict.item_id in ids]
                clashes.add(file, entry.row, entry.column, _refusal(judge, bool(earlier), sharing))
            else:
                new.append((item_id, criterion_id, verdict))
                failures += verdict.status is not Status.OK
        # Its known rows show the file to be from before a pass mark moved, so the rest are too.
        for place, (item_id, key, verdict) in enumerate(new):
            if key in older:
                now = restated(verdict, older[key], keys.criteria[key], is_worked_out=False)
                new[place] = item_id, key, now
        count = count_contradictions((verdict for *_, verdict in new), keys.known.criteria)
        doubt = ImportNote(ImportCode.PROBABILITY_CONTRADICTS, count, (name,))
        staging.doubts += [doubt] if count else []
        if new and not staging.problems:
            _store(staging, judge.id if judge else _add_judge(staging, name, version), new)
            _note_gaps(staging, name, {slot[0] for slot in (*stored, *new)})
    outcome.note(ImportCode.VERDICT_FAILED, failures)


def _stored(session: Session, keys: Keys, judge: JudgeVersion) -> dict[tuple[Any, ...], Verdict]:
    return {
        (keys.item_id(verdict.item_id), criterion_id, verdict.order, verdict.repeat): verdict
        for criterion_id, verdict in verdicts.iter_verdicts(session, judge.id, keys.criteria)
    }


def _refusal(judge: JudgeVersion, is_answered: bool, sharing: list[str]) -> str:
    """`sharing` are the later systems whose own files had this item's id too."""
    name = quote(judge.reference)
    if not is_answered:
        return f"{name} is run by this study, and takes no verdicts from a file. {_NEW_VERSION}"
    if sharing:
        return (
            f"{name} already has another answer here. If the file is about the outputs of "
            f"{quote(sharing[-1])}, name that system (--set system=NAME). If it is from a new "
            "version of the judge, name that (--set judge_version=NAME)."
        )
    return f"{name} already has another answer here. {_NEW_VERSION}"


def _add_judge(staging: Staging, name: str, version: str) -> int:
    with staging.steps.write() as (session, study, _):
        return imports.add_judge(session, study.id, staging.id, name, version)


def _store(staging: Staging, judge_id: int, new: list[tuple[int, int, Verdict]]) -> None:
    for batch in staging.steps.batches(new, lambda row: len(row[2].rationale)):
        with staging.steps.write() as (session, _, _):
            added = verdicts.add_verdicts(session, judge_id, batch, staging.id)
        staging.outcome.added[RowKind.VERDICTS] += added


def _note_gaps(staging: Staging, judge: str, judged: set[int]) -> None:
    """Some tools write failed requests to another file, so only their absence shows them."""
    with staging.access.read() as (session, study, _):
        latest = {row_id: item_id for item_id, row_id, _ in items.every_id(session, study.id)}
        accounted_for = judged | exclusions.all_exclusions(session, study.id).keys()
    if lacking := [item_id for row_id, item_id in latest.items() if row_id not in accounted_for]:
        staging.outcome.note(ImportCode.VERDICT_LACKING, len(lacking), judge, lacking[0])


def _same_answer(one: Verdict, other: Verdict) -> bool:
    """A spreadsheet keeps 15 digits of a number, and that is no new answer."""
    if other.probability is None and "confidence" in one.details:
        # It was stored without the file's confidence, which is no new answer either.
        one = replace(one, probability=None)
    numbers = [(getattr(one, n), getattr(other, n)) for n in ("probability", "level", "score")]
    return (one.status, one.label) == (other.status, other.label) and all(
        a == b if None in (a, b) else isclose(a, b, rel_tol=1e-12) for a, b in numbers
    )
