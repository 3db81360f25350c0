"""What a study knows of a file before anyone has mapped it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sqlmodel import Session

from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.rubric import Criterion
from workbench.formats.layout import lay_out
from workbench.formats.records.items import GIVEN_ID, item_rows
from workbench.formats.records.mapping import Choices
from workbench.formats.records.problems import Problems
from workbench.formats.remembered import Recalled, Remembered, recall, to_remember
from workbench.formats.roles import RowKind
from workbench.formats.tables.table import Table
from workbench.formats.tools import preferences
from workbench.store import items, mappings
from workbench.workflows.access import StudyAccess
from workbench.workflows.importing import matching

_PAIRS_TRIED = 200
_ITEMS_TRIED = 5_000


def recall_mapping(
    access: StudyAccess,
    tables: Sequence[Table],
    holds: RowKind | None,
    criteria: Sequence[Criterion] = (),
    given: Choices | None = None,
) -> Recalled:
    """The `given` choices, completed from the study's last file of this shape."""
    with access.read() as (session, study, _):
        memory = [Remembered(**each) for each in mappings.latest_mappings(session, study.id)]
    distinct = {repr(each[1:]): each for each in reversed(memory)}
    memory = [each for each in memory if distinct[repr(each[1:])] is each]
    return recall(memory, tables, holds, criteria, given or Choices())


def remember_triaged(
    access: StudyAccess, name: str, tables: Sequence[Table], choices: Choices
) -> None:
    mapping = to_remember(name, tables, lay_out(tables, RowKind.ITEMS, (), choices), choices)
    with access.write(changes=False) as (session, study, _):
        mappings.add_mapping(session, study.id, mapping._asdict(), None)


def adds_only_labels(
    access: StudyAccess, tables: Sequence[Table], criteria: Sequence[Criterion], choices: Choices
) -> bool:
    """Whether it is the study's own items, with nothing new beside them but people's answers."""
    if not tables[0].is_flat:
        return False
    try:
        layout = lay_out(tables, None, criteria, choices)
    except WorkbenchError:
        return False
    first, *answers = layout.parts
    kinds = {part.holds for part in answers} | {RowKind.LABELS for _ in layout.unclaimed}
    if layout.source or kinds != {RowKind.LABELS} or first.columns.get("id", GIVEN_ID) == GIVEN_ID:
        return False
    beside = replace(first, ignored=first.ignored.union(layout.unclaimed))
    given = [item for _, item in islice(item_rows(beside, Problems()), _ITEMS_TRIED + 1)]
    with access.read() as (session, study, _):
        stored = items.find_items(session, study.id, [item.id for item in given])
    return 0 < len(stored) == len(given) <= _ITEMS_TRIED and not any(
        differs(replace(item, weight=None), stored[item.id])
        for item in given
        for differs in (matching.conflict, matching.new_fields, matching.new_metadata)
    )


def keeps_places(access: StudyAccess, tables: Sequence[Table], choices: Choices) -> bool:
    """Whether the study holds this preference file unshuffled, as it does if that was mapped."""
    if tables[1:] or not preferences.outputs_of(tables[0], choices):
        return False
    kept, shuffled = (_first_pairs(tables, replace(choices, keeps_places=k)) for k in (True, False))
    telling = [item for item in kept if item not in shuffled]
    with access.read() as (session, study, _):
        return _holds_any(session, study.id, telling)


def _first_pairs(tables: Sequence[Table], choices: Choices) -> list[Item]:
    head = list(islice(tables[0].rows(), _PAIRS_TRIED))
    table = replace(tables[0], rows=lambda: head)
    part = lay_out([table], RowKind.ITEMS, (), choices).parts[0]
    return [replace(item, metadata={}) for _, item in item_rows(part, Problems())]


def _holds_any(session: Session, study_id: int, pairs: list[Item]) -> bool:
    found = matching.StoredItems(session, study_id).find(session, pairs)
    return any(not matching.conflict(p, found[p.id][1]) for p in pairs if p.id in found)
