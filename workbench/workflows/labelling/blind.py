"""An annotator's queue: any items to read, and then those to label.

Its cards hold nothing from anyone else.
"""

import math
from dataclasses import replace
from random import Random

from workbench.domain.hashing import shuffle_key
from workbench.domain.label import LabelStatus
from workbench.domain.rubric import Kind
from workbench.domain.study import Role
from workbench.presentation.card import FREE_NOTE, Card, Progress
from workbench.store import criteria, label_history
from workbench.store.queue import Claim, Queue, release
from workbench.store.reading import claimed, get_reading, hold
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.drawn import update_queue
from workbench.workflows.labelling import reading
from workbench.workflows.labelling.flags import with_flag
from workbench.workflows.labelling.submissions import (
    Submission,
    pace,
    question_for,
    record,
    viewpoint,
)

# Everyone draws at random from the front of one shuffled queue. Each gets an order of their own,
# yet they soon overlap, so agreement can be measured long before the sample is finished.
_WINDOW = 30
# With more people than this drawing from the window, an item seen ahead would often be taken.
_FEW_OTHERS = 4


def next_card(access: StudyAccess) -> Card | None:
    """The item that this person has open on any device, or a new one."""
    with access.write(Role.ANNOTATOR, changes=False) as transaction:
        update_queue(transaction.session, transaction.study)
        queue = _queue(transaction)
        _end_reading(transaction, queue)
        claim = queue.claim()
        # Starting from the top picks up work that has appeared behind them.
        return _advance(transaction, queue, claim and claim._replace(resume_from=0))


def submit(access: StudyAccess, submission: Submission) -> Card | None:
    """Save an answer, and return the card to show next. After an undo, that is the same item."""
    with access.write(Role.ANNOTATOR) as transaction:
        if submission.criterion == FREE_NOTE:
            return reading.record_note(transaction, submission) or _after_reading(transaction)
        item_id = record(transaction, submission, final=False)
        queue = _queue(transaction)
        queue.update_review(item_id)
        claim = queue.claim()
        if submission.status is LabelStatus.WITHDRAWN and not submission.restores:
            claim = Claim(item_id, min(submission.item, claim.resume_from if claim else 0))
        return _advance(transaction, queue, claim, submission.expected_next)


def card_ahead(access: StudyAccess) -> Card | None:
    """What is expected to follow the item that this person has open. It holds no seat."""
    with access.read(Role.ANNOTATOR) as transaction:
        queue = _queue(transaction)
        claim = queue.claim()
        if claim is None or _is_asked_to_read(transaction, queue):
            return None
        queue = replace(queue, as_if_finished=claim.item_id)
        if queue.count_others_at_work() > _FEW_OTHERS:
            return None
        ahead = _following(transaction, queue, claim)
        if ahead is None:
            return None
        return _card(transaction, queue, ahead.item_id, queue.open_criteria(ahead.item_id))


def earlier_card(access: StudyAccess, steps: int) -> Card | None:
    """The item that this person answered `steps` items ago."""
    with access.read(Role.ANNOTATOR) as transaction:
        queue = _queue(transaction)
        if _is_reading(transaction, queue):
            return reading.card_before(transaction, steps)
        finished = list(_finished(queue))
        if not 1 <= steps <= len(finished):
            return None
        item_id = finished[steps - 1]
        return _card(transaction, queue, item_id, queue.open_criteria(item_id))


def progress(access: StudyAccess) -> Progress:
    with access.read(Role.ANNOTATOR) as transaction:
        queue = _queue(transaction)
        if _is_reading(transaction, queue):
            return reading.own_progress(transaction)
        share = min(1, transaction.study.annotators_per_item / (1 + queue.count_others_at_work()))
        skips = list(_finished(queue).values())
        return Progress(
            done=skips.count(False),
            skipped=skips.count(True),
            left=math.ceil(share * queue.count_open()),
            seconds_an_item=pace(transaction, queue.criteria.keys(), final=False),
        )


def _queue(transaction: Transaction) -> Queue:
    session, study, person = transaction
    return Queue(session, study, criteria.current_criteria(session, study.id), person.name)


