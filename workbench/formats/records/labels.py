"""Rows as people's labels."""

from collections.abc import Iterable

from workbench.domain.errors import WorkbenchError
from workbench.domain.label import Label
from workbench.domain.left_out import Reason
from workbench.formats.label_sheet import CANNOT_TELL, is_label_sheet
from workbench.formats.quoting import quote
from workbench.formats.records import cells
from workbench.formats.records.mapping import Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.rows import Cursor
from workbench.formats.records.subjects import Known, Subject, Subjects
from workbench.formats.roles import fold
from workbench.formats.spreadsheet import cell_text

_SKIPS = ("skip", "skipped")
_UNSURE = {"canttell", "cannottell", "semcerteza", "naosei", "sincerteza", "nose", "nolose"}
"""The card's own words for it, and the commonest others, folded."""
UNFILLED = Reason("review_unfilled", "row", "the label is not filled in")
REPEATED = Reason(
    "label_repeated", "label", "a person answered an item more than once, and the last one counts"
)


def label_rows(parts: Iterable[Part], known: Known, problems: Problems) -> list[Label]:
    """The newest label of each person, item and criterion. `label` is None for an empty cell."""
    newest: dict[tuple[object, ...], tuple[int, Label]] = {}
    for part in parts:
        cursor = Cursor(part, problems)
        subjects = Subjects(cursor, known)
        if not cursor.has_columns(*subjects.needs, ("label",), ("annotator", "final")):
            continue
        _check_whose_sheet(part, known)
        for _ in cursor.rows():
            if part.is_wide and cells.is_blank(cursor.raw("label")):
                continue
            # A sheet may come back with its later rows not yet filled in.
            if _is_unfilled(cursor, known):
                cursor.leave_out(UNFILLED)
                continue
            subject = subjects.read()
            if subject is None or (label := _label(cursor, subject)) is None:
                continue
            person = None if label.final else label.annotator.casefold()
            key = (label.item_id, label.criterion, label.criterion_version, person)
            if key in newest:
                cursor.leave_out(REPEATED)
            if key not in newest or _replaces(cursor, label, *newest[key]):
                newest[key] = cursor.number, label
    return [label for _, label in newest.values()]


def _is_unfilled(cursor: Cursor, known: Known) -> bool:
    filled = {
        r for r in ("label", "annotator", "note", "final") if not cells.is_blank(cursor.raw(r))
    }
    # Without a label, a review is only someone's note on why they could not tell.
    return not ("label" in filled or filled >= {"annotator", "note"}) if known.batch else not filled


def _check_whose_sheet(part: Part, known: Known) -> None:
    if known.batch or not known.is_pair or not is_label_sheet(part.table):
        return
    ids = [cells.short_text(each) for each in part.table.values(part.columns["item_id"])]
    if any(ids) and not any(map(known.may_have, ids)):
        raise WorkbenchError(
            "None of this sheet's items is in the study. If it holds the reviews of a batch, "
            "import it on the Triage page (--batch NUMBER)."
        )


def _label(cursor: Cursor, subject: Subject) -> Label | None:
    final = bool(cursor.read("final", cells.flag))
    annotator = cursor.read("annotator", cells.name, "a person")
    if not final and cells.is_blank(cursor.raw("annotator")):
        cursor.refuse("annotator", "The annotator is missing. Say who gave these labels.")
    written = cells.word(cursor.raw("label"))
    is_skip = written in _SKIPS and written not in map(cells.word, subject.criterion.labels)
    doubt = _doubt(cursor, subject)
    is_answer = not (is_skip or doubt)
    label = Label(
        item_id=subject.item_id,
        criterion=subject.criterion.name,
        annotator=annotator or "",
        label=cursor.read("label", subject.vocabulary.label, CANNOT_TELL) if is_answer else None,
        # Without a note, it would count as no answer at all.
        note=cell_text(cursor.raw("note")) or doubt,
        final=final,
        blind=cursor.read("blind", cells.flag),
        criterion_version=subject.criterion.version,
        labelled_at=cursor.moment("labelled_at"),
    )
    return label if cursor.is_sound else None


def _doubt(cursor: Cursor, subject: Subject) -> str:
    """The label cell's text, if it means "can't tell"."""
    typed = cells.short_text(cursor.raw("label"))
    read_as = {key.casefold(): meant for key, meant in cursor.part.read_as.items()}
    keys = (f"{subject.criterion.name}:{typed}".casefold(), typed.casefold())
    meant = next((read_as[key] for key in keys if key in read_as), typed)
    return typed if fold(meant) in _UNSURE and not subject.vocabulary.knows(typed) else ""


def _replaces(cursor: Cursor, label: Label, earlier_row: int, earlier: Label) -> bool:
    if label.labelled_at and earlier.labelled_at and label.labelled_at != earlier.labelled_at:
        return label.labelled_at > earlier.labelled_at
    if label.label and earlier.label and label.label != earlier.label:
        whose = (
            "another final label" if label.final else f"another label by {quote(label.annotator)}"
        )
        cursor.refuse(
            "label",
            f"Row {earlier_row} has {whose} for the item {quote(label.item_id)}. "
            "Keep one, or say when each was given in a labelled_at column.",
        )
    return earlier.label is None
