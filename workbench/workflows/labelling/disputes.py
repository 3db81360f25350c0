"""The lead's queue of items without a consensus. Its cards hold no name and no verdict."""

from collections.abc import Mapping
from random import Random
from uuid import uuid4

import pandas as pd

from workbench.domain.hashing import shuffle_key
from workbench.domain.label import LabelStatus
from workbench.domain.rubric import Criterion
from workbench.store import criteria, items, label_history
from workbench.store.tables.labels import LabelRow
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.labelling.card import Card, Opinion, Progress, Viewpoint
from workbench.workflows.labelling.standing import sample_labels, standing
from workbench.workflows.labelling.submissions import Submission, pace, record, viewpoint


def next_card(access: StudyAccess) -> Card | None:
    with access.read() as transaction:
        return _next(transaction, None)


def submit(access: StudyAccess, submission: Submission) -> Card | None:
    """Save the final label. "Can't tell" takes an item off the queue and leaves it disputed."""
    with access.write() as transaction:
        item_id = record(transaction, submission, final=True)
    with access.read() as transaction:
        return _next(transaction, item_id)


def earlier_card(access: StudyAccess, steps: int) -> Card | None:
    """The item that this lead settled `steps` items ago."""
    with access.read() as transaction:
        waiting = _waiting(transaction)
        settled = _settled(transaction, waiting)
        if not 1 <= steps <= len(settled):
            return None
        return _card(transaction, settled[steps - 1], waiting)


def progress(access: StudyAccess) -> Progress:
    with access.read() as transaction:
        waiting = _waiting(transaction)
        seconds = pace(transaction, _rubric(transaction).keys(), final=True)
        return Progress(len(_settled(transaction, waiting)), len(waiting), seconds)


def reopen_unsettled(access: StudyAccess) -> None:
    """Put back in the queue every item on which a lead could not tell."""
    with access.write() as transaction:
        for key in _rubric(transaction):
            found = sample_labels(transaction, key)
            unsettled = found.loc[found["final"] & found["label"].isna(), "item_id"]
            for item in items.get_items(transaction.session, access.study_id, unsettled).values():
                withdrawal = Submission(
                    id=uuid4().hex,
                    item=shuffle_key(item.id),
                    criterion=key,
                    status=LabelStatus.WITHDRAWN,
                )
                record(transaction, withdrawal, final=True)


def _rubric(transaction: Transaction) -> dict[int, Criterion]:
    return criteria.current_criteria(transaction.session, transaction.study.id)


def _waiting(transaction: Transaction) -> dict[int, list[int]]:
    """The criteria to settle on each item. Splits between pass and fail come first."""
    frames = []
    for key, criterion in _rubric(transaction).items():
        contested = sample_labels(transaction, key, contested=True)
        state = standing(contested, criterion, transaction.study)
        frames.append(state.loc[state["to_settle"], ["outcome_agreed"]].assign(criterion=key))
    waiting: dict[int, list[int]] = {}
    rows = pd.concat(frames).itertuples(name=None) if frames else []
    for item_id, _, key in sorted(rows, key=lambda row: (row[1], shuffle_key(row[0]))):
        waiting.setdefault(item_id, []).append(key)
    return waiting


def _settled(transaction: Transaction, waiting: Mapping[int, list[int]]) -> list[int]:
    session, _, lead = transaction
    answered = label_history.answered_items(
        session, _rubric(transaction).keys(), lead.name, final=True
    )
    return [item_id for item_id in answered if item_id not in waiting]


def _next(transaction: Transaction, current: int | None) -> Card | None:
    waiting = _waiting(transaction)
    item_id = current if current in waiting else next(iter(waiting), None)
    return None if item_id is None else _card(transaction, item_id, waiting)


def _card(transaction: Transaction, item_id: int, waiting: Mapping[int, list[int]]) -> Card:
    rows = label_history.current_labels_on(transaction.session, item_id)
    finals = {row.criterion_id: row for row in rows if row.final}
    view = viewpoint(transaction, item_id)
    questions = [
        view.question(key, criterion, finals.get(key), _opinions(view, key, criterion, rows))
        for key, criterion in _rubric(transaction).items()
        if key in waiting.get(item_id, []) or (key in finals and finals[key].source != "import")
    ]
    return view.card(transaction.study.shown_metadata, questions)


def _opinions(
    view: Viewpoint, criterion_id: int, criterion: Criterion, rows: list[LabelRow]
) -> list[Opinion]:
    options = view.options(criterion)
    opinions = []
    for row in rows:
        if row.criterion_id != criterion_id or row.final or row.status == LabelStatus.WITHDRAWN:
            continue
        note = row.note
        mirrored = Viewpoint(view.item, row.annotator).swapped != view.swapped
        if note and mirrored and row.source != "import":
            note += "\n(They saw the two outputs the other way round.)"
        opinions.append(Opinion(options[row.label].title if row.label else "Can't tell", note))
    # Sorted first, so that the order owes nothing to who answered or when.
    opinions.sort(key=lambda opinion: (opinion.title, opinion.note))
    Random(shuffle_key(view.item.id, criterion_id)).shuffle(opinions)
    return opinions