def _is_asked_to_read(transaction: Transaction, queue: Queue) -> bool:
    """A lead reads on a page of their own."""
    session, study, person = transaction
    is_annotator = person.role is Role.ANNOTATOR
    return is_annotator and (not queue.criteria or get_reading(session, study.id).is_reopened)


def _is_reading(transaction: Transaction, queue: Queue) -> bool:
    session, study, person = transaction
    if person.role is not Role.ANNOTATOR:
        return False
    return not queue.criteria or claimed(session, study.id, person.name) is not None


def _end_reading(transaction: Transaction, queue: Queue) -> None:
    """Let go of the item being read, if the reading has been closed."""
    session, study, person = transaction
    if person.role is Role.ANNOTATOR and not _is_asked_to_read(transaction, queue):
        hold(session, study.id, person.name, None)


def _after_reading(transaction: Transaction) -> Card | None:
    queue = _queue(transaction)
    _end_reading(transaction, queue)
    return _advance(transaction, queue, queue.claim())


def _finished(queue: Queue) -> dict[int, bool]:
    answered = label_history.answered_items(
        queue.session, queue.criteria.keys(), queue.annotator, final=False
    )
    if claim := queue.claim():
        answered.pop(claim.item_id, None)
    return answered


def _advance(
    transaction: Transaction, queue: Queue, claim: Claim | None, expected: int | None = None
) -> Card | None:
    needed = queue.open_criteria(claim.item_id) if claim else []
    if claim is None or not needed:
        if _is_asked_to_read(transaction, queue) and (card := reading.deal(transaction)):
            release(queue.session, queue.study.id, queue.annotator)
            return card
        claim = _following(transaction, queue, claim, expected)
        if claim is None:
            release(queue.session, queue.study.id, queue.annotator)
            return None
        needed = queue.open_criteria(claim.item_id)
    queue.hold(claim, takes_seat=transaction.person.role is Role.ANNOTATOR)
    return _card(transaction, queue, claim.item_id, needed)


def _following(
    transaction: Transaction, queue: Queue, finished: Claim | None, expected: int | None = None
) -> Claim | None:
    sibling = finished and _sibling(transaction, queue, finished)
    return sibling or _draw(queue, finished.resume_from if finished else 0, expected)


def _sibling(transaction: Transaction, queue: Queue, finished: Claim) -> Claim | None:
    """A lead who rates on a scale is ranking, and only whole groups can be ranked."""
    rates = any(criterion.kind is Kind.SCALE for criterion in queue.criteria.values())
    if transaction.person.role is not Role.LEAD or not rates:
        return None
    item_id = next(filter(queue.open_criteria, queue.siblings(finished.item_id)), None)
    return None if item_id is None else finished._replace(item_id=item_id)


def _draw(queue: Queue, start: int, expected: int | None) -> Claim | None:
    if review := queue.next_review():
        return Claim(review, resume_from=start)
    if compared := queue.open_compared(_WINDOW):
        return Claim(_pick(queue, compared, expected), resume_from=start)
    window = queue.open_items(start, _WINDOW)
    if not window:
        return _draw(queue, 0, expected) if start else None
    return Claim(_pick(queue, window, expected), resume_from=window[0][1])


def _pick(queue: Queue, window: list[tuple[int, int]], expected: int | None) -> int:
    for item_id, key in window:
        if key == expected:
            return item_id
    # Seeded, so that answering again after an undo leads to the same next item.
    return Random(shuffle_key(queue.annotator, *window)).choice(window)[0]


def _card(transaction: Transaction, queue: Queue, item_id: int, needed: list[int]) -> Card:
    rows = label_history.current_labels_on(queue.session, item_id)
    own = {row.criterion_id for row in rows if row.annotator == queue.annotator and not row.final}
    view = viewpoint(transaction, item_id)
    questions = [
        question_for(view, key, criterion, rows, final=False)
        for key, criterion in queue.criteria.items()
        if key in needed or key in own
    ]
    return with_flag(transaction, item_id, view.card(queue.study.shown_metadata, questions))
