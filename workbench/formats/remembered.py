"""How one file's columns were read, and whether that suits the next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from workbench.domain.errors import WorkbenchError
from workbench.domain.rubric import Criterion
from workbench.formats.label_sheet import is_label_sheet
from workbench.formats.layout import Layout, lay_out
from workbench.formats.records.items import GIVEN_ID
from workbench.formats.records.mapping import Choices, find_column, map_columns
from workbench.formats.records.wide import AnswerColumn
from workbench.formats.roles import ESSENCE, RowKind, fold
from workbench.formats.tables.table import Table

_IDS = ("id", "item_id")


class Remembered(NamedTuple):
    """It is stored, so a new field needs a default.

    Names given for a whole file, such as its judge's, and the meanings of words are not kept:
    the next file may well be another's.
    """

    file: str
    holds: str
    """The first kind of row that it had."""
    header: list[str]
    columns: dict[str, str]
    metadata: list[str]
    split: list[str]
    inner_list: str | None
    is_wide: bool | None


class Recalled(NamedTuple):
    choices: Choices
    file: str | None = None
    """The earlier file whose mapping the choices include, if any."""
    holds: RowKind | None = None


def to_remember(file: str, tables: Sequence[Table], layout: Layout, choices: Choices) -> Remembered:
    first = layout.parts[0]
    columns = {role: path for role, path in choices.columns.items() if path}
    if not first.is_wide:
        essential = {r: first.columns[r] for r in ESSENCE[first.holds] if r in first.columns}
        columns = essential | columns
    # What was left without its role stays so. But ids are often left out only to be added later,
    # and a name that was typed for an empty column was for that file alone.
    recognised = map_columns(first.holds, first.table, Choices()).columns
    passing = {*_IDS, *choices.constants}
    declined = {
        c for r, c in recognised.items() if choices.columns.get(r) == "" and r not in passing
    }
    used = {path for part in layout.parts for path in part.paths}
    return Remembered(
        file=file,
        holds=first.holds.value,
        header=[column for column in first.table.columns if column != GIVEN_ID],
        columns=columns,
        metadata=sorted({*declined, *choices.metadata} - used),
        split=list(choices.split),
        inner_list=choices.sheet if tables[0].is_document else None,
        is_wide=choices.is_wide,
    )


def recall(
    memory: Iterable[Remembered],
    tables: Sequence[Table],
    holds: RowKind | None,
    criteria: Sequence[Criterion],
    given: Choices,
) -> Recalled:
    """What the user says, over the newest mapping that fits the file, if that changes anything."""

    @cache
    def unmapped(kind: RowKind | None, sheet: str | None, split: tuple[str, ...]) -> Layout | None:
        return _attempt(tables, kind, criteria, replace(given, sheet=sheet, split=split))

    for earlier in memory:
        kind = RowKind(earlier.holds)
        if holds not in (None, kind):
            continue
        if holds is None and kind is not RowKind.LABELS and any(map(is_label_sheet, tables)):
            continue
        if holds is None and _is_another_kind(unmapped(None, given.sheet, ()), earlier):
            continue
        asked = holds or (None if kind is RowKind.ITEMS else kind)
        sheet = given.sheet or (earlier.inner_list if tables[0].is_document else None)
        split = tuple(given.split or earlier.split)
        plain = unmapped(asked, sheet, split)
        if not plain or not (choices := _fitted(earlier, plain.parts[0].table, criteria, given)):
            continue
        choices = replace(choices, sheet=sheet, split=split)
        # Laying out another tool's export takes a pass over it, which is spared where it can be.
        is_known = choices.columns.items() <= {
            *plain.parts[0].columns.items(),
            *given.columns.items(),
        }
        is_known = is_known and not choices.metadata and choices.is_wide is None
        if layout := plain if is_known else _attempt(tables, asked, criteria, choices):
            without = unmapped(holds, given.sheet, tuple(given.split))
            is_same = without and _outline(without) == _outline(layout)
            # A tool's export itself says which kinds of row it holds.
            is_same = is_same or bool(is_known and without and without.source)
            return Recalled(given) if is_same else Recalled(choices, earlier.file, kind)
    return Recalled(given)


def _is_another_kind(unaided: Layout | None, earlier: Remembered) -> bool:
    """Labels and verdicts share most columns, so a new one such as `judge` tells them apart."""
    if unaided is None or (first := unaided.parts[0]).is_wide:
        return False
    is_other = {first.holds, RowKind(earlier.holds)} == {RowKind.LABELS, RowKind.VERDICTS}
    return is_other and not {*map(fold, first.columns.values())} <= {*map(fold, earlier.header)}


def _fitted(
    earlier: Remembered, table: Table, criteria: Sequence[Criterion], given: Choices
) -> Choices | None:
    """None unless the table has the columns that mattered, and no new rival for any role."""
    found = {role: c for role, path in earlier.columns.items() if (c := _column(table, path))}
    kind = RowKind(earlier.holds)
    essential = [role for role in earlier.columns if role in ESSENCE[kind]]
    answers = [role for role in found if AnswerColumn.from_role(role, criteria)]
    if not (found.keys() >= {*essential} if essential else answers):
        return None
    seen = set(map(fold, earlier.header))
    new = replace(table, columns=[column for column in table.columns if fold(column) not in seen])
    rivals = map_columns(kind, new, Choices())
    if rivals.has_essence or not found.keys().isdisjoint({*rivals.columns, *rivals.ambiguous}):
        return None
    said = {_column(table, path) for path in given.columns.values() if path}
    roles = {*given.columns, *given.constants}
    roles |= set() if roles.isdisjoint(_IDS) else set(_IDS)
    kept = {role: c for role, c in found.items() if role not in roles and c not in said}
    # A name given for the whole file outranks those that came with the columns.
    if not roles.isdisjoint({"judge", "annotator", "final"}) and answers:
        return None
    return replace(
        given,
        columns=kept | dict(given.columns),
        metadata={*earlier.metadata} - said,
        is_wide=None if given.columns else earlier.is_wide,
    )


def _column(table: Table, path: str) -> str | None:
    try:
        return find_column(replace(table, rows=lambda: enumerate(table.head())), path)
    except WorkbenchError:
        return None


def _attempt(
    tables: Sequence[Table], holds: RowKind | None, criteria: Sequence[Criterion], choices: Choices
) -> Layout | None:
    try:
        return lay_out(tables, holds, criteria, choices)
    except WorkbenchError:
        return None


def _outline(layout: Layout) -> list[object]:
    return [
        (part.holds, part.table.sheet, part.table.columns, part.columns, part.constants)
        for part in layout.parts
    ]
