"""Recording what a person answered on a card."""

import statistics
from collections.abc import Collection
from datetime import datetime
from itertools import pairwise

from pydantic import BaseModel, Field

from workbench.domain.errors import CardRefusal, ChangedMeanwhileError, WorkbenchError
from workbench.domain.label import LabelStatus
from workbench.domain.note import MAX_NOTE_LENGTH
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.study import Role
from workbench.presentation.card import Question, Viewpoint, revision_of
from workbench.store import criteria, invites, items, label_history, labels, queue
from workbench.store.tables.base import now
from workbench.store.tables.labels import LabelRow
from workbench.workflows.access import Transaction
from workbench.workflows.drawn import after_label

_BREAK_SECONDS = 600


class Submission(BaseModel, frozen=True):
    item: int = Field(ge=0, lt=2**63)
    criterion: int
    status: LabelStatus
    value: str | None = None
    note: str = Field(default="", max_length=MAX_NOTE_LENGTH)
    id: str = Field(pattern=r"^[\w-]{8,64}$")
    """Made by the browser, which sends an answer again until it hears that it was saved."""
    replaces: str | None = None
    """The `revision` of the answer that the card showed, if it showed one."""
    restores: str | None = None
    """With a withdrawal that undoes a change: the `revision` of the answer to bring back."""
    opinions_seen: str | None = None
    """With a final label: the card's `opinions_revision`."""
    expected_next: int | None = None
    """The item that the card has fetched ahead. It comes next if it is still among the choices."""


def viewpoint(transaction: Transaction, item_id: int) -> Viewpoint:
    session, study, person = transaction
    return Viewpoint(items.get_items(session, study.id, [item_id])[item_id], person.name)


def question_for(
    view: Viewpoint, key: int, criterion: Criterion, rows: list[LabelRow], *, final: bool
) -> Question:
    """One question, from the item's current labels. Only a dispute shows other people's."""
    opinions = [
        row for row in rows if row.criterion_id == key and not row.final and revision_of(row)
    ]
    own = _in_place(rows, key, view.person, final=final)
    return view.question(key, criterion, own, opinions if final else [])


def record(transaction: Transaction, submission: Submission, *, final: bool) -> int:
    """Append an answer to the criterion version that was on the card; return the item's row id.

    Raises:
        ChangedMeanwhileError: With the `Question` as it now stands, if the card showed another.
    """
    session, study, person = transaction
    key = submission.criterion
    item_id = queue.item_with_key(session, study.id, submission.item)
    criterion = criteria.all_criteria(session, study.id).get(key)
    if item_id is None or criterion is None:
        raise WorkbenchError(
            "That item is not part of this study. Reload the page.",
            refusal=CardRefusal.UNKNOWN_ITEM,
        )
    view = viewpoint(transaction, item_id)
    answered = submission.status is LabelStatus.ANSWERED
    label = view.values(criterion).get(submission.value or "") if answered else None
    if (answered and label is None) or view.item.is_pair != (criterion.kind is Kind.PAIRWISE):
        raise WorkbenchError(
            "That is not one of the answers to this question. Reload the page.",
            refusal=CardRefusal.UNKNOWN_ANSWER,
        )

    history = label_history.labels_on(session, item_id, key)
    stored_as = f"{person.name}/{submission.id}"
    if any(row.submission == stored_as for row in history):
        return item_id
    current = [row for row in history if row.is_current]
    stored = question_for(view, key, criterion, current, final=final)
    check_unchanged(submission, stored, final=final)
    is_lead = person.role is Role.LEAD
    saw_others = is_lead or invites.was_ever_lead(session, study.id, person.name)
    replaced = _in_place(current, key, person.name, final=final)
    new = labels.NewLabel(
        item_id=item_id,
        criterion_id=key,
        annotator=person.name,
        status=submission.status,
        label=label,
        note=submission.note.strip(),
        final=final,
        blind=False if final else None if saw_others else True,
        source=person.role.value,
        submission=stored_as,
        # An earlier label dated by a clock that runs ahead must not outrank this one.
        labelled_at=max(now(), replaced.labelled_at) if replaced else now(),
    )
    if submission.restores:
        named = [row for row in history if revision_of(row) == submission.restores]
        new = restoring(new, _in_place(named, key, person.name, final=final))
    labels.add_labels(session, [new])
    after_label(session, study, item_id, key, criterion)
    return item_id


def _in_place(rows: list[LabelRow], key: int, person: str, *, final: bool) -> LabelRow | None:
    """An item has a place for each person's label, and one for the final label of any lead."""
    alike = (row for row in rows if (row.criterion_id, row.final) == (key, final))
    return next((row for row in alike if final or row.annotator == person), None)


def check_unchanged(submission: Submission, stored: Question, *, final: bool) -> None:
    is_replaced = stored.revision not in (None, submission.replaces)
    if is_replaced and final:
        message = "A lead has settled this in the meantime."
        raise ChangedMeanwhileError(message, stored, refusal=CardRefusal.SETTLED_MEANWHILE)
    if is_replaced:
        message = "You have answered this on another screen in the meantime."
        raise ChangedMeanwhileError(message, stored, refusal=CardRefusal.ANSWERED_ELSEWHERE)
    if submission.opinions_seen not in (None, stored.opinions_revision):
        message = "What people said has changed in the meantime."
        raise ChangedMeanwhileError(message, stored, refusal=CardRefusal.OPINIONS_CHANGED)


def restoring(new: labels.NewLabel, earlier: LabelRow | None) -> labels.NewLabel:
    if earlier is None:
        raise WorkbenchError(
            "The earlier answer is no longer in the study.", refusal=CardRefusal.EARLIER_GONE
        )
    return new | {
        "annotator": earlier.annotator,
        "status": LabelStatus(earlier.status),
        "label": earlier.label,
        "note": earlier.note,
        "blind": earlier.blind,
        "source": earlier.source,
    }


def pace(transaction: Transaction, criterion_ids: Collection[int], *, final: bool) -> float | None:
    """This person's recent median seconds an item, leaving out breaks; None until it is known."""
    session, _, person = transaction
    times = label_history.recent_times(session, criterion_ids, person.name, final=final, limit=50)
    return median_gap(times)


def median_gap(times: list[datetime]) -> float | None:
    """Of times that run from the latest back."""
    gaps = [(later - earlier).total_seconds() for later, earlier in pairwise(times)]
    working = [gap for gap in gaps if gap < _BREAK_SECONDS]
    return statistics.median(working) if len(working) >= 4 else None
