"""What an uploaded file most likely holds, before anyone has said."""

from collections.abc import Sequence

from workbench.domain.errors import WorkbenchError
from workbench.domain.rubric import Criterion
from workbench.formats.label_sheet import is_label_sheet
from workbench.formats.layout import lay_out
from workbench.formats.records.hints import (
    holds_no_prose,
    likely_columns,
)
from workbench.formats.records.mapping import (
    Choices,
)
from workbench.formats.roles import ANSWER_ROLES, RowKind
from workbench.formats.tables.table import Table
from workbench.formats.tools import (
    openai_batch,
)


def first_guess(
    tables: Sequence[Table], criteria: Sequence[Criterion], choices: Choices, *, has_items: bool
) -> tuple[RowKind, bool]:
    """What a file most likely holds, and whether it can be read for all kinds of row at once.

    Args:
        has_items: The study has items, which the file's answers could be about.
    """
    if openai_batch.is_batch(tables[0]):
        return RowKind.VERDICTS if has_items else RowKind.ITEMS, False
    if has_items and any(map(is_label_sheet, tables)):
        return RowKind.LABELS, True
    try:
        layout = lay_out(tables, None, criteria, choices)
    except WorkbenchError:
        return RowKind.ITEMS, False
    first = layout.parts[0]
    has_output = first.has_essence or likely_columns(first.table, ["output"], first.table.columns)
    if has_items and first.holds is RowKind.ITEMS and not has_output:
        if first.has("id") and len(first.columns) == len(first.table.columns) > 1:
            # Each column has an item's role, so they are new columns for the stored items.
            return RowKind.ITEMS, False
        not_labels = [column for column in first.table.columns if column not in layout.unclaimed]
        if likely_columns(first.table, ANSWER_ROLES, not_labels):
            return RowKind.VERDICTS, True
        if layout.unclaimed:
            return RowKind.LABELS, True
        if holds_no_prose(first.table):
            return RowKind.VERDICTS, True
    is_about_nothing = first.is_wide and not (has_items and first.has("item_id"))
    is_about_nothing |= not has_items and not first.has_essence
    return RowKind.ITEMS if is_about_nothing else first.holds, True
