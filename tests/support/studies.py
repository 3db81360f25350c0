"""Studies built straight in the store, for tests of what comes after an import."""

import itertools
import json
from dataclasses import asdict
from datetime import UTC, datetime

from sqlalchemy import select

from workbench.domain.item import Item
from workbench.domain.label import LabelStatus
from workbench.domain.rubric import Criterion
from workbench.domain.study import Role
from workbench.store import bulk, criteria, items, labels, verdicts
from workbench.store.tables.items import ItemRow
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing import RowKind, import_file
from workbench.workflows.invites import invite
from workbench.workflows.studies import create_study

GROUNDED = Criterion.from_spec(
    "grounded",
    {
        "kind": "binary",
        "question": "Does the context back the output?",
        "yes": "All of it is backed.",
        "no": "Some of it is not.",
    },
)
HELPFUL = Criterion.from_spec(
    "helpful",
    {
        "kind": "scale",
        "question": "How far does it get the user?",
        "levels": {1: "Astray", 2: "Little", 3: "Part", 4: "Nearly", 5: "All the way"},
        "pass_from": 4,
    },
)
TONE = Criterion.from_spec(
    "tone",
    {
        "kind": "choice",
        "question": "What is the tone?",
        "options": {"polite": "Courteous", "curt": "Short", "rude": "Dismissive"},
        "passing": ["polite", "curt"],
    },
)
BETTER = Criterion.from_spec("better", {"kind": "pairwise", "question": "Which is better?"})
_submissions = itertools.count()


def numbered_items(count):
    return [
        Item(f"i{n}", task=f"Question {n}?", context=f"Fact {n}.", output=f"Answer {n}.")
        for n in range(count)
    ]


def make_study(owner, rubric=(GROUNDED,), study_items=(), name="study"):
    access = create_study(owner, name, rubric)
    with access.write() as (session, study, _):
        add_items(session, study.id, study_items)
    return access


def add_items(session, study_id, new_items):
    for batch in bulk.batches(new_items):
        bulk.insert_columns(session, ItemRow, items.item_columns(study_id, batch))


def row_ids(session, study_id):
    """Each item's row id, by the id that users know."""
    query = select(ItemRow.external_id, ItemRow.id).where(*items.in_study(study_id))
    return dict(session.connection().execute(query).all())


def import_items(access, new_items):
    """Add items to a study as a later upload would."""
    lines = "\n".join(json.dumps({k: v for k, v in asdict(i).items() if v}) for i in new_items)
    import_file(access, RowKind.ITEMS, lines.encode(), "later.jsonl")


def add_labels(access, study_labels):
    """Store `Label` values against the current criteria."""
    with access.write() as (session, study, _):
        item_ids, criterion_ids = _ids(session, study.id)
        rows = [
            labels.NewLabel(
                item_id=item_ids[label.item_id],
                criterion_id=criterion_ids[label.criterion],
                annotator=label.annotator,
                status=LabelStatus.ANSWERED if label.label else LabelStatus.SKIPPED,
                label=label.label,
                note=label.note,
                final=label.final,
                blind=label.blind,
                source="import",
                submission=f"test-{next(_submissions)}",
                labelled_at=label.labelled_at or datetime.now(UTC),
            )
            for label in study_labels
        ]
        labels.add_labels(session, rows)


def add_verdicts(access, name, judge_verdicts, version="v1", definition=None):
    """Store `Verdict` values as one version of a judge."""
    with access.write() as (session, study, _):
        item_ids, criterion_ids = _ids(session, study.id)
        judge = verdicts.ensure_judge(session, study.id, name, version, definition)
        rows = [(item_ids[v.item_id], criterion_ids[v.criterion], v) for v in judge_verdicts]
        verdicts.add_verdicts(session, judge.id, rows)
    return judge


def join(access, name, role=Role.ANNOTATOR):
    """Invite a person, and return the study as they reach it."""
    token = invite(access, name, role, "http://localhost").rpartition("/")[2]
    return StudyAccess(access.caller.with_token(token), access.study_id)


def _ids(session, study_id):
    current = criteria.current_criteria(session, study_id)
    return row_ids(session, study_id), {c.name: key for key, c in current.items()}
