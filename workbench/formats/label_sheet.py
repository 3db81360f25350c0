"""The columns of the sheet that people fill in, and knowing one when it comes back."""

from workbench.domain.rubric import Criterion
from workbench.formats.roles import ESSENCE, RowKind, fold
from workbench.formats.tables.table import Record, Table

GUIDE = ("criterion_question", "allowed_answers")
"""For whoever fills it in. No import reads them."""
COLUMNS = ("criterion", "criterion_version", "annotator", "label", "note", *GUIDE)
"""Those that follow the item's own."""
CANNOT_TELL = "can't tell"
_TELLING = set(map(fold, ("item_id", "criterion", "criterion_version", "label")))


def asking(criterion: Criterion) -> Record:
    answers = (f"{label}: {text}" if text else label for label, text in criterion.answers.items())
    return dict.fromkeys(COLUMNS) | {
        "criterion": criterion.name,
        "criterion_version": criterion.version,
        "criterion_question": criterion.asked,
        "allowed_answers": "\n".join([*answers, CANNOT_TELL]),
    }


def is_label_sheet(table: Table) -> bool:
    """Its outputs are only there to be read. An export of labels has none."""
    headers = set(map(fold, table.columns))
    is_own = headers >= _TELLING and "judge" not in headers
    return is_own and not headers.isdisjoint(map(fold, ESSENCE[RowKind.ITEMS]))
