"""Bringing items, labels and verdicts into a study: all of a file, or nothing."""

from collections.abc import Iterable, Sequence
from functools import partial

from sqlmodel import Session

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.formats.reading import plan
from workbench.formats.records.items import item_rows
from workbench.formats.records.labels import label_rows
from workbench.formats.records.mapping import Choices, Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.verdicts import RecordedVerdict, verdict_rows
from workbench.formats.roles import Holds
from workbench.formats.tables import read_tables
from workbench.store import studies
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing.items import store_items
from workbench.workflows.importing.keys import Keys
from workbench.workflows.importing.labels import store_labels
from workbench.workflows.importing.outcome import Imported
from workbench.workflows.importing.verdicts import store_verdicts
from workbench.workflows.rubric import current_rubric

__all__ = ["Choices", "Holds", "Imported", "import_file", "import_parts", "import_values"]


def import_file(
    access: StudyAccess,
    holds: Holds,
    content: bytes,
    file_name: str,
    choices: Choices | None = None,
    *,
    final: bool = False,
    hand_picked: bool = False,
) -> Imported:
    """Import a file. Any problem raises `FileProblemsError`, which lists them all."""
    choices = choices or Choices()
    if final:
        constants = {**choices.constants, "final": "yes"}
        choices = Choices(choices.columns, constants, choices.read_as, choices.sheet)
    criteria = current_rubric(access)
    parts = plan(read_tables(content, file_name), holds, criteria, choices)
    return import_parts(access, parts, hand_picked=hand_picked)


def import_parts(
    access: StudyAccess, parts: Sequence[Part], *, hand_picked: bool = False
) -> Imported:
    """Import tables whose columns have been mapped."""
    outcome = Imported(notes=list(dict.fromkeys(n for part in parts for n in part.table.notes)))
    problems = Problems()
    of = {holds: [part for part in parts if part.holds is holds] for holds in Holds}
    with access.write() as (session, study, _):
        for part in of[Holds.ITEMS]:
            refuse = partial(_refuse_item, problems, part)
            store_items(session, study.id, item_rows(part, problems), refuse, outcome)
        if of[Holds.LABELS] or of[Holds.VERDICTS]:
            _store_answers(session, Keys(session, study.id), of, problems, outcome)
        problems.raise_any()
        if not (outcome.added.total() or outcome.unchanged.total() or outcome.notes):
            raise WorkbenchError(f"{parts[0].table.name} has no rows to import.")
        if hand_picked:
            studies.update_study(session, study.id, hand_picked=True)
    return outcome


def import_values(
    access: StudyAccess,
    items: Iterable[Item] = (),
    labels: Iterable[Label] = (),
    verdicts: Iterable[RecordedVerdict] = (),
) -> Imported:
    """Import values that have already been read, under the same rules as a file."""
    outcome = Imported()
    with access.write() as (session, study, _):
        store_items(session, study.id, ((None, item) for item in items), _refuse_value, outcome)
        keys = Keys(session, study.id)
        store_labels(session, keys, labels, outcome)
        store_verdicts(session, keys, verdicts, _refuse_value, outcome)
    return outcome


def _store_answers(
    session: Session, keys: Keys, of: dict[Holds, list[Part]], problems: Problems, outcome: Imported
) -> None:
    if parts := of[Holds.LABELS]:
        store_labels(session, keys, label_rows(parts, keys.known, problems), outcome)
    if parts := of[Holds.VERDICTS]:
        refuse = partial(problems.add, parts[0].table.name)
        store_verdicts(session, keys, verdict_rows(parts, keys.known, problems), refuse, outcome)


def _refuse_item(problems: Problems, part: Part, row: int | None, role: str, message: str) -> None:
    problems.add(part.table.name, row, part.columns.get(role), message)


def _refuse_value(_row: int | None, _column: str | None, message: str) -> None:
    raise WorkbenchError(message)
